package adr

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"abumi/internal/base/parallel"
	"abumi/internal/core/model"
)

// Ground is why a decision is tied to an element, from the surest to the least sure.
type Ground uint8

// The grounds for a tie.
const (
	ByFrontMatter Ground = iota
	ByPath
	ByName
)

// Tie says that a decision is about an element, and so about all inside it.
type Tie struct {
	Decision *Decision
	Element  *model.Element
	By       Ground
	Evidence string // what the decision wrote
}

// Ties are all the ties between some decisions and a model.
type Ties struct {
	byDecision map[string][]Tie
	byElement  map[*model.Element][]Tie
}

// A name that a third of a log of some size mentions says nothing of any one decision.
const commonFrom = 6

// TieAll ties decisions of any status to the elements of m, in time linear in both.
// A decision whose front matter names elements or files is tied to those alone.
// Any other is tied by the paths in its text, and by names that are clearly used as names.
func TieAll(m *model.Model, decisions []*Decision) *Ties {
	paths, names := indexPaths(m), indexNames(m)
	var all []Tie
	named := map[*model.Element]int{}
	found := make([][]Tie, len(decisions))
	parallel.Each(len(decisions), func(i int) {
		if found[i] = declaredTies(decisions[i], m, paths); len(found[i]) == 0 {
			found[i] = textTies(decisions[i], paths, names)
		}
	})
	for i, d := range decisions {
		seen := map[*model.Element]bool{}
		for _, t := range found[i] {
			if !seen[t.Element] {
				seen[t.Element], t.Decision = true, d
				all = append(all, t)
				if t.By == ByName {
					named[t.Element]++
				}
			}
		}
	}
	slices.SortStableFunc(all, func(a, b Tie) int { return cmp.Compare(a.By, b.By) })
	ties := &Ties{byDecision: map[string][]Tie{}, byElement: map[*model.Element][]Tie{}}
	for _, t := range all {
		if t.By == ByName && named[t.Element] >= max(commonFrom, len(decisions)/3) && !names.inTitle(t) {
			continue
		}
		key := t.Decision.Path + "#" + t.Decision.ID
		ties.byDecision[key] = append(ties.byDecision[key], t)
		ties.byElement[t.Element] = append(ties.byElement[t.Element], t)
	}
	return ties
}

func declaredTies(d *Decision, m *model.Model, paths *pathIndex) []Tie {
	var ties []Tie
	for _, ref := range d.Elements {
		if e, err := m.Find(ref); err == nil {
			ties = append(ties, Tie{Element: e, By: ByFrontMatter, Evidence: ref})
		}
	}
	for _, pattern := range d.Files {
		for _, e := range paths.covered(pattern) {
			ties = append(ties, Tie{Element: e, By: ByFrontMatter, Evidence: pattern})
		}
	}
	return ties
}

func textTies(d *Decision, paths *pathIndex, names *nameIndex) []Tie {
	var byPath []Tie
	byName := names.find(d.Title, true)
	for _, l := range d.prose() {
		for _, t := range terms(l.text, path.Dir(d.Path)) {
			if e := paths.named(t); e != nil && !isReading(t.text) {
				byPath = append(byPath, Tie{Element: e, By: ByPath, Evidence: t.text})
			}
		}
		if l.heading != 1 {
			byName = append(byName, names.find(l.text, false)...)
		}
	}
	return append(byPath, byName...)
}

// isReading reports whether a path is a page or a picture, which says nothing of the element that the docs belong to.
func isReading(file string) bool {
	return isDocument(file) || slices.Contains([]string{".png", ".svg", ".jpg", ".jpeg", ".gif", ".pdf"}, strings.ToLower(path.Ext(file)))
}

// OfDecision returns the ties of a decision, the surest first.
func (t *Ties) OfDecision(d *Decision) []Tie { return t.byDecision[d.Path+"#"+d.ID] }

// OfElement returns one tie for each decision that is about e or an element
// around it: the nearest element first, and for each the surest first.
func (t *Ties) OfElement(e *model.Element) []Tie {
	var ties []Tie
	seen := map[*Decision]bool{}
	for ; e != nil; e = e.Parent {
		for _, tie := range t.byElement[e] {
			if !seen[tie.Decision] {
				seen[tie.Decision] = true
				ties = append(ties, tie)
			}
		}
	}
	return ties
}
