package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// Dirty is a file of the work tree that differs from HEAD or from the index.
type Dirty struct {
	Path     string // from the top of the worktree
	Blob     string // its content in HEAD; "" if HEAD lacks it
	Staged   bool   // the work tree has just what the index has
	Unmerged bool
}

// Status returns the dirty files, those that git does not track included.
func (r *Repo) Status(ctx context.Context) ([]Dirty, error) {
	out, err := r.Run(ctx, "status", "--porcelain=v2", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules")
	if err != nil {
		return nil, err
	}
	var all []Dirty
	for entry := range strings.SplitSeq(out, "\x00") {
		switch kind, rest, _ := strings.Cut(entry, " "); kind {
		case "?":
			all = append(all, Dirty{Path: rest})
		case "1": // XY SUBMODULE MODE MODE MODE HEADBLOB INDEXBLOB PATH
			f := strings.SplitN(rest, " ", 8)
			all = append(all, Dirty{Path: f[7], Blob: blobOf(f[2], f[5]), Staged: f[0][1] == '.'})
		case "u":
			all = append(all, Dirty{Path: strings.SplitN(rest, " ", 10)[9], Unmerged: true})
		}
	}
	return all, nil
}

// blobOf returns the id if the mode is a plain file's.
func blobOf(mode, id string) string {
	if strings.HasPrefix(mode, "100") {
		return id
	}
	return ""
}

// Committed returns the files that differ between two commits, each with its content in the first. For a first commit, from is "".
func (r *Repo) Committed(ctx context.Context, from, to string) ([]Dirty, error) {
	args := []string{"diff-tree", "-r", "-z", "--no-renames", "--root", "--no-commit-id", "--end-of-options"}
	out, err := r.Run(ctx, append(args, strings.Fields(from+" "+to)...)...)
	if err != nil {
		return nil, err
	}
	var all []Dirty
	for fields := strings.Split(out, "\x00"); len(fields) > 1; fields = fields[2:] {
		meta := strings.Fields(fields[0][1:]) // :OLDMODE NEWMODE OLDBLOB NEWBLOB STATUS
		all = append(all, Dirty{Path: fields[1], Blob: blobOf(meta[0], meta[2])})
	}
	return all, nil
}

// Blobs returns the content of each blob.
func (r *Repo) Blobs(ctx context.Context, ids []string) ([][]byte, error) {
	contents := make([][]byte, len(ids))
	return contents, r.eachBlob(ctx, ids, func(i int, content []byte) { contents[i] = content })
}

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
