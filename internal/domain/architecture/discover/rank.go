package discover

import (
	"cmp"
	"slices"

	"abumi/internal/base/lists"
	"abumi/internal/core/model"
	"abumi/internal/core/relation"
)

// ranking is how the children of one element depend on each other, outside tests.
type ranking struct {
	parts   []*model.Element // those that use or are used by another, the busiest first
	reaches map[*model.Element]targets
	imports map[[2]*model.Element]int // from, to
	cyclic  bool
}

func rank(scope *model.Element, relations *relation.Map) ranking {
	direct, traffic := map[*model.Element][]*model.Element{}, map[*model.Element]int{}
	imports := map[[2]*model.Element]int{}
	for _, from := range scope.Children {
		for _, r := range relations.Leaving(from) {
			to := r.To
			for to != nil && to.Parent != scope {
				to = to.Parent
			}
			if to != nil && len(r.Imports) > 0 {
				direct[from] = lists.AppendNew(direct[from], to)
				imports[[2]*model.Element{from, to}] += len(r.Imports)
				traffic[from] += len(r.Imports)
				traffic[to] += len(r.Imports)
			}
		}
	}
	r := ranking{reaches: map[*model.Element]targets{}, imports: imports}
	for _, part := range scope.Children {
		reached := targets{}
		for queue := slices.Clone(direct[part]); len(queue) > 0; queue = queue[1:] {
			if !reached[queue[0]] {
				reached[queue[0]], queue = true, append(queue, direct[queue[0]]...)
			}
		}
		r.reaches[part], r.cyclic = reached, r.cyclic || reached[part]
		if traffic[part] > 0 && !isBesideProduct(part) {
			r.parts = append(r.parts, part)
		}
	}
	slices.SortStableFunc(r.parts, func(a, b *model.Element) int { return cmp.Compare(traffic[b], traffic[a]) })
	return r
}

func isBesideProduct(e *model.Element) bool {
	return len(e.Tags) > 0 && e.Tags[0] != tagApp && e.Tags[0] != tagLibrary
}

// layers orders the busiest parts from the top down. Each is as low as it can be, and those in a cycle share a layer.
func (r ranking) layers() [][]*model.Element {
	const most = 12
	rest := slices.Clone(lists.First(r.parts, most))
	slices.SortFunc(rest, byID)
	var layers [][]*model.Element
	for len(rest) > 0 {
		lowest := slices.DeleteFunc(slices.Clone(rest), func(e *model.Element) bool {
			return slices.ContainsFunc(rest, func(other *model.Element) bool { return r.reaches[e][other] && !r.reaches[other][e] })
		})
		rest = slices.DeleteFunc(rest, func(e *model.Element) bool { return slices.Contains(lowest, e) })
		layers = slices.Insert(layers, 0, lowest)
	}
	return layers
}

// top is a part with those that it imports and that do not import it.
type top struct {
	part    *model.Element
	below   []*model.Element
	imports int // of those below
}

// tops returns the parts that import others one way, those with the most such imports first.
func (r ranking) tops() []top {
	const mostBelow = 12
	var tops []top
	for _, part := range r.parts {
		t := top{part: part}
		for _, other := range r.parts {
			if n := r.imports[[2]*model.Element{part, other}]; n > 0 && r.imports[[2]*model.Element{other, part}] == 0 && len(t.below) < mostBelow {
				t.below, t.imports = append(t.below, other), t.imports+n
			}
		}
		if slices.SortFunc(t.below, byID); t.imports > 0 {
			tops = append(tops, t)
		}
	}
	slices.SortStableFunc(tops, func(a, b top) int { return cmp.Compare(b.imports, a.imports) })
	return tops
}
