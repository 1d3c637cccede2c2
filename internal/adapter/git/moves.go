package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// Mark is a point in the life of a worktree, from which [Repo.MovesSince] looks.
type Mark struct {
	Commit string
	Log    int64 // the length of HEAD's reflog
	Stash  string
}

// Mark returns the present point. It starts no process.
func (r *Repo) Mark(ctx context.Context) Mark {
	mark := Mark{Commit: r.Head(ctx).Commit, Stash: r.readRef("refs/stash")}
	if info, err := os.Stat(r.reflog()); err == nil {
		mark.Log = info.Size()
	}
	return mark
}

func (r *Repo) reflog() string { return filepath.Join(r.Dir, "logs", "HEAD") }

// Moves is what git did to a worktree.
type Moves struct {
	Commits [][2]string // HEAD before and after each commit that was made here, merges aside
	Brought bool        // HEAD moved otherwise, or a merge or the like is under way
	Stashed bool        // the stash changed
}

// MovesSince reads what has happened since a mark from HEAD's reflog. Outside a repository, where r is nil, nothing has.
func (r *Repo) MovesSince(ctx context.Context, mark Mark) Moves {
	if r == nil {
		return Moves{}
	}
	now := r.Mark(ctx)
	moves := Moves{Stashed: now.Stash != mark.Stash}
	for _, underWay := range []string{"MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "SQUASH_MSG", "rebase-merge", "rebase-apply"} {
		if _, err := os.Stat(filepath.Join(r.Dir, underWay)); err == nil {
			moves.Brought = true
		}
	}
	if now.Log <= mark.Log {
		moves.Brought = moves.Brought || now.Commit != mark.Commit
		return moves
	}
	log, _ := os.ReadFile(r.reflog()) // without it, nothing counts as committed here
	for line := range strings.Lines(string(log[min(mark.Log, int64(len(log))):])) {
		who, action, _ := strings.Cut(line, "\t")
		switch ids := strings.Fields(who); {
		case len(ids) < 2:
		case strings.HasPrefix(action, "commit:"), strings.HasPrefix(action, "commit (amend):"):
			moves.Commits = append(moves.Commits, [2]string{ids[0], ids[1]})
		case strings.HasPrefix(action, "commit (initial):"):
			moves.Commits = append(moves.Commits, [2]string{"", ids[1]})
		case ids[0] != ids[1] || !strings.HasPrefix(action, "checkout:"):
			moves.Brought = true
		}
	}
	return moves
}
