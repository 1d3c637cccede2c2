package diagram

import (
	"cmp"
	"math"
	"slices"

	"abumi/internal/base/diag"
	"abumi/internal/core/model"
	"abumi/internal/core/relation"
)

// standIn returns the element whose box holds e in the view into focus.
func standIn(e, focus *model.Element) *model.Element {
	for e != focus && e.Parent != nil && (focus == nil || !model.Within(focus.ID, e.Parent.ID)) {
		e = e.Parent
	}
	return e
}

func inside(e, focus *model.Element) bool { return focus == nil || model.Within(e.ID, focus.ID) }

// lift returns the boxes that a relation joins in the view into focus, and whether it belongs there.
func lift(r *relation.Relation, focus *model.Element) (from, to *model.Element, shown bool) {
	from, to = standIn(r.From, focus), standIn(r.To, focus)
	// A use that is declared of the whole, and by none of its parts, belongs to the view above.
	ofTheWhole := (from == focus || to == focus) && len(focus.Children) > 0 && len(r.Imports) == 0
	return from, to, r.Holds() && from != to && !ofTheWhole && (inside(from, focus) || inside(to, focus))
}

type gathering struct {
	*subject
	view  *View
	boxes map[*model.Element]*Box
	links map[[2]*model.Element]*Link
}

// gather returns all the boxes and links of the view into focus.
func (s *subject) gather(focus *model.Element) *View {
	g := gathering{s, &View{Inside: Top, focus: focus}, map[*model.Element]*Box{}, map[[2]*model.Element]*Link{}}
	level := s.record.Model.Roots()
	if focus != nil {
		g.view.Inside, level = focus.ID, focus.Children
		if len(level) == 0 || len(s.relations.Files(focus)) > 0 {
			g.box(focus)
		}
	}
	for e := focus; e != nil; e = e.Parent {
		g.view.Path = slices.Insert(g.view.Path, 0, Crumb{e.ID, e.Title()})
	}
	for _, e := range level {
		g.box(e)
	}
	for _, r := range s.relations.All() {
		if from, to, shown := lift(r, focus); shown {
			g.link(r, from, to)
		}
	}
	g.count()
	return g.view
}

func (g gathering) box(e *model.Element) *Box {
	if g.boxes[e] == nil {
		b := &Box{ID: e.ID, Title: e.Title(), Outside: !inside(e, g.view.focus), Owners: g.owners.OfElement(e), element: e}
		if e != g.view.focus {
			b.Children = len(e.Children)
		}
		g.boxes[e], g.view.Boxes = b, append(g.view.Boxes, b)
	}
	return g.boxes[e]
}

func (g gathering) link(r *relation.Relation, from, to *model.Element) {
	l := g.links[[2]*model.Element{from, to}]
	if l == nil {
		l = &Link{From: from.ID, To: to.ID, from: g.box(from), to: g.box(to)}
		g.links[[2]*model.Element{from, to}], g.view.Links = l, append(g.view.Links, l)
	}
	l.Imports += len(r.Imports)
	for _, edge := range r.Imports {
		l.Violations += min(1, len(g.broken[diag.Place{File: edge.File, Line: edge.Line}]))
	}
	if r.Use != nil {
		l.declared = true
		if said := cmp.Or(r.Use.Description, r.Use.Technology); said != "" && (l.Description == "" || r.From == from && r.To == to) {
			l.Description = said
		}
	}
}

// count gives each box its files, findings and drift.
func (g gathering) count() {
	m := g.record.Model
	holder := func(e *model.Element) *Box {
		if e == nil || g.boxes[standIn(e, g.view.focus)] == nil {
			return &Box{}
		}
		return g.boxes[standIn(e, g.view.focus)]
	}
	for _, e := range m.Elements() {
		holder(e).Files += len(g.relations.Files(e))
	}
	for _, f := range g.findings {
		holder(m.OwnerOf(f.File)).Violations++
	}
	for _, f := range g.drift {
		from, to := holder(m.ByID(f.Element)), holder(m.ByID(f.To))
		from.Drift++
		if l := g.links[[2]*model.Element{from.element, to.element}]; l != nil {
			l.Drift++
		}
	}
	for _, l := range g.view.Links {
		l.from.weight += l.weight()
		l.to.weight += l.weight()
	}
}

func (l *Link) weight() float64 { return math.Log2(2 + float64(l.Imports)) }
