package drift

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"abumi/internal/adapter/git"
	"abumi/internal/base/cachefile"
	"abumi/internal/core/tree"
	"abumi/internal/domain/project"
)

// onceHad returns those of the paths that the project used to have. Where history
// cannot say that one never existed, it is enough that its first folder does.
func onceHad(ctx context.Context, p *project.Project, paths []string) []string {
	if len(paths) == 0 {
		return nil
	}
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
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
	key, cache := fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%s%q", head, paths))), filepath.Join(p.CacheDir(), "gone")
	data, _ := os.ReadFile(cache) // without it, git is asked
	if kept := strings.Split(string(data), "\x00"); kept[0] == key {
		return kept[1:], true
	}
	past := git.Past{Repo: p.Git, Dir: p.Root}
	added, err := past.EverAdded(ctx, paths)
	if whole = err == nil && past.IsWhole(ctx); whole && p.CacheDir() != "" {
		_ = cachefile.Write(cache, []byte(strings.Join(append([]string{key}, added...), "\x00"))) // it only saves time
	}
	return added, whole
}
