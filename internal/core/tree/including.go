package tree

import (
	"slices"
	"strings"
	"sync"
)

// Including returns base with some of its files no longer ignored. Installed packages stay out.
func Including(base Tree, paths []string) Tree {
	paths = slices.DeleteFunc(slices.Clone(paths), func(p string) bool {
		return base.Type(p) != Regular || !base.Ignored(p) || slices.ContainsFunc(strings.Split(p, "/"), neverOurs)
	})
	if len(paths) == 0 {
		return base
	}
	slices.Sort(paths)
	paths = slices.Compact(paths)
	return &including{Tree: base, paths: paths, files: sync.OnceValues(func() ([]string, error) {
		files, err := base.Files()
		return slices.Sorted(slices.Values(slices.Concat(files, paths))), err
	})}
}

type including struct {
	Tree
	paths []string
	files func() ([]string, error)
}

func (t *including) Ignored(p string) bool {
	_, included := slices.BinarySearch(t.paths, p)
	return !included && t.Tree.Ignored(p)
}

func (t *including) Files() ([]string, error) { return t.files() }
func (t *including) ground() *disk            { return ground(t.Tree) }
func (t *including) locate(p string) string   { return locate(t.Tree, p) }
