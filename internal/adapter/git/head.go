package git

import (
	"context"
	"path/filepath"
	"strings"
)

// Head is where a worktree stands.
type Head struct {
	Branch string `json:"branch,omitempty"` // empty on a detached head
	Commit string `json:"commit,omitempty"` // empty before the first commit
}

// Head returns the worktree's branch and commit. Outside a repository, where r is nil, both are empty.
func (r *Repo) Head(ctx context.Context) Head {
	if r == nil {
		return Head{}
	}
	head := readLine(filepath.Join(r.Dir, "HEAD"))
	branch, attached := strings.CutPrefix(head, "ref: refs/heads/")
	switch {
	case !attached:
		return Head{Commit: head}
	case branch == ".invalid": // the refs are in a reftable; an error means that there is no such ref
		branch, _ = r.Run(ctx, "symbolic-ref", "--quiet", "--short", "HEAD")
		commit, _ := r.Run(ctx, "rev-parse", "--quiet", "--verify", "HEAD")
		return Head{Branch: branch, Commit: commit}
	default:
		return Head{Branch: branch, Commit: r.readRef("refs/heads/" + branch)}
	}
}

func (r *Repo) readRef(ref string) string {
	if commit := readLine(filepath.Join(r.CommonDir, filepath.FromSlash(ref))); commit != "" {
		return commit
	}
	for line := range strings.Lines(readLine(filepath.Join(r.CommonDir, "packed-refs"))) {
		if commit, ok := strings.CutSuffix(strings.TrimSpace(line), " "+ref); ok {
			return commit
		}
	}
	return ""
}
