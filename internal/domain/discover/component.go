package discover

import (
	"cmp"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"abumi/internal/base/glob"
	"abumi/internal/core/graph"
	"abumi/internal/core/model"
	"abumi/internal/core/tree"
)

// What keeps a model readable. Sizes are in files of code.
const (
	mostElements  = 400 // unless there are more containers than this
	mostSiblings  = 48
	mostDepth     = 3  // of components in components
	leastToDivide = 20 // a smaller component stays whole
	fewModules    = 12 // up to so many files side by side are each a component
	manyModules   = 40 // more are grouped by how their names start
	leastInFamily = 3
)

// divide gives the containers components, and the largest of those their own, as far as the size of the project warrants.
func divide(containers []*box) {
	weight := 0
	level := slices.DeleteFunc(slices.Clone(containers), func(b *box) bool { return b.role != "" })
	for _, b := range level {
		weight += b.weight
	}
	room := min(30+int(3*math.Sqrt(float64(weight))), mostElements) - len(containers)/2
	alone := len(level) == 1
	for ; len(level) > 0; level = partsOf(level) {
		slices.SortStableFunc(level, heaviestFirst)
		for _, b := range level {
			if room <= 0 || b.depth > 0 && (b.weight < leastToDivide || b.depth >= mostDepth) {
				continue
			}
			parts := b.parts(alone)
			if len(parts) < 2 || b.depth > 0 && (len(parts) > room || isCatalogue(parts)) {
				continue
			}
			room -= len(parts)
			b.adopt(parts)
		}
	}
}

func heaviestFirst(a, b *box) int { return cmp.Compare(b.weight, a.weight) }

func partsOf(boxes []*box) []*box {
	var parts []*box
	for _, b := range boxes {
		parts = append(parts, b.inside...)
	}
	return parts
}

// isCatalogue reports whether parts are many and tiny, as locales and plug-ins are: one box says more than all of them.
func isCatalogue(parts []*box) bool {
	tiny := 0
	for _, part := range parts {
		if part.weight <= 2 {
			tiny++
		}
	}
	return len(parts) > fewModules && 4*tiny > 3*len(parts)
}

// adopt makes the largest of the parts the box's components. The code of the others stays its own.
func (b *box) adopt(parts []*box) {
	slices.SortStableFunc(parts, heaviestFirst)
	b.inside = parts[:min(len(parts), mostSiblings)]
	taken := map[string]bool{}
	for _, part := range b.inside {
		part.Key, part.Kind, part.depth = freeKey(taken, part.name), model.Component, b.depth+1
	}
	slices.SortFunc(b.inside, func(x, y *box) int { return cmp.Compare(x.Key, y.Key) })
	for _, part := range b.inside {
		b.Children = append(b.Children, part.Element)
	}
}

// parts returns what the box would be divided into. alone says that it is all the product that there is.
func (b *box) parts(alone bool) []*box {
	var c contents
	for _, f := range b.folders {
		c.gather(f, b.depth == 0)
	}
	for len(c.packages) == 1 && len(c.loose) == 0 {
		only := c.packages[0]
		c = contents{}
		for _, f := range only.folders {
			c.gather(f, false)
		}
	}
	for _, part := range c.packages {
		for _, f := range part.folders {
			part.Code = append(part.Code, f.globs()...)
		}
	}
	if b.depth > 0 && len(c.loose) <= manyModules {
		return c.packages
	}
	return append(c.packages, c.modules(alone)...)
}

// contents is what a box holds, seen through the folders that say nothing.
type contents struct {
	packages []*box // folders of the same name are one
	byName   map[string]*box
	loose    []*graph.File // code that is in no package
}

