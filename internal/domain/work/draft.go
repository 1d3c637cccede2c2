package work

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"abumi/internal/adapter/git"
	"abumi/internal/base/text"
	"abumi/internal/core/model"
	"abumi/internal/domain/change"
	"abumi/internal/domain/drift"
	"abumi/internal/domain/project"
	"abumi/internal/domain/session"
)

// draftChange works out the change request of a session, which submit stores. One
// that cannot be drafted is a notice, since the session must finish all the same.
func (a *Account) draftChange(ctx context.Context, p *project.Project, s *session.Session, files []string) (submit func(context.Context) (change.Proposed, error)) {
	notice := func(notices ...string) func(context.Context) (change.Proposed, error) {
		return func(context.Context) (change.Proposed, error) { return change.Proposed{Notices: notices}, nil }
	}
	if !a.CreateChangeRequest || s.Report != nil {
		return notice()
	}
	if s.Worktree != "" && s.Worktree != p.Root {
		return notice("No change request was drafted, because the session's work is in another worktree: run `abumi drift --propose` there.")
	}
	operations, err := a.operations(ctx, p, s, files)
	if err == nil && len(operations) == 0 {
		return notice("No change request was drafted: the work changed nothing that the model describes, and left no new decision.")
	}
	if err == nil {
		submit, err = change.Prepare(ctx, p, change.Draft{
			Title: "Record: " + text.Clip(s.Task, 200), Reason: text.Clip(a.Summary, 4000),
			Operations: operations, Source: change.FromSession, Author: s.Agent, Session: s.ID,
		})
	}
	if err != nil {
		return notice("No change request was drafted: " + err.Error())
	}
	return submit
}

// operations returns the edits to the model that the session's files call for, and then its decisions.
func (a *Account) operations(ctx context.Context, p *project.Project, s *session.Session, files []string) ([]change.Operation, error) {
	rec, err := p.RequireRecord()
	if err != nil {
		return nil, err
	}
	before, err := beforeWork(ctx, p, rec.Model, s, files)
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
func beforeWork(ctx context.Context, p *project.Project, m *model.Model, s *session.Session, files []string) (git.Versions, error) {
	before := git.Versions{}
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
	theirs, err := writtenByOthers(ctx, p, s)
	maps.DeleteFunc(before, func(file string, _ []byte) bool {
		owner := m.OwnerOf(file)
		leased := owner == nil || len(s.Elements) == 0 || slices.ContainsFunc(s.Elements, func(id string) bool { return model.Within(owner.ID, id) })
		return !leased || theirs[file] || untouchedSince(filepath.Join(p.Root, file), s.StartedAt)
	})
	return before, err
}

// writtenByOthers returns the files of the sessions that shared the worktree with s.
func writtenByOthers(ctx context.Context, p *project.Project, s *session.Session) (map[string]bool, error) {
	const mostEnded = 50
	live, err := session.Live(ctx, p)
	if err != nil {
		return nil, err
	}
	ended, err := session.Recent(ctx, p, mostEnded)
	if err != nil {
		return nil, err
	}
	theirs := map[string]bool{}
	for _, other := range slices.Concat(live, ended) {
		if other.Worktree != s.Worktree || !other.Live() && other.EndedAt.Before(s.StartedAt) {
			continue
		}
		files, err := session.Files(ctx, p, other.ID)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			theirs[file] = true
		}
	}
	return theirs, nil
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
