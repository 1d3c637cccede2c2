// Package worktree is what a team run does with git: it keeps the run's work on
// branches of its own, carries it between machines, and merges it. Nothing here deletes work that no branch holds.
package worktree

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"abumi/internal/adapter/git"
	"abumi/internal/base/fault"
)

// Git is one worktree. It runs none of the repository's hooks, which an agent could have written.
type Git struct {
	*git.Repo
	env []string
}

// Of returns the worktree of a repository.
func Of(repo *git.Repo) Git { return Git{Repo: repo} }

// As returns the worktree as one who makes commits in it.
func (g Git) As(author string) Git {
	author = cmp.Or(strings.Trim(author, " .,:;<>\"'\\"), "abumi") // git refuses a name of only these
	return g.with("GIT_AUTHOR_NAME="+author, "GIT_AUTHOR_EMAIL=", "GIT_COMMITTER_NAME=abumi", "GIT_COMMITTER_EMAIL=")
}

func (g Git) with(env ...string) Git { return Git{g.Repo, slices.Concat(g.env, env)} }

func (g Git) git() git.Runner {
	return git.Runner{Repo: g.Repo, Env: g.env, Options: []string{
		"-c", "core.hooksPath=" + os.DevNull, "-c", "commit.gpgSign=false", "-c", "maintenance.auto=false", "-c", "gc.auto=0", "-c", "rerere.enabled=false",
	}}
}

func (g Git) do(ctx context.Context, args ...string) error {
	return g.git().Stream(ctx, nil, nil, args...)
}

// alone runs a command that adds or removes a worktree, or looks through all of them.
// Git takes no lock for that, and fails if it meets one that is half made or half gone.
func (g Git) alone(ctx context.Context, args ...string) (string, error) {
	const retry = 5 * time.Millisecond
	lock := flock.New(filepath.Join(g.CommonDir, "abumi-worktrees.lock"), flock.SetPermissions(0o666))
	defer lock.Close()
	if _, err := lock.TryLockContext(ctx, retry); err != nil {
		return "", fault.Unavailable.Errorf("lock the worktrees of %s: %w", g.CommonDir, err)
	}
	return g.git().Run(ctx, args...)
}

// asks runs a command whose exit code is its answer.
func (g Git) asks(ctx context.Context, args ...string) (bool, error) {
	err := g.do(ctx, args...)
	if git.SaidNo(err) {
		return false, nil
	}
	return err == nil, err
}

// Contains reports whether tip has commit in its history.
func (g Git) Contains(ctx context.Context, tip, commit string) (bool, error) {
	if tip == commit {
		return true, nil
	}
	return g.asks(ctx, "merge-base", "--is-ancestor", commit, tip)
}

// Rewrite returns a commit on parent whose files are those of from, as a git command changes them in a scratch index.
// If they are just parent's, it returns parent.
func (g Git) Rewrite(ctx context.Context, parent, from, message string, command ...string) (string, error) {
	scratch, err := os.MkdirTemp("", "abumi-index-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	g = g.with("GIT_INDEX_FILE=" + filepath.Join(scratch, "index"))
	if err := g.do(ctx, "read-tree", from); err != nil {
		return "", err
	}
	if err := g.do(ctx, command...); err != nil {
		return "", err
	}
	if same, err := g.asks(ctx, "diff-index", "--cached", "--quiet", parent); same || err != nil {
		return parent, err
	}
	tree, err := g.git().Run(ctx, "write-tree")
	if err != nil {
		return "", err
	}
	return g.git().Run(ctx, "commit-tree", "-p", parent, "-m", message, tree)
}

// Literally turns paths into pathspecs that match just them. magic is more of git's, such as ",exclude".
func Literally(magic string, paths ...string) []string {
	specs := make([]string, len(paths))
	for i, path := range paths {
		specs[i] = ":(literal,top" + magic + ")" + path
	}
	return specs
}

// Common returns the repository that the worktree belongs to, for commands that need no files.
func (g Git) Common() Git {
	return Of(&git.Repo{Root: g.CommonDir, Dir: g.CommonDir, CommonDir: g.CommonDir})
}
