package conformance

import (
	"iter"
	"math/bits"
	"slices"

	"abumi/internal/base/glob"
	"abumi/internal/core/model"
	"abumi/internal/core/rule"
)

// ruleSet is a set of rules by their position in the record. Sets are shared: with and union copy.
type ruleSet []uint64

func (s ruleSet) has(i int) bool { return i/64 < len(s) && s[i/64]&(1<<(i%64)) != 0 }

func (s ruleSet) with(i int) ruleSet {
	if s.has(i) {
		return s
	}
	grown := make(ruleSet, max(len(s), i/64+1))
	copy(grown, s)
	grown[i/64] |= 1 << (i % 64)
	return grown
}

func (s ruleSet) union(other ruleSet) ruleSet {
	if len(s) < len(other) {
		s, other = other, s
	}
	if len(other) > 0 {
		s = slices.Clone(s)
	}
	for i, word := range other {
		s[i] |= word
	}
	return s
}

func (s ruleSet) all() iter.Seq[int] { return common(s, s) }

// common yields the rules that are in both sets.
func common(a, b ruleSet) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range min(len(a), len(b)) {
			for word := a[i] & b[i]; word != 0; word &= word - 1 {
				if !yield(64*i + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// index finds the rules whose selections may have a node, without trying each.
// An import is then judged only by the rules that both of its ends lead to.
type index struct {
	everywhere ruleSet
	own        map[*model.Element]ruleSet
	inherited  map[*model.Element]ruleSet
	paths      glob.Set[int]
	packages   []packageSelector
}

type packageSelector struct {
	*rule.Selector
	rule int
}

func newIndex() *index {
	return &index{own: map[*model.Element]ruleSet{}, inherited: map[*model.Element]ruleSet{}}
}

func (x *index) add(i int, s *rule.Selection) {
	if s == nil {
		x.everywhere = x.everywhere.with(i)
		return
	}
	for _, selector := range s.Selectors() {
		switch {
		case selector.Path != nil:
			x.paths.Add(*selector.Path, i)
		case selector.Package != "":
			x.packages = append(x.packages, packageSelector{selector, i})
		}
		for _, e := range selector.Elements {
			x.own[e] = x.own[e].with(i)
		}
	}
}

// lookup may give too many rules, since it knows nothing of "not:", but never too few.
func (x *index) lookup(n *rule.Node) ruleSet {
	found := x.of(n.Element)
	if n.Package != "" {
		for _, p := range x.packages {
			if p.MatchesPackage(n) {
				found = found.with(p.rule)
			}
		}
	}
	for _, path := range [...]string{n.Path, n.Folder} {
		if path == "" {
			continue
		}
		for _, i := range x.paths.Matches(path) {
			found = found.with(i)
		}
	}
	return found
}

func (x *index) of(e *model.Element) ruleSet {
	if e == nil {
		return x.everywhere
	}
	found, known := x.inherited[e]
	if !known {
		found = x.of(e.Parent).union(x.own[e])
		x.inherited[e] = found
	}
	return found
}
