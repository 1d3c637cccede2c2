package discover

import (
	"maps"
	"slices"
	"strings"

	"abumi/internal/base/glob"
	"abumi/internal/core/graph"
	"abumi/internal/core/tree"
)

// foreign returns globs for the source files that are not the project's own code:
// copies of other people's, build output, tests' data, and what cannot be scanned.
func (s *survey) foreign() []string {
	var dirs []string
	var visit func(f *folder)
	visit = func(f *folder) {
		for _, child := range f.children {
			if s.isForeign(child) {
				dirs = append(dirs, child.path)
			} else {
				visit(child)
			}
		}
	}
	visit(s.root)
	found := map[string]bool{}
	for _, dir := range dirs {
		found[glob.Escape(dir)+"/**"] = true
	}
	for _, skip := range s.graph.Skipped {
		if (dirs == nil || !tree.Under(skip.Path, dirs)) && s.tree.Type(skip.Path) == tree.Regular {
			found[glob.Escape(skip.Path)] = true
		}
	}
	return slices.Sorted(maps.Keys(found))
}

// isForeign asks for more than a name, since a shop has vendors and a league has fixtures.
func (s *survey) isForeign(f *folder) bool {
	switch strings.ToLower(strings.Trim(f.name, "_.")) {
	case "node_modules", "bower_components", "site-packages", "third_party", "third-party", "thirdparty", "3rdparty", "vendored":
		return !reachesOut(f)
	case "vendor":
		return !reachesOut(f) && (f.name != "vendor" || f.parent.parent == nil || len(f.parent.manifests) > 0 || ecosystemOf(f.all()) == "typescript" && !s.isUsedByProduct(f))
	case "testdata", "test-data", "test_data", "fixtures":
		return len(s.importers[f.path]) == 0 && !reachesOut(f) && (f.weight == 0 || f.name != "fixtures" || !isProduct(f.path))
	case "dist", "build", "out":
		return ecosystemOf(f.all()) == "typescript" && isCompiled(f) && slices.ContainsFunc(f.parent.children, func(c *folder) bool { return isSourceRoot(c.name) })
	}
	return false
}

// reachesOut reports whether the folder's code imports any of the project's outside it.
func reachesOut(f *folder) bool {
	inside := []string{f.path}
	return !f.walk(func(file *graph.File) bool {
		for i := range file.Edges {
			if target := file.Edges[i].Into(); target != "" && !tree.Under(target, inside) {
				return false
			}
		}
		return true
	})
}

// isCompiled reports whether a folder of JavaScript is what a compiler left: it has no TypeScript but declarations,
// and a folder that could as well hold build scripts has at least one of those.
func isCompiled(f *folder) bool {
	declared := f.name == "dist"
	return f.walk(func(file *graph.File) bool {
		declaration := strings.Contains(file.Path, ".d.")
		declared = declared || declaration
		return declaration || strings.HasSuffix(file.Path, "js")
	}) && declared
}
