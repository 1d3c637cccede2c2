// Package relation lifts the import graph to the model: which element really
// uses which, and by which imports.
package relation

import (
	"cmp"
	"slices"

	"abumi/internal/core/graph"
	"abumi/internal/core/model"
	"abumi/internal/core/scan"
)

// Relation is one element's use of another that is neither inside it nor around it.
type Relation struct {
	From, To    *model.Element
	Imports     []*scan.Edge // from code that is not a test, in file order
	TestImports []*scan.Edge
	Use         *model.Use // the declaration between exactly these two, if there is one
}

// Holds reports whether the model or code other than tests bears the relation out.
func (r *Relation) Holds() bool { return r.Use != nil || len(r.Imports) > 0 }

// Map is all the relations of a model, declared or found in the code.
type Map struct {
	all      []*Relation
	from, to map[*model.Element][]*Relation
	files    map[*model.Element][]*graph.File
}

// Of relates the elements of m by their uses and by the imports of g.
func Of(m *model.Model, g *graph.Graph) *Map {
	rm := &Map{from: map[*model.Element][]*Relation{}, to: map[*model.Element][]*Relation{}, files: map[*model.Element][]*graph.File{}}
	pairs := map[[2]*model.Element]*Relation{}
	between := func(from, to *model.Element) *Relation {
		r := pairs[[2]*model.Element{from, to}]
		if r == nil {
			r = &Relation{From: from, To: to}
			pairs[[2]*model.Element{from, to}], rm.all = r, append(rm.all, r)
		}
		return r
	}
	for _, e := range m.Elements() {
		for i, use := range e.Uses {
			if !model.Overlap(e.ID, use.To) {
				between(e, m.ByID(use.To)).Use = &e.Uses[i]
			}
		}
	}
	ownerOf := owners(m, len(g.Files))
	for _, file := range g.Files {
		from := ownerOf(file.Path)
		rm.files[from] = append(rm.files[from], file)
		for i := range file.Edges {
			edge := &file.Edges[i]
			switch to := ownerOf(edge.Into()); {
			case from == nil || to == nil || model.Overlap(from.ID, to.ID):
			case file.Test || edge.Test:
				r := between(from, to)
				r.TestImports = append(r.TestImports, edge)
			default:
				r := between(from, to)
				r.Imports = append(r.Imports, edge)
			}
		}
	}
	slices.SortFunc(rm.all, func(a, b *Relation) int {
		return cmp.Or(cmp.Compare(a.From.ID, b.From.ID), cmp.Compare(a.To.ID, b.To.ID))
	})
	for _, r := range rm.all {
		rm.from[r.From], rm.to[r.To] = append(rm.from[r.From], r), append(rm.to[r.To], r)
	}
	return rm
}

// owners is [model.Model.OwnerOf], matching each path once.
func owners(m *model.Model, files int) func(string) *model.Element {
	known := make(map[string]*model.Element, files)
	known[""] = nil
	return func(path string) *model.Element {
		e, ok := known[path]
		if !ok {
			e = m.OwnerOf(path)
			known[path] = e
		}
		return e
	}
}

// All returns every relation, in order of the ids of its ends.
func (m *Map) All() []*Relation { return m.all }

// Files returns the source files that belong to e itself and to nothing inside
// it. For nil, it returns those that belong to no element.
func (m *Map) Files(e *model.Element) []*graph.File { return m.files[e] }

// Leaving returns the relations from e, or from inside it, to what is outside it.
func (m *Map) Leaving(e *model.Element) []*Relation {
	return slices.DeleteFunc(gather(nil, m.from, e), func(r *Relation) bool { return model.Within(r.To.ID, e.ID) })
}

// Entering returns the relations into e, or into what is inside it, from outside it.
func (m *Map) Entering(e *model.Element) []*Relation {
	return slices.DeleteFunc(gather(nil, m.to, e), func(r *Relation) bool { return model.Within(r.From.ID, e.ID) })
}

func gather(all []*Relation, by map[*model.Element][]*Relation, e *model.Element) []*Relation {
	all = append(all, by[e]...)
	for _, child := range e.Children {
		all = gather(all, by, child)
	}
	return all
}
