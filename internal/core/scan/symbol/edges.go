package symbol

import (
	"cmp"
	"path"
	"slices"

	"abumi/internal/core/scan"
)

// Place is where a reference leads. The zero value is a reference that cannot be placed.
type Place struct {
	Target, Anchor, External string
	Name                     string // what is taken from External, so that a rule can name one class of a package
}

// Places returns the files of the symbols.
func Places(symbols []*Symbol) []Place {
	var list []Place
	for _, s := range symbols {
		list = append(list, Place{Target: s.File})
	}
	return slices.Compact(list)
}

// Folder returns the place of a whole package, for an import of it through which nothing is used.
func Folder(member *Symbol) Place {
	return Place{Target: path.Dir(member.File), Anchor: member.File}
}

// Edges gathers the edges of one file. None leads to the file itself.
type Edges struct {
	File string
	Test bool // the edges that are now being added stand in code for tests

	written, implied []scan.Edge
}

// Import adds the edge of a written import.
func (e *Edges) Import(i *scan.Import, to Place) { e.written = e.add(e.written, i, to) }

// Use adds the edge of a name in the code. It is kept only if no import and no earlier use leads to the same place.
// One for tests does not stand in for one in other code.
func (e *Edges) Use(i *scan.Import, to Place) { e.implied = e.add(e.implied, i, to) }

func (e *Edges) add(list []scan.Edge, i *scan.Import, to Place) []scan.Edge {
	if to.Target == e.File {
		return list
	}
	edge := i.Edge(e.File)
	edge.Test = e.Test
	edge.Target, edge.Anchor, edge.External, edge.Unresolved = to.Target, to.Anchor, to.External, to.Target == "" && to.External == ""
	if to.External != "" && to.Name != "" {
		edge.Names = []string{to.Name}
	}
	return append(list, edge)
}

// List returns the edges in source order.
func (e *Edges) List() []scan.Edge {
	list := e.written
	first := make(map[Place]int, len(list)+len(e.implied))
	for i, edge := range slices.Backward(list) {
		to := Place{Target: edge.Target, External: edge.External}
		if later, ok := first[to]; !edge.Test || !ok || list[later].Test {
			first[to] = i
		}
	}
	for _, edge := range e.implied {
		to := Place{Target: edge.Target, External: edge.External}
		if i, ok := first[to]; ok && !edge.Unresolved && (edge.Test || !list[i].Test) {
			list[i].Names = append(list[i].Names, edge.Names...)
			continue
		}
		first[to], list = len(list), append(list, edge)
	}
	slices.SortStableFunc(list, func(a, b scan.Edge) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	return list
}
