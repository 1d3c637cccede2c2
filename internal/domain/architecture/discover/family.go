package discover

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"abumi/internal/base/glob"
	"abumi/internal/core/graph"
	"abumi/internal/core/tree"
)

// addFamilies groups the loose files and small packages whose names start with the same word, and returns the other files.
// Fewer than three are a family only with a package of that name, or in different folders, as a module and its internals are.
func (c *contents) addFamilies() (rest []*graph.File) {
	const leastLetters, mostFamilies = 3, 36
	start := func(file *graph.File) string { return tree.Join(tree.Parent(file.Path), firstWord(stem(file.Path))) }
	byWord := groupBy(c.loose, func(file *graph.File) string { return strings.ToLower(path.Base(start(file))) })
	imports := map[string]int{}
	for word, files := range byWord {
		for _, file := range files {
			imports[word] += len(file.Edges)
		}
	}
	words := slices.Sorted(maps.Keys(byWord))
	slices.SortStableFunc(words, func(a, b string) int { return cmp.Compare(imports[b], imports[a]) })
	families := 0
	for _, word := range words {
		byStart := groupBy(byWord[word], start)
		if c.byName[word] == nil && (len(word) < leastLetters || len(byWord[word]) < 3 && len(byStart) < 2 || families >= mostFamilies) {
			rest = append(rest, byWord[word]...)
			continue
		}
		families++
		for _, start := range slices.Sorted(maps.Keys(byStart)) {
			c.part(path.Base(start)).take(byStart[start], c.familyGlobs(byStart[start])...)
		}
	}
	c.packages = slices.DeleteFunc(slices.Clone(c.packages), c.joinFamily)
	for _, part := range c.packages {
		if len(part.files) > 0 {
			part.name = familyName(part.files)
		}
	}
	return rest
}

// familyGlobs covers a family's files in one folder and no other file, as Schedule* would cover Scheduler.
func (c *contents) familyGlobs(files []*graph.File) []string {
	dir, name := tree.Parent(files[0].Path), familyName(files)
	if slices.ContainsFunc(files, func(file *graph.File) bool { return !strings.HasPrefix(stem(file.Path), name) }) {
		name = firstWord(name) // they differ in letter case
	}
	prefix := tree.Join(dir, name)
	if !slices.ContainsFunc(c.loose, func(file *graph.File) bool {
		return strings.HasPrefix(file.Path, prefix) && tree.Parent(file.Path) == dir && !slices.Contains(files, file)
	}) {
		return byExtension(dir, name, files)
	}
	var globs []string
	for _, file := range files {
		globs = append(globs, glob.Escape(file.Path))
	}
	return globs
}

// familyName returns the name of the member that all the others start with, such as RedBlackTree, or else their first word.
func familyName(files []*graph.File) string {
	for _, file := range files {
		name := stem(file.Path)
		if !slices.ContainsFunc(files, func(other *graph.File) bool {
			return !strings.HasPrefix(strings.ToLower(stem(other.Path)), strings.ToLower(name))
		}) {
			return name
		}
	}
	return firstWord(stem(files[0].Path))
}

// joinFamily gives a package such as fiberRefs to the family fiber, and reports whether there is one.
func (c *contents) joinFamily(part *box) bool {
	family := c.byName[strings.ToLower(firstWord(part.name))]
	if family == nil || family == part || len(family.files) == 0 {
		return false
	}
	family.folders, family.Code, family.weight = append(family.folders, part.folders...), append(family.Code, part.Code...), family.weight+part.weight
	return true
}
