package work

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"abumi/internal/adapter/git"
	"abumi/internal/base/text"
	"abumi/internal/core/model"
	"abumi/internal/domain/architecture/change"
	"abumi/internal/domain/architecture/drift"
	"abumi/internal/domain/loop/session"
	"abumi/internal/domain/project"
)

const notDrafted = "No change request was drafted: "

// draftChange works out the change request of a session. One that cannot be
// drafted is a notice, since the session must finish all the same.
func (a *Account) draftChange(ctx context.Context, p *project.Project, past *Past) (_ *change.Draft, notice string) {
	s := &past.Session
	if s.Worktree != "" && !p.IsHere(s.Worktree) && !p.Elsewhere() {
		return nil, "No change request was drafted, because the session's work is in another worktree: run `abumi drift --propose` there."
	}
	if p.Elsewhere() {
		notice = "The server does not have the session's code, so only decisions are drafted: run `abumi drift --propose` where the code is."
	}
	operations, err := a.operations(ctx, p, past)
	switch {
	case err != nil:
		return nil, notDrafted + err.Error()
	case len(operations) == 0:
		return nil, cmp.Or(notice, notDrafted+"the work changed nothing that the model describes, and left no new decision.")
	}
	return &change.Draft{Title: "Record: " + text.Clip(s.Task, 200), Reason: text.Clip(a.Summary, 4000), Operations: operations, Source: change.FromSession}, notice
}

// prepareChange checks the draft against the record, and returns what stores it.
func (c *Closing) prepareChange(ctx context.Context, p *project.Project, s *session.Session) func(context.Context) (change.Proposed, error) {
	submit := func(context.Context) (change.Proposed, error) { return change.Proposed{}, nil }
	notice := c.Notice
	if c.Change != nil && s.Report == nil {
		draft := *c.Change
		draft.Source, draft.Author, draft.Session = change.FromSession, p.Signed(s.Agent), s.ID
		if prepared, err := change.Prepare(ctx, p, draft); err != nil {
			notice = notDrafted + err.Error()
		} else {
			submit = prepared
		}
	}
	return func(ctx context.Context) (change.Proposed, error) {
		proposed, err := submit(ctx)
		if notice != "" {
			proposed.Notices = append(proposed.Notices, notice)
		}
		return proposed, err
	}
}

// operations returns the edits to the model that the session's files call for, and then its decisions.
func (a *Account) operations(ctx context.Context, p *project.Project, past *Past) ([]change.Operation, error) {
	s := &past.Session
	rec, err := p.RequireRecord()
	if err != nil {
		return nil, err
	}
	before, err := beforeWork(ctx, p, rec.Model, past)
	if err != nil {
		return nil, err
	}
	operations, err := drift.Since(ctx, p, before)
	if err != nil {
		return nil, err
	}
	if len(operations) > 0 {
		if rec, err = change.Apply(rec, operations); err != nil {
			return nil, err
		}
	}
	elements := slices.DeleteFunc(slices.Clone(s.Elements), func(id string) bool { return rec.Model.ByID(id) == nil })
	for _, decision := range a.Decisions {
		o := change.Decision("", text.Clip(s.Task, 2000), decision, elements...)
		// One that is on record already, or yields no title, stays a memory only.
		_, unfit := change.Apply(rec, []change.Operation{o})
		if unfit == nil && !slices.ContainsFunc(operations, func(other change.Operation) bool { return other.Text == o.Text }) {
			operations = append(operations, o)
		}
	}
	return operations, nil
}

// beforeWork returns the files that the session changed, as they were at its start. Where the
// guard recorded none, they are those written since then in its elements or in none, less other sessions'.
func beforeWork(ctx context.Context, p *project.Project, m *model.Model, past *Past) (git.Versions, error) {
	s, files, before := &past.Session, past.Files, git.Versions{}
	if p.Elsewhere() {
		return nil, nil
	}
	if s.Commit == "" {
		for _, file := range files {
			before[file] = nil
		}
		return before, nil
	}
	before, err := p.Git.AtCommit(ctx, p.Root, s.Commit)
	if err != nil {
		return nil, err
	}
	if len(files) > 0 {
		maps.DeleteFunc(before, func(file string, _ []byte) bool { _, own := slices.BinarySearch(files, file); return !own })
		return before, nil
	}
	maps.DeleteFunc(before, func(file string, _ []byte) bool {
		owner := m.OwnerOf(file)
		leased := owner == nil || len(s.Elements) == 0 || slices.ContainsFunc(s.Elements, func(id string) bool { return model.Within(owner.ID, id) })
		_, theirs := slices.BinarySearch(past.Theirs, file)
		return !leased || theirs || untouchedSince(filepath.Join(p.Root, file), s.StartedAt)
	})
	return before, nil
}

// untouchedSince reports whether a file was last written before a time, as far as its file system's clock can tell.
func untouchedSince(path string, t time.Time) bool {
	info, err := os.Stat(path)
	if err != nil {
		return false
	}
	tick := 5 * time.Millisecond
	if info.ModTime().Nanosecond() == 0 {
		tick = 2 * time.Second
	}
	return info.ModTime().Add(tick).Before(t)
}
