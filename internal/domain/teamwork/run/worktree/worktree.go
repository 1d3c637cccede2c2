package worktree

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"abumi/internal/adapter/git"
	"abumi/internal/base/fault"
)

// Found is the message of a commit that no agent's turn has made.
const Found = "Keep what was in the worktree"

// At returns the worktree whose top is dir, if there is one.
func At(dir string) (Git, bool) {
	repo := git.Find(dir)
	return Of(repo), repo != nil && repo.Root == dir
}

// Ensure returns the worktree at dir, on its branch and with commit in its history. It makes
// whatever is missing. Only one process may use dir: the locks that a killed one left are removed.
func (g Git) Ensure(ctx context.Context, dir, branch, commit string) (Git, error) {
	w, ok := At(dir)
	if !ok || !w.checkedOut() {
		if err := g.add(ctx, dir, branch, commit); err != nil {
			return Git{}, err
		}
		if w, ok = At(dir); !ok {
			return Git{}, fault.Unavailable.Errorf("git made no worktree at %s", dir)
		}
		if err := w.do(ctx, "reset", "--quiet", "--hard", "--no-recurse-submodules"); err != nil {
			return Git{}, err
		}
	}
	for _, locked := range []string{filepath.Join(w.Dir, "index"), filepath.Join(w.Dir, "HEAD"), filepath.Join(w.CommonDir, "refs", "heads", branch)} {
		_ = os.Remove(locked + ".lock") // there is seldom one
	}
	return w, w.reach(ctx, branch, commit)
}

// checkedOut reports whether the worktree has ever had its files. Git writes the index last.
func (g Git) checkedOut() bool { return exists(filepath.Join(g.Dir, "index")) }

// add makes a worktree without its files, so that no other waits while they are written.
func (g Git) add(ctx context.Context, dir, branch, commit string) error {
	if _, half := At(dir); half {
		if err := os.RemoveAll(dir); err != nil { // a checkout that was cut short, in which nobody has worked
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o700); err != nil {
		return err
	}
	tip, err := g.Resolve(ctx, "refs/heads/"+branch)
	if err != nil {
		return err
	}
	where := []string{dir, branch}
	if tip == "" {
		where = []string{"--no-track", "-b", branch, dir, commit}
	}
	// Twice forced, since git may remember a folder that has gone.
	_, err = g.alone(ctx, append([]string{"worktree", "add", "--quiet", "--no-checkout", "--force", "--force"}, where...)...)
	return err
}

// reach brings a worktree that is behind up to commit. What only this machine has is set aside on a branch.
func (g Git) reach(ctx context.Context, branch, commit string) error {
	if there, err := g.Contains(ctx, g.Head(ctx).Commit, commit); there || err != nil {
		return err
	}
	own, err := g.As("abumi").Commit(ctx, Found)
	if err != nil {
		return err
	}
	behind, err := g.Contains(ctx, commit, own)
	if err == nil && !behind {
		err = g.setAside(ctx, branch, own)
	}
	if err != nil {
		return err
	}
	_, err = g.alone(ctx, "checkout", "--quiet", "--force", "-B", branch, commit)
	return err
}

// Commit commits all that has changed, if anything has, and returns the head.
func (g Git) Commit(ctx context.Context, message string) (string, error) {
	merging := exists(filepath.Join(g.Dir, "MERGE_HEAD"))
	changed, err := g.git().Run(ctx, "status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=dirty")
	if err == nil && (changed != "" || merging) {
		if err = g.do(ctx, "add", "--all"); err == nil {
			err = g.do(ctx, "commit", "--quiet", "--allow-empty", "--cleanup=whitespace", "--message", message)
		}
	}
	return g.Head(ctx).Commit, err
}

// Track has the next commit take those of the files, given from dir, that are still there, even if git would ignore them.
func (g Git) Track(ctx context.Context, dir string, files []string) error {
	var list []byte
	for _, file := range files {
		path := filepath.Join(dir, file)
		if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() {
			list = append(append(list, path...), 0)
		}
	}
	if list == nil {
		return nil
	}
	return g.git().Stream(ctx, list, nil, "update-index", "--add", "--replace", "-z", "--stdin")
}

// Picture returns the git tree of the files as they are.
func (g Git) Picture(ctx context.Context) (string, error) {
	camera, err := g.Camera()
	if err != nil {
		return "", err
	}
	defer camera.Close()
	return camera.Take(ctx)
}

// Sweep takes back what has changed since the last commit. It is for what a check has left, right after a commit.
func (g Git) Sweep(ctx context.Context, commit string) error {
	if err := g.do(ctx, "reset", "--quiet", "--hard", commit); err != nil {
		return err
	}
	return g.do(ctx, "clean", "--quiet", "--force", "-d")
}

// Bring merges a commit in, and returns the new head. Files that conflict are committed with git's marks in them, and returned.
// The worktree must stand at from, or at what an earlier call made of it.
func (g Git) Bring(ctx context.Context, from, commit string) (head string, conflicts []string, err error) {
	if err := g.Sweep(ctx, from); err != nil {
		return "", nil, err
	}
	const message = "Bring in the work of others"
	if failure := g.do(ctx, "merge", "--quiet", "--ff", "--no-edit", "--no-verify-signatures", "--message", message, commit); failure != nil {
		if conflicts, err = g.git().List(ctx, "diff", "--name-only", "-z", "--diff-filter=U"); len(conflicts) == 0 {
			return "", nil, errors.Join(failure, err)
		}
	}
	head, err = g.Commit(ctx, message+", with conflicts")
	return head, conflicts, err
}

// Marked returns those of the files that still hold git's marks of a conflict.
func (g Git) Marked(files []string) []string {
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		data, _ := os.ReadFile(filepath.Join(g.Root, file)) // one that has been deleted holds none
		data = append([]byte{'\n'}, data...)
		return !bytes.Contains(data, []byte("\n<<<<<<< ")) && !bytes.Contains(data, []byte("\n>>>>>>> "))
	})
}

