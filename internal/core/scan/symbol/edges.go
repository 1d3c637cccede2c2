package symbol

import (
	"cmp"
	"path"
	"slices"
	"sync"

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
	Test bool // the edges that are now being added stand in code for tests

	file             string
	written, implied []scan.Edge
	first            map[[2]string]int // by target and outside package, the edge that stands for later uses
}

// spare holds the Edges that have been listed. Most references repeat a place, so gathering takes far more room than the result.
var spare sync.Pool

// NewEdges starts on a file.
func NewEdges(file string) *Edges {
	e, ok := spare.Get().(*Edges)
	if !ok {
		e = &Edges{first: map[[2]string]int{}}
	}
	clear(e.first)
	*e = Edges{file: file, written: e.written[:0], implied: e.implied[:0], first: e.first}
	return e
}

// Import adds the edge of a written import.
func (e *Edges) Import(i *scan.Import, to Place) { e.written = e.add(e.written, i, to) }

// Use adds the edge of a name in the code. It is kept only if no import and no earlier use leads to the same place.
// One for tests does not stand in for one in other code.
func (e *Edges) Use(i *scan.Import, to Place) { e.implied = e.add(e.implied, i, to) }

func (e *Edges) add(list []scan.Edge, i *scan.Import, to Place) []scan.Edge {
	if to.Target == e.file {
		return list
	}
	edge := i.Edge(e.file)
	edge.Test = e.Test
	edge.Target, edge.Anchor, edge.External, edge.Unresolved = to.Target, to.Anchor, to.External, to.Target == "" && to.External == ""
	if to.External != "" && to.Name != "" {
		edge.Names = []string{to.Name}
	}
	return append(list, edge)
}

// List returns the edges in source order. e must not be used again.
func (e *Edges) List() []scan.Edge {
	defer spare.Put(e)
	for i := range e.written {
		if e.standIn(&e.written[i]) == nil {
			e.first[[2]string{e.written[i].Target, e.written[i].External}] = i
		}
	}
	for i := range e.implied {
		edge := &e.implied[i]
		if earlier := e.standIn(edge); earlier != nil && !edge.Unresolved {
			earlier.Names = append(earlier.Names, edge.Names...)
			continue
		}
		e.first[[2]string{edge.Target, edge.External}], e.written = len(e.written), append(e.written, *edge)
	}
	slices.SortStableFunc(e.written, func(a, b scan.Edge) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	return append([]scan.Edge(nil), e.written...)
}

// standIn returns the edge that already says what this one would, or nil.
func (e *Edges) standIn(edge *scan.Edge) *scan.Edge {
	if i, ok := e.first[[2]string{edge.Target, edge.External}]; ok && (edge.Test || !e.written[i].Test) {
		return &e.written[i]
	}
	return nil
}
