package conformance

import (
	"iter"
	"strings"

	"abumi/internal/core/graph"
	"abumi/internal/core/rule"
	"abumi/internal/core/scan"
)

// place is a node with the rules that may apply to it.
type place struct {
	rule.Node
	scope, target ruleSet
}

// at returns the place of a file.
func (e *engine) at(path string) *place {
	p := e.places[path]
	if p == nil {
		p = e.newPlace(rule.Node{Path: path, Element: e.record.Model.OwnerOf(path)})
		e.places[path] = p
	}
	return p
}

// into returns the place that an import of the file leads to, or nil if that is unknown.
func (e *engine) into(f *graph.File, edge *scan.Edge) *place {
	switch {
	case edge.External != "":
		return e.outside(f, edge, "")
	case edge.Anchor != "":
		p := e.folders[edge.Anchor]
		if p == nil {
			p = e.newPlace(rule.Node{Path: edge.Anchor, Folder: edge.Target, Element: e.at(edge.Anchor).Element})
			e.folders[edge.Anchor] = p
		}
		return p
	case edge.Target != "":
		return e.at(edge.Target)
	}
	return nil
}

// placed returns what [engine.into] gives for each import of the file, worked out once.
func (e *engine) placed(f *graph.File) []*place {
	places := e.ends[f]
	if places == nil {
		places = make([]*place, len(f.Edges))
		for i := range f.Edges {
			places[i] = e.into(f, &f.Edges[i])
		}
		e.ends[f] = places
	}
	return places
}

// outside returns the place of the package that an edge leads to or, given a name, of that name in it.
func (e *engine) outside(f *graph.File, edge *scan.Edge, name string) *place {
	key := [3]string{f.Language.Name, edge.External, name}
	p := e.packages[key]
	if p == nil {
		p = e.newPlace(rule.Node{Package: strings.TrimSuffix(edge.External+"."+name, "."), Language: f.Language})
		e.packages[key] = p
	}
	return p
}

// imports yields each import of the file with the place that it leads to. One that takes
// names from an outside package leads to each, since "from django import db" enters django.db.
func (e *engine) imports(f *graph.File) iter.Seq2[*scan.Edge, *place] {
	return func(yield func(*scan.Edge, *place) bool) {
		for i, to := range e.placed(f) {
			edge := &f.Edges[i]
			if len(e.names(edge)) == 0 {
				if to != nil && !yield(edge, to) {
					return
				}
				continue
			}
			for _, name := range e.names(edge) {
				if !yield(edge, e.outside(f, edge, name)) {
					return
				}
			}
		}
	}
}

// names returns what an import takes from an outside package, if any selector could tell one name from another.
func (e *engine) names(edge *scan.Edge) []string {
	if e.dotted && edge.External != "" {
		return edge.Names
	}
	return nil
}

func (e *engine) newPlace(n rule.Node) *place {
	p := &place{Node: n}
	p.scope, p.target = e.scopes.lookup(&p.Node), e.targets.lookup(&p.Node)
	return p
}
