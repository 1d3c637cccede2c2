package memory

import (
	"cmp"
	"context"
	"encoding/json"
	"io/fs"
	"slices"

	"abumi/internal/base/fault"
	"abumi/internal/domain/project"
)

// Sighting is what one worktree shows of a memory's subject. It holds names and hashes, and no source.
type Sighting struct {
	Anchor anchor `json:"anchor"`

	// For a memory that exists:
	Elements []string `json:"elements,omitempty"` // its own, with the heirs in place of those that are gone
	Changed  bool     `json:"changed,omitempty"`  // it would be marked [VERIFY]
	Foreign  bool     `json:"foreign,omitempty"`  // it is about another branch's code, and the rest is empty
}

// sight looks at a memory's subject in the reader's tree.
func (v *reader) sight(ctx context.Context, r *row) *Sighting {
	changes, foreign := v.changes(ctx, r)
	if foreign || len(r.Elements) > 0 && v.here().model == nil {
		return &Sighting{Foreign: true}
	}
	elements := v.home(r)
	return &Sighting{Anchor: v.drop(ctx, elements, r.Files, r.Content), Elements: elements, Changed: len(changes) > 0}
}

// repin anchors a memory to the tree that was seen, and hands it from elements that are gone to their heirs.
func (r *row) repin(seen *Sighting, by Actor) {
	if seen.Foreign {
		return
	}
	if seen.Changed && !by.Person {
		r.Verified = nil // what the person verified is no longer what is there
	}
	r.Elements = seen.Elements
	r.reanchor(seen.Anchor)
}

func (r *row) reanchor(a anchor) {
	a.Base, a.Work = r.Anchor.Base, r.Anchor.Work
	r.Anchor = a
}

// check refuses a sighting that no abumi would have made, since every reader will open the files that it names.
func (s *Sighting) check() error {
	const mostBytes = 64 << 10
	if s == nil {
		return nil
	}
	a := s.Anchor
	var paths []string
	for _, mark := range a.Elements {
		paths = append(paths, mark.files()...)
	}
	for _, mark := range a.Files {
		paths = append(paths, mark.Path)
	}
	for _, work := range a.Work {
		paths = append(paths, work.Path)
	}
	data, err := json.Marshal(a)
	if err != nil || len(data) > mostBytes || len(a.Elements) > watchedElements || len(a.Files) > watchedFiles ||
		slices.ContainsFunc(paths, func(path string) bool { return !fs.ValidPath(path) }) {
		return fault.Invalid.Errorf("the note of what the memory is about is too large, or names a file outside the project: use the server's version of abumi")
	}
	for _, id := range s.Elements {
		err = cmp.Or(err, project.CheckElementID(id))
	}
	return err
}
