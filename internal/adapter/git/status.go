package git

import (
	"context"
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

// Committed returns the files that differ between two commits, each with its content in the first. For a first commit, from is "".
func (r *Repo) Committed(ctx context.Context, from, to string) ([]Dirty, error) {
	args := []string{"diff-tree", "-r", "-z", "--no-renames", "--root", "--no-commit-id", "--end-of-options"}
	changes, err := rawChanges(r.Run(ctx, append(args, strings.Fields(from+" "+to)...)...))
	var all []Dirty
	for _, c := range changes {
		all = append(all, Dirty{Path: c.path, Blob: blobOf(c.oldMode, c.oldBlob)})
	}
	return all, err
}

// Tracked returns the files of the index that lie in the folder dir, by their paths from there.
func (r *Repo) Tracked(ctx context.Context, dir string) ([]string, error) {
	return Runner{Repo: r, Dir: dir}.List(ctx, "ls-files", "-z", "--cached")
}
