package code

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"abumi/internal/domain/search"
)

// Likely is a file and the chance that a task changes it, if the task is about this code at all.
type Likely struct {
	Path   string
	Chance float64
}

// Rank returns the files that are worth a thought for a task, the likeliest first.
func (x *Index) Rank(task string) []Likely {
	const (
		most        = 300
		leastChance = 1e-4
	)
	e := x.Evidence(task)
	w := weights(e.history)
	files, best, total := make([]Likely, len(e.Paths)), math.Inf(-1), 0.0
	for i := range e.Signs {
		files[i].Path = e.Paths[i]
		for sign, weight := range w {
			files[i].Chance += weight * e.Signs[i][sign]
		}
		best = max(best, files[i].Chance)
	}
	for i := range files {
		files[i].Chance = math.Exp(files[i].Chance - best)
		total += files[i].Chance
	}
	for i := range files {
		files[i].Chance /= total
	}
	files = slices.DeleteFunc(files, func(f Likely) bool { return f.Chance < leastChance })
	slices.SortStableFunc(files, func(a, b Likely) int { return cmp.Compare(b.Chance, a.Chance) })
	return files[:min(len(files), most)]
}

// Presence is how far some words are the code's own. Each figure is the largest share of them,
// weighed by rarity, that one place holds. Tests do not count: their data is about anything.
type Presence struct {
	Text  float64 // in one file, or in one commit's message
	Names float64 // in what one file declares, or in the subjects of its commits
	Path  float64 // in one file's name or in its folders'
}

// Presence tells words that belong together in this code from words that merely all occur in it.
func (x *Index) Presence(words string) Presence {
	x.mu.Lock()
	defer x.mu.Unlock()
	var analyzer search.Analyzer
	k, l, query := &x.known, x.linked(), analyzer.AnalyzeCode(words)
	most := func(indexes ...*search.Index[string]) (held float64) {
		for _, index := range indexes {
			for key, m := range index.Matches(query) {
				if m.Held > held && (index == k.Messages || !k.Files[l.files[key]].Aside) {
					held = m.Held
				}
			}
		}
		return held
	}
	return Presence{Text: most(k.Text, k.Messages), Names: most(k.Declared, k.Subjects), Path: most(k.Names, k.Folders)}
}

// Knows reports whether the code, tests aside, or a commit's message has a word.
func (x *Index) Knows(word string) bool {
	in := x.Presence(word)
	return in.Text+in.Path > 0
}

// Called returns the files that have this name, or whose path ends in it.
func (x *Index) Called(name string) []string {
	x.mu.Lock()
	defer x.mu.Unlock()
	var paths []string
	for _, f := range x.known.Files {
		if rest, ok := strings.CutSuffix(f.Path, name); ok && (rest == "" || rest[len(rest)-1] == '/') {
			paths = append(paths, f.Path)
		}
	}
	return paths
}
