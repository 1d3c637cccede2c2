package rust

import (
	"slices"
	"strings"

	"abumi/internal/core/scan"
	"abumi/internal/core/scan/curly"
	"abumi/internal/core/scan/symbol"
	"abumi/internal/core/tree"
)

type resolver struct {
	project          scan.Project
	manifests, loose scan.Memo[string, *pkg]
}

// Resolve takes the file's references from the project, as it does those of every other module.
func (r *resolver) Resolve(file string, facts *scan.Facts) []scan.Edge {
	if len(facts.Imports) == 0 {
		return nil
	}
	s, edges := &search{resolver: r, known: map[binding]meaning{}}, symbol.NewEdges(file)
	s.collect(r.locate(file), edges)
	return edges.List()
}

func (s *search) collect(m *module, edges *symbol.Edges) {
	statement := map[symbol.Place]bool{} // where the leaves of the current use tree have led
	forTests := m.forTests()
	for _, ref := range m.content().refs {
		edges.Test = forTests || ref.Form&testOnly != 0
		switch ref.Form & formMask {
		case formUse, formCrate:
			if ref.Form&continued == 0 {
				statement = map[symbol.Place]bool{}
			}
			for _, to := range s.places(m, ref) {
				if !statement[to] {
					edges.Import(ref, to)
				}
				statement[to] = to != symbol.Place{}
			}
		case formPath:
			for _, to := range s.places(m, ref) {
				edges.Use(ref, to)
			}
		case formMacro:
			if file := macroFile(m, ref.Spec); file != "" {
				edges.Use(ref, symbol.Place{Target: file})
			}
		case formInclude:
			edges.Import(ref, s.included(m, ref.Spec))
		case formMod: // it says where a module is, not that anything in it is used
			if m.content().missing[ref.Spec] && len(m.content().children[ref.Spec]) == 0 {
				edges.Import(ref, symbol.Place{})
			}
		}
	}
	for _, child := range m.content().order {
		if child.inline() {
			s.collect(child, edges)
		}
	}
}

func (s *search) included(m *module, relative string) symbol.Place {
	if file := scan.Follow(tree.Parent(m.file), relative); s.exists(file) {
		return symbol.Place{Target: file}
	}
	return symbol.Place{}
}

func macroFile(m *module, call string) string {
	for ; m != nil && len(m.content().bindings[strings.TrimSuffix(call, "!")]) == 0; m = m.parent {
		if file := m.macros()[call]; file != "" {
			return file
		}
	}
	return ""
}

func (s *search) places(m *module, ref *scan.Import) []symbol.Place {
	found, rest := s.follow(m, ref)
	switch {
	case found.external != "":
		n := slices.IndexFunc(rest, curly.Capital)
		if n < 0 {
			n = len(rest)
		}
		return []symbol.Place{{External: strings.Join(append([]string{found.external}, rest[:n]...), "::")}}
	case found.missing:
		return []symbol.Place{{}}
	}
	var places []symbol.Place
	for _, to := range found.modules {
		places = append(places, symbol.Place{Target: to.file})
	}
	return slices.Compact(places)
}
