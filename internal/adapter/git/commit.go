package git

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"abumi/internal/base/fault"
)

// Commit is a commit to be made on a branch without a work tree.
type Commit struct {
	Branch  string
	Parent  string // the branch's tip, or where a new one starts
	Dir     string // the absolute folder from which the paths of Files start
	Files   Versions
	Message string
	Author  string // used where git knows of no user
}

// Resolve returns the commit that ref names, or "" if there is none.
func (r *Repo) Resolve(ctx context.Context, ref string) (string, error) {
	commit, err := r.Run(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", ref+"^{commit}")
	if SaidNo(err) {
		return "", nil
	}
	return commit, err
}

// BranchBase returns the commit on which the next one of a branch would stand: its
// tip, or HEAD for a new branch. It refuses one that a work tree has checked out.
func (r *Repo) BranchBase(ctx context.Context, branch string) (string, error) {
	ref := "refs/heads/" + branch
	if _, err := r.Run(ctx, "check-ref-format", ref); err != nil || strings.HasPrefix(branch, "-") || branch == "HEAD" {
		return "", fault.Invalid.Errorf("%q cannot name a branch: try one such as abumi/update-record", branch)
	}
	worktrees, err := r.Run(ctx, "worktree", "list", "--porcelain")
	if err != nil {
		return "", err
	}
	if slices.Contains(strings.Split(worktrees, "\n"), "branch "+ref) {
		return "", fault.Invalid.Errorf("the branch %s is checked out: work in its work tree, or name another", branch)
	}
	for _, name := range []string{ref, "HEAD"} {
		if commit, err := r.Resolve(ctx, name); commit != "" || err != nil {
			return commit, err
		}
	}
	return "", fault.Invalid.Errorf("the repository has no commit for a branch to start from: make one first")
}

// Store writes the commit and returns its id. No branch leads to it until [Repo.Advance].
// It leaves the index and the work tree alone.
func (r *Repo) Store(ctx context.Context, c Commit) (string, error) {
	scratch, err := os.MkdirTemp("", "abumi-index-")
	if err != nil {
		return "", fmt.Errorf("make a scratch index: %w", err)
	}
	defer os.RemoveAll(scratch)
	p := plumbing{ctx: ctx, Runner: Runner{Repo: r, Dir: c.Dir, Env: []string{"GIT_INDEX_FILE=" + filepath.Join(scratch, "index")}}}
	if _, err := r.Run(ctx, "var", "GIT_COMMITTER_IDENT"); err != nil {
		p.Env = append(p.Env, "GIT_AUTHOR_NAME="+c.Author, "GIT_AUTHOR_EMAIL=", "GIT_COMMITTER_NAME="+c.Author, "GIT_COMMITTER_EMAIL=")
	}
	inside := filepath.ToSlash(c.Dir[len(r.Root):]) + "/"
	p.run(nil, "read-tree", c.Parent)
	for _, file := range slices.Sorted(maps.Keys(c.Files)) {
		if content := c.Files[file]; content == nil {
			p.run(nil, "update-index", "--force-remove", "--", file)
		} else {
			blob := p.run(content, "hash-object", "-w", "--stdin", "--path="+file)
			p.run([]byte("100644 "+blob+"\t"+inside[1:]+file+"\x00"), "update-index", "-z", "--index-info")
		}
	}
	commit := p.run([]byte(c.Message), "commit-tree", "-p", c.Parent, p.run(nil, "write-tree"))
	return commit, p.err
}

// Advance moves a branch to a commit that [Repo.Store] made, unless the branch has moved meanwhile.
func (r *Repo) Advance(ctx context.Context, c Commit, id string) error {
	ref := "refs/heads/" + c.Branch
	old, err := r.Resolve(ctx, ref)
	if err != nil {
		return err
	}
	if old != "" {
		old = c.Parent
	}
	_, err = r.Run(ctx, "update-ref", "-m", "abumi", ref, id, old)
	return err
}

// plumbing runs git several times, and does nothing more after the first error.
type plumbing struct {
	Runner
	ctx context.Context
	err error
}

func (p *plumbing) run(stdin []byte, args ...string) string {
	if p.err != nil {
		return ""
	}
	var out []byte
	out, p.err = p.Output(p.ctx, stdin, args...)
	return string(bytes.TrimSpace(out))
}
