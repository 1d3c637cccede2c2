package discover

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"abumi/internal/base/lists"
	"abumi/internal/core/graph"
	"abumi/internal/core/scan"
)

func ecosystemOf(files []*graph.File) string {
	return commonest(files, func(file *graph.File) string { return file.Language.Ecosystem() })
}

func unitOf(files []*graph.File) scan.Unit {
	return commonest(files, func(file *graph.File) scan.Unit { return file.Language.Unit })
}

// commonest returns the label that most of the files have, or zero if there are no files.
func commonest[L cmp.Ordered](files []*graph.File, label func(*graph.File) L) L {
	count := map[L]int{}
	for _, file := range files {
		count[label(file)]++
	}
	var best L
	for _, name := range slices.Sorted(maps.Keys(count)) {
		if count[name] > count[best] {
			best = name
		}
	}
	return best
}

// isModule reports whether the file's language makes each file a module that others import by name.
func isModule(file *graph.File) bool { return file.Language.Unit == scan.FileUnit }

func languageName(file *graph.File) string {
	if strings.HasSuffix(file.Path, "js") || strings.HasSuffix(file.Path, "jsx") {
		return "JavaScript"
	}
	return file.Language.Title
}

// technology names the main language of the files, and the frameworks that shape them.
func technology(files []*graph.File, frameworks *catalogue) string {
	const mostFrameworks = 2
	users := map[string]int{}
	for _, file := range files {
		for i := range file.Edges {
			if known := frameworks.imported(file, &file.Edges[i]); known != nil && !file.Test && !file.Edges[i].Test {
				users[known.name]++
			}
		}
	}
	names := slices.Sorted(maps.Keys(users))
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(users[b], users[a]) })
	names = slices.Insert(lists.First(names, mostFrameworks), 0, commonest(files, languageName))
	return strings.Join(names, ", ")
}
