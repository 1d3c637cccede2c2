package discover

import (
	"maps"
	"path"
	"slices"
	"strings"

	"abumi/internal/base/glob"
	"abumi/internal/core/graph"
	"abumi/internal/core/model"
	"abumi/internal/core/scan"
	"abumi/internal/core/tree"
)

// contents is what a box holds, seen through the folders that say nothing.
type contents struct {
	packages []*box // folders of the same name are one
	byName   map[string]*box
	loose    []*graph.File // code that is in no package
}

// gather adds what is in f. top says that f is the root of a module, where settings, samples and scripts lie too.
func (c *contents) gather(f *folder, top bool) {
	children := slices.DeleteFunc(f.own(), func(child *folder) bool { return child.weight == 0 || top && child.beside })
	if i := slices.IndexFunc(children, func(child *folder) bool { return isSourceRoot(child.name) && passesThrough(child) }); top && i >= 0 && 2*children[i].weight > f.weight {
		c.gather(children[i], false)
		return
	}
	for _, file := range f.files {
		script := top && len(children) == 1 && isModule(file) && children[0].weight > 2*len(f.files)
		if counts(file) && !script && !isSetting(file.Path) && (!isFacade(file.Path) || file.Language.Unit == scan.FolderUnit) {
			c.loose = append(c.loose, file)
		}
	}
	for _, child := range children {
		if passesThrough(child) {
			c.gather(child, false)
		} else {
			c.add(child)
		}
	}
}

// part returns the component of that name, which it starts if there is none.
func (c *contents) part(name string) *box {
	if c.byName == nil {
		c.byName = map[string]*box{}
	}
	key := strings.ToLower(keyFor(name))
	if c.byName[key] == nil {
		c.byName[key] = &box{Element: &model.Element{}, name: name}
		c.packages = append(c.packages, c.byName[key])
	}
	return c.byName[key]
}

func (c *contents) add(f *folder) {
	part := c.part(f.name)
	part.folders, part.weight = append(part.folders, f), part.weight+f.weight
}

func (b *box) take(files []*graph.File, globs ...string) {
	b.files, b.Code, b.weight = append(b.files, files...), append(b.Code, globs...), b.weight+len(files)
}

// modular reports whether each loose file is a module of its own.
func (c *contents) modular() bool {
	return !slices.ContainsFunc(c.loose, func(file *graph.File) bool { return !isModule(file) })
}

// addModules makes components of the loose files: one each if they are few, and else one a folder, less
// the families among them. A file joins the package of its name, as Rust's a.rs belongs with a/.
func (c *contents) addModules(alone bool) {
	const leastLoose = 3 // fewer stay with the container
	rest := c.loose
	switch {
	case !c.modular():
	case len(rest) <= fewModules && (alone || len(c.packages) > 0 && ecosystemOf(rest) != "typescript"):
		for _, file := range rest {
			c.part(stem(file.Path)).take([]*graph.File{file}, glob.Escape(file.Path))
		}
		return
	case len(rest) > manyModules:
		rest = c.addFamilies()
	}
	byFolder := groupBy(rest, func(file *graph.File) string { return tree.Parent(file.Path) })
	for _, dir := range slices.Sorted(maps.Keys(byFolder)) {
		if files := byFolder[dir]; len(files) >= leastLoose || unitOf(files) == scan.FolderUnit {
			c.part(c.looseName(dir, files)).take(files, byExtension(dir, "", files)...)
		}
	}
}

// looseName names the files of a folder that is not a component as a whole.
func (c *contents) looseName(dir string, files []*graph.File) string {
	switch base := path.Base(dir); {
	case base == "internal" || base == "pkg":
		return base
	case slices.ContainsFunc(files, func(file *graph.File) bool { return path.Base(file.Path) == "main.go" }):
		return "main"
	case c.byName["core"] == nil:
		return "core"
	}
	return "top-level"
}

func groupBy[T any](items []T, key func(T) string) map[string][]T {
	groups := map[string][]T{}
	for _, item := range items {
		groups[key(item)] = append(groups[key(item)], item)
	}
	return groups
}
