package memory

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"abumi/internal/base/lists"
	"abumi/internal/base/text"
)

// Work is often uncommitted when its outcome is written, and later squashed or
// rebased, so no commit can stand for it. A sample of its lines does.

// fileWork is a sample of what a piece of work did to one file.
type fileWork struct {
	Path    string  `json:"path"`
	Added   lineSet `json:"added,omitempty"`
	Removed lineSet `json:"removed,omitempty"`
}

// workSince samples how the work tree differs from a commit: in these files if any of them has changed, or else in any.
func (v *reader) workSince(ctx context.Context, base string, files []string) []fileWork {
	if base = cmp.Or(base, v.p.Git.Head(ctx).Commit); base == "" || v.p.Elsewhere() {
		return nil
	}
	changed, err := v.past().ChangedSince(ctx, base)
	if err != nil { // the outcome is worth keeping without
		return nil
	}
	if named := slices.DeleteFunc(slices.Clone(changed), func(file string) bool { return !slices.Contains(files, file) }); len(named) > 0 {
		changed = named
	}
	return sampleWork(changed, v.linesAt(ctx, base), v.here().lines)
}

// linesAt reads files as a commit has them. One that it lacks has no lines.
func (v *reader) linesAt(ctx context.Context, commit string) func(file string) lineSet {
	return func(file string) lineSet {
		content, _ := v.past().Read(ctx, commit, file)
		return linesOf(text.Decode(content))
	}
}

func sampleWork(files []string, before, after func(file string) lineSet) []fileWork {
	const mostFiles, mostLines = 6, 8
	var work []fileWork
	for _, file := range lists.First(files, mostFiles) {
		old, now := before(file), after(file)
		w := fileWork{Path: file, Added: now.without(old).sample(mostLines), Removed: old.without(now).sample(mostLines / 2)}
		if len(w.Added)+len(w.Removed) > 0 {
			work = append(work, w)
		}
	}
	return work
}

// lacksWork reports whether the reader's branch neither has an outcome's work nor ever had it.
func (v *reader) lacksWork(ctx context.Context, r *row) bool {
	head := v.p.Git.Head(ctx)
	if r.Commit == "" || head.Commit == "" {
		return false
	}
	work := r.Anchor.Work
	if len(work) == 0 && r.Branch != head.Branch { // nothing changed during the session, so it was committed before
		work = v.workUpTo(ctx, r.Commit, r.Created)
	}
	if v.shows(work, nil) {
		return false
	}
	// It may have come in, and been rewritten since.
	fork := v.fork(ctx, cmp.Or(r.Anchor.Base, r.Commit), r.Created)
	return fork == "" || !v.shows(work, answer(ctx, v, func() (lineSet, error) {
		var paths []string
		for _, w := range work {
			paths = append(paths, w.Path)
		}
		lines, err := v.past().AddedLines(ctx, fork, paths)
		return linesOf([]byte(strings.Join(lines, "\n"))), err
	}, "added", head.Commit, r.ID))
}

// workUpTo samples what a commit's side did after it forked from the reader's.
func (v *reader) workUpTo(ctx context.Context, commit string, at time.Time) []fileWork {
	fork := v.fork(ctx, commit, at)
	if fork == commit || fork == "" {
		return nil
	}
	return answer(ctx, v, func() ([]fileWork, error) {
		changed, err := v.past().ChangedBetween(ctx, fork, commit)
		return sampleWork(changed, v.linesAt(ctx, fork), v.linesAt(ctx, commit)), err
	}, "work", fork, commit)
}

// shows reports whether half of the work or more is in the reader's files, or among the lines that were once.
func (v *reader) shows(work []fileWork, once lineSet) bool {
	found, total := 0, 0
	for _, w := range work {
		now := v.here().lines(w.Path)
		total += len(w.Added) + len(w.Removed)
		found += len(w.Added) - len(w.Added.without(now).without(once)) + len(w.Removed.without(now))
	}
	return 2*found >= total
}
