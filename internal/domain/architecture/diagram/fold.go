package diagram

import (
	"cmp"
	"slices"

	"abumi/internal/base/fault"
	"abumi/internal/base/lists"
	"abumi/internal/base/text"
)

// What fits on a screen and can still be read.
const (
	mostBoxes   = 20
	mostOutside = 5
	mostAbreast = 5
	mostRanks   = 6
	// A view with more links for each box than this is thinned.
	linksPerBox = 1.5
)

// narrow keeps one box and its neighbours.
func (v *View) narrow(id string) error {
	if id == "" {
		return nil
	}
	if !slices.ContainsFunc(v.Boxes, func(b *Box) bool { return b.ID == id }) {
		return fault.NotFound.Errorf("this view has no box %s: leave around out", text.Quote(id))
	}
	v.around = id
	v.Links = slices.DeleteFunc(v.Links, func(l *Link) bool { return l.From != id && l.To != id })
	near := map[string]bool{id: true}
	for _, l := range v.Links {
		near[l.From], near[l.To] = true, true
	}
	v.keep(near)
	return nil
}

// fold keeps one page of the boxes, those that matter most on the first. If reveal is on a page, it is that one.
func (v *View) fold(page int, reveal string) {
	boxes := slices.SortedFunc(slices.Values(v.Boxes), func(a, b *Box) int {
		return cmp.Or(lists.TrueFirst(a.Change != "", b.Change != ""), lists.TrueFirst(a.Violations > 0, b.Violations > 0), cmp.Compare(b.weight, a.weight), b.Files-a.Files, cmp.Compare(a.ID, b.ID))
	})
	// Around one box, or in an element with no parts, the neighbours are what there is to see.
	centre := v.around
	if centre == "" && v.focus != nil && len(v.focus.Children) == 0 {
		centre = v.focus.ID
	}
	paged := slices.DeleteFunc(slices.Clone(boxes), func(b *Box) bool { return b.ID == centre || b.Outside && centre == "" })
	if i := slices.IndexFunc(paged, func(b *Box) bool { return b.ID == reveal }); i >= 0 {
		page = i / mostBoxes
	}
	v.Pages = max(1, (len(paged)+mostBoxes-1)/mostBoxes)
	v.Page = min(max(page, 0), v.Pages-1)
	kept := map[string]bool{centre: true}
	for _, b := range paged[v.Page*mostBoxes : min(len(paged), (v.Page+1)*mostBoxes)] {
		kept[b.ID] = true
	}
	if centre == "" {
		v.keepOutside(boxes, kept)
	}
	boxCount, linkCount := len(v.Boxes), len(v.Links)
	v.keep(kept)
	v.Folded, v.Undrawn = boxCount-len(v.Boxes), linkCount-len(v.Links)
}

// keep leaves some boxes, and the links between them.
func (v *View) keep(ids map[string]bool) {
	v.Boxes = slices.DeleteFunc(v.Boxes, func(b *Box) bool { return !ids[b.ID] })
	v.Links = slices.DeleteFunc(v.Links, func(l *Link) bool { return !ids[l.From] || !ids[l.To] })
}

// keepOutside adds the first few outside boxes that touch a kept one.
func (v *View) keepOutside(boxes []*Box, kept map[string]bool) {
	touching := map[*Box]bool{}
	for _, l := range v.Links {
		touching[l.from], touching[l.to] = touching[l.from] || kept[l.To], touching[l.to] || kept[l.From]
	}
	boxes = slices.DeleteFunc(boxes, func(b *Box) bool { return !b.Outside || !touching[b] })
	for _, b := range boxes[:min(len(boxes), mostOutside)] {
		kept[b.ID] = true
	}
}

// thin keeps the links that matter most, where all of them would be a tangle: those that
// are changed or break a rule, then each box's heaviest, then the heaviest of those that are at no hub.
func (v *View) thin() {
	budget := max(16, int(linksPerBox*float64(len(v.Boxes))))
	if len(v.Links) <= budget || v.around != "" || v.focus != nil && len(v.focus.Children) == 0 {
		return
	}
	all := slices.SortedStableFunc(slices.Values(v.Links), func(a, b *Link) int {
		return cmp.Or(lists.TrueFirst(a.Change != "", b.Change != ""), lists.TrueFirst(a.Violations > 0, b.Violations > 0), lists.TrueFirst(a.within(), b.within()), b.Imports-a.Imports)
	})
	v.Links = nil
	drawn := map[*Box]int{}
	lonely := func(l *Link) bool { return drawn[l.from] == 0 || drawn[l.to] == 0 }
	quiet := func(l *Link) bool { return max(drawn[l.from], drawn[l.to]) < mostAbreast && v.shallowWith(l) }
	for _, wanted := range []func(*Link) bool{
		func(l *Link) bool { return l.Change != "" || l.Violations > 0 },
		func(l *Link) bool { return lonely(l) && quiet(l) },
		lonely,
		quiet,
	} {
		all = slices.DeleteFunc(all, func(l *Link) bool {
			if len(v.Links) >= budget || !wanted(l) {
				return false
			}
			v.Links, drawn[l.from], drawn[l.to] = append(v.Links, l), drawn[l.from]+1, drawn[l.to]+1
			return true
		})
	}
	v.Undrawn += len(all)
}

func (l *Link) within() bool { return !l.from.Outside && !l.to.Outside }

// shallowWith reports whether the view could take one more link and still have few ranks.
func (v *View) shallowWith(l *Link) bool {
	trial := View{Boxes: v.Boxes, Links: append(slices.Clip(v.Links), l)}
	before := v.rank()
	return trial.rank() <= max(mostRanks, before)
}
