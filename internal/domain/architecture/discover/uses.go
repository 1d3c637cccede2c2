package discover

import (
	"cmp"
	"maps"
	"slices"

	"abumi/internal/core/model"
	"abumi/internal/core/relation"
)

// mostInside is how many parts of one element a list of uses names before it names the element itself.
const mostInside = 3

type targets map[*model.Element]bool

// declareUses gives the elements uses that cover every import outside tests, in as few lines as stay
// informative: what most parts of an element use is said once, of the element.
func declareUses(m *model.Model, relations *relation.Map) {
	used := map[*model.Element]targets{}
	for _, e := range m.Elements() {
		used[e] = targets{}
	}
	for _, r := range relations.All() {
		if len(r.Imports) > 0 {
			used[r.From][r.To] = true
		}
	}
	for _, e := range slices.Backward(m.Elements()) {
		hoist(e, used)
		used[e].widen(e)
	}
	for _, e := range m.Elements() {
		for _, to := range slices.SortedFunc(maps.Keys(used[e]), byID) {
			if !saidAbove(e, to, used) {
				e.Uses = append(e.Uses, model.Use{To: to.ID})
			}
		}
	}
}

func byID(a, b *model.Element) int { return cmp.Compare(a.ID, b.ID) }

// hoist gives e the outside targets that most of its parts have.
func hoist(e *model.Element, used map[*model.Element]targets) {
	users := map[*model.Element]int{}
	for _, child := range e.Children {
		for to := range used[child] {
			users[to]++
		}
	}
	for to, n := range users {
		if n > mostInside && 2*n > len(e.Children) && !model.Within(to.ID, e.ID) {
			used[e][to] = true
		}
	}
}

// widen adds the elements of which many parts are targets, short of those around the user.
func (t targets) widen(user *model.Element) {
	inside := map[*model.Element]int{}
	for to := range t {
		for above := to.Parent; above != nil && !model.Within(user.ID, above.ID); above = above.Parent {
			inside[above]++
		}
	}
	for above, n := range inside {
		if n > mostInside && above.Kind == model.Component || n > mostInside+1 {
			t[above] = true
		}
	}
}

// saidAbove reports whether a wider use, by e or by an element around it, covers e's use of to.
func saidAbove(e, to *model.Element, used map[*model.Element]targets) bool {
	for from := e; from != nil; from = from.Parent {
		for target := to; target != nil; target = target.Parent {
			if used[from][target] && (from != e || target != to) {
				return true
			}
		}
	}
	return false
}
