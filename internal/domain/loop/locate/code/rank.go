package code

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"abumi/internal/domain/project/search"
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
	space, _ := x.spare.Get().(*[]Signs)
	if space == nil {
		space = new([]Signs)
	}
	defer x.spare.Put(space)
	e := x.evidence(task, *space)
	*space = e.Signs
	w := weights(e.history)
	chances, best, total := make([]float64, len(e.Paths)), math.Inf(-1), 0.0
	for i := range e.Signs {
		sum := 0.0
		for sign := range w {
			sum += w[sign] * e.Signs[i][sign]
		}
		chances[i], best = sum, max(best, sum)
	}
	for i := range chances {
		chances[i] = math.Exp(chances[i] - best)
		total += chances[i]
	}
	var likely []int
	for i := range chances {
		if chances[i] /= total; chances[i] >= leastChance {
			likely = append(likely, i)
		}
	}
	slices.SortFunc(likely, func(a, b int) int { return cmp.Or(cmp.Compare(chances[b], chances[a]), a-b) })
	files := make([]Likely, min(len(likely), most))
	for rank := range files {
		files[rank] = Likely{Path: e.Paths[likely[rank]], Chance: chances[likely[rank]]}
	}
	return files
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
