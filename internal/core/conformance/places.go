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

// outside returns the place of the package that an edge leads to or, given a name, of that name in it.
func (e *engine) outside(f *graph.File, edge *scan.Edge, name string) *place {
	key := [3]string{f.Language.Name, edge.External, name}
	p := e.packages[key]
	if p == nil {
		p = e.newPlace(rule.Node{Package: strings.TrimSuffix(edge.External+"."+name, "."), Language: f.Language.Name})
		e.packages[key] = p
	}
	return p
}

// imports yields each import of the file with the place that it leads to. One that takes
// names from an outside package leads to each, since "from django import db" enters django.db.
func (e *engine) imports(f *graph.File) iter.Seq2[*scan.Edge, *place] {
	return func(yield func(*scan.Edge, *place) bool) {
		for i := range f.Edges {
			edge := &f.Edges[i]
			if edge.External == "" || len(edge.Names) == 0 {
				if to := e.into(f, edge); to != nil && !yield(edge, to) {
					return
				}
				continue
			}
			for _, name := range edge.Names {
				if !yield(edge, e.outside(f, edge, name)) {
					return
				}
			}
		}
	}
}

func (e *engine) newPlace(n rule.Node) *place {
	p := &place{Node: n}
	p.scope, p.target = e.scopes.lookup(&p.Node), e.targets.lookup(&p.Node)
	return p
}
