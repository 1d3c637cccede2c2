package memory

import (
	"context"
	"fmt"
	"slices"

	"abumi/internal/base/digest"
	"abumi/internal/base/fault"
	"abumi/internal/domain/project"
)

// Revision says what to change in a memory. What is nil stays.
type Revision struct {
	Kind     *Kind     `json:"kind,omitempty"`
	Title    *string   `json:"title,omitempty"`
	Content  *string   `json:"content,omitempty"`
	Keywords *[]string `json:"keywords,omitempty"`
	Elements *[]string `json:"elements,omitempty"` // ids
	// Unless, if set, is the [Memory.Version] that the editor saw. If the memory has another, that is a conflict.
	Unless string `json:"unless,omitempty"`
}

// Version changes whenever the part of a memory that a person can edit does.
func (m Memory) Version() string {
	return digest.Hex(fmt.Appendf(nil, "%q %q %q %q %q", m.Kind, m.Title, m.Content, m.Keywords, m.Elements), 8)
}

// Edit rewrites a memory for a person, and keeps the old text in its history.
// Links to its old title still lead to it. A change of its words ends its verification.
func Edit(ctx context.Context, p *project.Project, ref string, change Revision, by Actor) (Changed, error) {
	server, err := p.Server(ctx)
	switch {
	case err != nil:
		return Changed{}, err
	case server != nil:
		return Editing.Send(ctx, by.on(server), Amendment{Ref: ref, Change: change})
	}
	return edit(ctx, p, Amendment{ref, change, by})
}

// Amendment is the arguments of [Edit].
type Amendment struct {
	Ref    string   `json:"memory"`
	Change Revision `json:"change"`
	By     Actor    `json:"-"`
}

func edit(ctx context.Context, p *project.Project, a Amendment) (Changed, error) {
	change, by := a.Change, a.By
	return amend(ctx, p, a.Ref, func(ctx context.Context, s shelf, r *row) (*Event, error) {
		if err := r.mustBeActive(); err != nil {
			return nil, err
		}
		was := *r
		if change.Unless != "" && change.Unless != was.Version() {
			return nil, fault.Conflict.Errorf("memory %s was changed meanwhile: look at it again", r.ID)
		}
		if err := r.revise(change); err != nil || r.Version() == was.Version() {
			return nil, err
		}
		event := s.event(by, "edited")
		if r.Title != was.Title || r.Content != was.Content {
			event.Title, event.Content, r.Verified = was.Title, was.Content, nil
			r.answerTo(s.name(was.Name()))
			r.EditedBy = by.Name
		}
		if r.passage() != was.passage() {
			r.Revision++
		}
		if !slices.Equal(r.Elements, was.Elements) {
			r.reanchor(s.reader().drop(ctx, r.Elements, r.Files, r.Content))
		}
		return event, s.confirm(ctx, r, by, nil)
	})
}

func (r *row) revise(change Revision) error {
	return r.fill(Draft{
		Kind: or(change.Kind, r.Kind), Title: or(change.Title, r.Title), Content: or(change.Content, r.Content),
		Keywords: or(change.Keywords, r.Keywords), Elements: or(change.Elements, r.Elements), Files: r.Files,
	})
}

// Has reports whether the memory is already as a revision would leave it.
func (m Memory) Has(change Revision) bool {
	revised := row{Memory: m}
	return revised.revise(change) == nil && revised.Version() == m.Version()
}

func or[T any](given *T, otherwise T) T {
	if given != nil {
		return *given
	}
	return otherwise
}