// gather adds what is in f. top says that f is the root of a module, where settings, samples and scripts lie too.
func (c *contents) gather(f *folder, top bool) {
	children := slices.DeleteFunc(f.own(), func(child *folder) bool { return child.weight == 0 || top && isBeside(child) })
	if i := slices.IndexFunc(children, func(child *folder) bool { return isSourceRoot(child.name) }); top && i >= 0 && 2*children[i].weight > f.weight {
		c.gather(children[i], false)
		return
	}
	for _, file := range f.files {
		script := top && len(children) == 1 && isModule(file) && children[0].weight > 2*len(f.files)
		if counts(file) && !script && !isSetting(file.Path) && (!isFacade(file.Path) || file.Language.Name == "go") {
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

func isBeside(f *folder) bool {
	return sideRole(f.name) != "" && sideRole(f.name) != tagTooling || f.name == "scripts" || f.name[0] == '.'
}

func (c *contents) add(f *folder) {
	if c.byName == nil {
		c.byName = map[string]*box{}
	}
	part := c.byName[f.name]
	if part == nil {
		part = &box{Element: &model.Element{}, name: f.name}
		c.byName[f.name], c.packages = part, append(c.packages, part)
	}
	part.folders, part.weight = append(part.folders, f), part.weight+f.weight
}

// modules returns components for the loose files: one each if they are few, and else one a folder, less the families among them.
func (c *contents) modules(alone bool) []*box {
	rest := c.loose
	var parts []*box
	switch modular := !slices.ContainsFunc(rest, func(file *graph.File) bool { return !isModule(file) }); {
	case modular && len(rest) <= fewModules && (len(c.packages) > 0 || alone):
		for _, file := range rest {
			parts = c.join(parts, stem(file.Path), []*graph.File{file}, glob.Escape(file.Path))
		}
		return parts
	case len(rest) > manyModules && (modular || len(c.packages) == 0 && rest[0].Language.Name != "go"):
		parts, rest = c.families()
	}
	byFolder := groupBy(rest, func(file *graph.File) string { return tree.Parent(file.Path) })
	for _, dir := range slices.Sorted(maps.Keys(byFolder)) {
		name := "root"
		if base := path.Base(dir); base == "internal" || base == "pkg" {
			name = base
		}
		parts = c.join(parts, name, byFolder[dir], byExtension(dir, "", byFolder[dir])...)
	}
	return parts
}

// families groups the loose files whose names start with the same word, and returns the others too.
func (c *contents) families() (parts []*box, rest []*graph.File) {
	const leastLetters, mostFamilies = 3, 30
	byWord := groupBy(c.loose, func(file *graph.File) string { return strings.ToLower(firstWord(stem(file.Path))) })
	words := slices.Sorted(maps.Keys(byWord))
	slices.SortStableFunc(words, func(a, b string) int { return cmp.Compare(len(byWord[b]), len(byWord[a])) })
	for _, word := range words {
		if len(word) < leastLetters || len(byWord[word]) < leastInFamily || len(parts) == mostFamilies {
			rest = append(rest, byWord[word]...)
			continue
		}
		byStart := groupBy(byWord[word], func(file *graph.File) string { return tree.Join(tree.Parent(file.Path), firstWord(stem(file.Path))) })
		for _, start := range slices.Sorted(maps.Keys(byStart)) {
			parts = c.join(parts, word, byStart[start], byExtension(tree.Parent(start), path.Base(start), byStart[start])...)
		}
	}
	return parts, rest
}

// join gives files to the package or part of that name, as Rust's a.rs belongs with a/, or else to a new part.
func (c *contents) join(parts []*box, name string, files []*graph.File, globs ...string) []*box {
	part := c.byName[name]
	if i := slices.IndexFunc(parts, func(b *box) bool { return b.name == name }); i >= 0 {
		part = parts[i]
	} else if part == nil {
		part = &box{Element: &model.Element{}, name: name}
		parts = append(parts, part)
	}
	part.files, part.Code, part.weight = append(part.files, files...), append(part.Code, globs...), part.weight+len(files)
	return parts
}

func groupBy[T any](items []T, key func(T) string) map[string][]T {
	groups := map[string][]T{}
	for _, item := range items {
		groups[key(item)] = append(groups[key(item)], item)
	}
	return groups
}
