package memory

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"abumi/internal/base/text"
)

// reader holds memories against one worktree.
type reader struct {
	shelf
	here func() *scene
}

func (s shelf) reader() *reader {
	return &reader{shelf: s, here: sync.OnceValue(func() *scene {
		c := &scene{tree: s.p.Tree, scanner: s.p.Scanner(), cache: keptLines(s.p)}
		if record, err := s.p.Record(); err == nil && s.p.HasRecord() {
			c.model = record.Model
		}
		return c
	})}
}

// read returns a memory with the marks that it has in this worktree.
func (v *reader) read(ctx context.Context, r *row) Memory {
	m := v.plain([]*row{r})[0]
	if r.State != Active {
		return m
	}
	var found marks
	if v.p.Hosted() && v.p.Serving.Commit != "" { // its files never change
		found = answer(ctx, v, func() (marks, error) { return v.mark(ctx, r), nil }, "marks", v.p.Serving.Commit, r.ID, string(r.Kind), r.Anchor.At.String())
	} else {
		found = v.mark(ctx, r)
	}
	m.Verify, m.Elsewhere = found.verify, found.elsewhere
	return m
}

type marks struct{ verify, elsewhere string }

func (v *reader) mark(ctx context.Context, r *row) (m marks) {
	changes, foreign := v.changes(ctx, r)
	if len(changes) > 0 {
		m.verify = "[VERIFY] " + text.Line(strings.Join(changes, "; "))
	}
	switch {
	case r.Kind == Outcome && v.lacksWork(ctx, r):
		m.elsewhere = "its work is not in " + v.branch(ctx) + "; it was done on " + branchName(r.Branch)
	case foreign:
		m.elsewhere = "it is about code that " + v.branch(ctx) + " does not have, on " + branchName(r.Anchor.Branch)
	}
	return m
}

// branch names the one that the reader holds memories against.
func (v *reader) branch(ctx context.Context) string {
	switch {
	case v.p.Hosted():
		return branchName(v.p.Serving.Branch)
	case v.p.Elsewhere():
		return branchName(v.p.Git.Head(ctx).Branch)
	}
	return "your branch"
}

func branchName(branch string) string {
	if branch == "" {
		return "a detached head"
	}
	return text.Quote(text.Clip(branch, 60))
}

func (v *reader) readAll(ctx context.Context, rows []*row) []Memory {
	memories := make([]Memory, len(rows))
	for i, r := range rows {
		memories[i] = v.read(ctx, r)
	}
	return memories
}

// changes words what has changed under a memory on the reader's side. foreign
// tells that its subject differs because of what happened on the writer's.
func (v *reader) changes(ctx context.Context, r *row) (changes []string, foreign bool) {
	a := r.Anchor
	sameLine := func() bool {
		head := v.p.Git.Head(ctx)
		return a.Commit == "" || head.Commit == "" || v.p.IsHere(a.Worktree) && a.Branch == head.Branch && a.Branch != ""
	}
	note := func(change string, ours func() bool) {
		switch {
		case change == "":
		case sameLine() || ours():
			changes = append(changes, change)
		default:
			foreign = true
		}
	}
	for _, was := range a.Files {
		note(v.here().fileChange(was), func() bool { return v.changedFile(ctx, a, was.Path) })
	}
	if r.Kind == Outcome && 2*len(changes) < len(a.Files) { // it is about all that it touched, and no one file
		changes = nil
	}
	for _, was := range a.Elements {
		note(v.here().elementChange(was), func() bool { return v.changedElement(ctx, a, was.ID) })
	}
	return changes, foreign
}

// home returns r's elements, with the heirs in place of those that are gone.
func (v *reader) home(r *row) []string {
	var elements []string
	for _, id := range r.Elements {
		if heirs := v.heirs(r, id); len(heirs) > 0 {
			elements = append(elements, heirs...)
		} else {
			elements = append(elements, id)
		}
	}
	return sortedSet(elements)
}

// lacks reports whether the reader's model has no such element.
func (v *reader) lacks(id string) bool { return v.here().model != nil && v.here().element(id) == nil }

// heirs returns the elements that took the place of one of r's, if it is gone.
func (v *reader) heirs(r *row, id string) []string {
	if !v.lacks(id) {
		return nil
	}
	var was elementMark
	if i := slices.IndexFunc(r.Anchor.Elements, func(m elementMark) bool { return m.ID == id }); i >= 0 {
		was = r.Anchor.Elements[i]
	}
	was.ID = cmp.Or(was.ID, id)
	return v.here().heirs(was)
}
