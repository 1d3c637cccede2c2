package plan

import (
	"slices"

	"abumi/internal/core/model"
	"abumi/internal/core/relation"
)

// dependenciesFirst puts each element after those that it uses, directly or
// through others. Where elements reach each other both ways, the one with
// fewer direct uses among those left comes first, and otherwise they keep their order.
func dependenciesFirst(elements []*model.Element, relations *relation.Map) []*model.Element {
	reaches := map[*model.Element][]*model.Element{}
	for _, e := range elements {
		reaches[e] = reached(e, elements, relations)
	}
	var ordered []*model.Element
	for left := slices.Clone(elements); len(left) > 0; {
		waits := func(e *model.Element) int {
			n := len(used(e, left, relations))
			for _, other := range reaches[e] {
				if slices.Contains(left, other) && !slices.Contains(reaches[other], e) {
					n += len(elements)
				}
			}
			return n
		}
		next := slices.MinFunc(left, func(a, b *model.Element) int { return waits(a) - waits(b) })
		ordered = append(ordered, next)
		left = slices.DeleteFunc(left, func(e *model.Element) bool { return e == next })
	}
	return ordered
}

// used returns those of the candidates that e uses directly.
func used(e *model.Element, candidates []*model.Element, relations *relation.Map) []*model.Element {
	var targets []*model.Element
	for _, r := range relations.Leaving(e) {
		if r.Holds() {
			targets = append(targets, r.To)
		}
	}
	return among(candidates, targets, e)
}

// reached returns those of the candidates that e uses at any distance.
func reached(e *model.Element, candidates []*model.Element, relations *relation.Map) []*model.Element {
	seen := map[*model.Element]bool{e: true}
	found := []*model.Element{e}
	for i := 0; i < len(found); i++ {
		for _, r := range relations.Leaving(found[i]) {
			if r.Holds() && !seen[r.To] {
				seen[r.To], found = true, append(found, r.To)
			}
		}
	}
	return among(candidates, found[1:], e)
}

func among(candidates, targets []*model.Element, except *model.Element) []*model.Element {
	return slices.DeleteFunc(slices.Clone(candidates), func(c *model.Element) bool {
		return c == except || !slices.ContainsFunc(targets, func(t *model.Element) bool { return model.Overlap(t.ID, c.ID) })
	})
}
