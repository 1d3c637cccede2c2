package drift

import (
	"context"
	"slices"
	"strings"

	"abumi/internal/adapter/git"
	"abumi/internal/base/lists"
	"abumi/internal/core/tree"
	"abumi/internal/domain/project"
)

// onceHad returns those of the paths that the project used to have. Where history
// cannot say that one never existed, it is enough that its first folder does.
func onceHad(ctx context.Context, p *project.Project, paths []string) []string {
	if len(paths) == 0 {
		return nil
	}
	paths = lists.Set(paths)
	added, whole := everAdded(ctx, p, paths)
	return slices.DeleteFunc(paths, func(path string) bool {
		first, _, _ := strings.Cut(path, "/")
		return !slices.ContainsFunc(added, func(file string) bool { return tree.Under(file, []string{path}) }) &&
			(whole || p.Tree.Type(first) != tree.Dir)
	})
}

// everAdded returns the files under the paths that history has, and whether that is the whole
// of history. The walk through a whole one is long, so its answer is kept until the next commit.
func everAdded(ctx context.Context, p *project.Project, paths []string) (added []string, whole bool) {
	head := p.Git.Head(ctx).Commit
	if head == "" {
		return nil, false
	}
	whole = true // or it would not have been kept
	added = cached(p.CacheFile("drift-history"), append([]string{head}, paths...), func() ([]string, bool) {
		past := git.Past{Repo: p.Git, Dir: p.Root}
		files, err := past.EverAdded(ctx, paths)
		whole = err == nil && past.IsWhole(ctx)
		return files, whole
	})
	return added, whole
}
