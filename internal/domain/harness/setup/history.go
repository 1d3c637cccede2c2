package setup

import (
	"context"
	"iter"
	"strings"

	"abumi/internal/adapter/git"
	"abumi/internal/base/ospath"
)

// inRepo gives an absolute path from the top of the worktree, if it is inside.
func (s Site) inRepo(path string) (string, bool) {
	if s.repo == nil {
		return "", false
	}
	return ospath.Inside(s.repo.Root, path)
}

// leadsOut reports whether a link is committed and its target is outside the repository.
func (s Site) leadsOut(ctx context.Context, link, target string) bool {
	rel, linkInside := s.inRepo(s.path(link))
	if _, targetInside := s.inRepo(target); !linkInside || targetInside {
		return false
	}
	tracked, _ := s.repo.Run(ctx, "ls-files", "--", ":(literal)"+rel)
	return tracked != ""
}

// committed gives a file's latest contents in git, newest first. It is nil where the file did not exist.
func (s Site) committed(ctx context.Context, name string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		rel, ok := s.inRepo(s.realPath(name))
		if !ok {
			return
		}
		commits, _ := s.repo.Run(ctx, "rev-list", "--max-count=50", "HEAD", "--", ":(literal)"+rel)
		for commit := range strings.FieldsSeq(commits) {
			content, err := git.Past{Repo: s.repo, Dir: s.repo.Root}.Read(ctx, commit, rel)
			if err != nil {
				content = nil
			}
			if !yield(content) {
				return
			}
		}
	}
}
