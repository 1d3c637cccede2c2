package diagram

import (
	"cmp"
	"slices"

	"abumi/internal/base/lists"
)

// line puts the boxes in an order along which most imports run forward: outside
// callers, then the inside, then what it uses outside.
func (v *View) line() {
	rest := slices.SortedFunc(slices.Values(v.Boxes), func(a, b *Box) int { return cmp.Compare(a.ID, b.ID) })
	out, in := map[*Box]int{}, map[*Box]int{}
	tally := func(l *Link, sign int) {
		pull := 1 + l.Imports
		if l.Violations == 0 {
			pull *= 1000 // what breaks a rule should be seen to run backwards
		}
		out[l.from] += sign * pull
		in[l.to] += sign * pull
	}
	for _, l := range v.Links {
		tally(l, 1)
	}
	side := map[*Box]int{}
	for _, b := range rest {
		if b.Outside {
			side[b] = cmp.Or(cmp.Compare(in[b], out[b]), 1)
		}
	}
	var head, tail []*Box
	for len(rest) > 0 {
		// What nothing uses goes first and what uses nothing goes last. In a cycle, what uses most goes first.
		i := slices.IndexFunc(rest, func(b *Box) bool { return out[b] == 0 })
		if i >= 0 {
			tail = slices.Insert(tail, 0, rest[i])
		} else {
			share := func(b *Box) float64 { return float64(out[b]) / float64(out[b]+in[b]) }
			i = slices.Index(rest, slices.MaxFunc(rest, func(a, b *Box) int { return cmp.Compare(share(a), share(b)) }))
			head = append(head, rest[i])
		}
		for _, l := range v.Links {
			if (l.from == rest[i] || l.to == rest[i]) && slices.Contains(rest, l.from) && slices.Contains(rest, l.to) {
				tally(l, -1)
			}
		}
		rest = slices.Delete(rest, i, i+1)
	}
	v.Boxes = slices.Concat(head, tail)
	slices.SortStableFunc(v.Boxes, func(a, b *Box) int { return side[a] - side[b] })
	for i, b := range v.Boxes {
		b.order = i
	}
}

// rank puts each box in a row below those that lead to it, with few abreast, and returns the
// number of rows. No row mixes boxes from inside and outside, so that a frame can part them.
func (v *View) rank() int {
	above, below := map[*Box][]*Box{}, map[*Box][]*Box{}
	for _, l := range v.Links {
		upper, lower := l.ends()
		above[lower], below[upper] = append(above[lower], upper), append(below[upper], lower)
	}
	var abreast []int
	for rest := v.Boxes; len(rest) > 0; {
		n := slices.IndexFunc(rest, func(b *Box) bool { return b.Outside != rest[0].Outside })
		if n < 0 {
			n = len(rest)
		}
		group, top := slices.Clone(rest[:n]), len(abreast)
		// Those with no link fill what room is left.
		slices.SortStableFunc(group, func(a, b *Box) int {
			return lists.TrueFirst(len(above[a])+len(below[a]) > 0, len(above[b])+len(below[b]) > 0)
		})
		for _, b := range group {
			b.rank = top
			for _, upper := range above[b] {
				b.rank = max(b.rank, upper.rank+1)
			}
			for b.rank < len(abreast) && abreast[b.rank] == mostAbreast {
				b.rank++
			}
			if b.rank == len(abreast) {
				abreast = append(abreast, 0)
			}
			abreast[b.rank]++
		}
		sink(group, abreast, above, below)
		rest = rest[n:]
	}
	return len(abreast)
}

// sink moves a box down towards those that it leads to, where that shortens its links and there is room.
func sink(group []*Box, abreast []int, above, below map[*Box][]*Box) {
	for _, b := range slices.Backward(group) {
		if len(below[b]) <= len(above[b]) {
			continue
		}
		to := len(abreast) - 1
		for _, lower := range below[b] {
			if slices.Contains(group, lower) {
				to = min(to, lower.rank-1)
			}
		}
		for to > b.rank && abreast[to] == mostAbreast {
			to--
		}
		if to > b.rank && abreast[b.rank] > 1 {
			abreast[b.rank]--
			b.rank = to
			abreast[to]++
		}
	}
}