// Branches returns the names of the repository's branches, in byte order.
func (g Git) Branches(ctx context.Context) ([]string, error) {
	names, err := g.git().Run(ctx, "for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads")
	return slices.Sorted(strings.FieldsSeq(names)), err
}

// Retire removes the worktree at dir, after committing what is in it, and deletes its
// branch if one of the commits in safe holds all its work. It reports whether the branch stays.
func (g Git) Retire(ctx context.Context, dir, branch string, safe ...string) (kept bool, err error) {
	if w, ok := At(dir); ok {
		remove := []string{"worktree", "remove", dir}
		if !w.checkedOut() { // nobody has worked in it, and its missing files are no change
			remove = append(remove, "--force", "--force")
		} else if err := w.leave(ctx, branch); err != nil {
			return true, err
		}
		if _, err := g.alone(ctx, remove...); err != nil {
			return true, err
		}
	}
	tip, err := g.Resolve(ctx, "refs/heads/"+branch)
	if tip == "" || err != nil {
		return false, err
	}
	for _, commit := range safe {
		// Without the commit, or while somebody has the branch checked out, git refuses, and the branch stays.
		if held, _ := g.Contains(ctx, commit, tip); held {
			_, refusal := g.alone(ctx, "branch", "--delete", "--force", branch)
			return refusal != nil, nil
		}
	}
	return true, nil
}

// leave puts all that is in a worktree on a branch.
func (g Git) leave(ctx context.Context, branch string) error {
	head, err := g.As("abumi").Commit(ctx, Found)
	if err != nil || g.Head(ctx).Branch != "" {
		return err
	}
	return g.setAside(ctx, branch, head)
}

// setAside gives a commit a branch of its own, named after another.
func (g Git) setAside(ctx context.Context, branch, commit string) error {
	return g.do(ctx, "update-ref", "refs/heads/"+branch+"-kept-"+commit[:8], commit)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}
