package change

import (
	"context"
	"fmt"
	"slices"

	"abumi/internal/core/graph"
	"abumi/internal/core/model"
	"abumi/internal/core/record"
	"abumi/internal/core/relation"
	"abumi/internal/core/rule"
	"abumi/internal/core/scan"
	"abumi/internal/domain/project"
)

// warnings names the uses that the operations declare although a rule of rec, the record after them, forbids them.
func warnings(ctx context.Context, p *project.Project, rec *record.Record, operations []Operation) ([]string, error) {
	if len(rec.Rules) == 0 || !slices.ContainsFunc(operations, func(o Operation) bool { return o.Op == AddUse }) {
		return nil, nil
	}
	g, err := p.Graph(ctx)
	if err != nil {
		return nil, err
	}
	relations := relation.Of(rec.Model, g)
	var found []string
	for _, o := range operations {
		from, to := rec.Model.ByID(o.Element), rec.Model.ByID(o.To)
		if o.Op != AddUse || from == nil || to == nil {
			continue
		}
		imports := importsBetween(relations, g, from, to)
		for _, r := range rec.Rules {
			if slices.ContainsFunc(imports, func(i dependency) bool { return i.breaks(r) }) || closesCycle(r, relations, imports) {
				found = append(found, fmt.Sprintf("The rule %s (%s) forbids %s to use %s. Declaring the use does not allow it: change the code, or the rule.",
					r.Name, r.Severity, from.ID, to.ID))
			}
		}
	}
	return found, nil
}

// dependency is an import as a rule sees it.
type dependency struct {
	from, to *rule.Node
	file     *graph.File
	kind     scan.Kind
}

func (d dependency) seenBy(r *rule.Rule) bool {
	return r.Check.Scope().Has(d.from) && r.Sees(d.from, d.file) && r.SeesImport(d.from, d.to, d.kind)
}

func (d dependency) breaks(r *rule.Rule) bool {
	check, ok := r.Check.(rule.ImportCheck)
	return ok && d.seenBy(r) && check.Targets().Has(d.to) && !check.Allows(d.from, d.to)
}

func importsOf(r *relation.Relation, g *graph.Graph) []dependency {
	imports := make([]dependency, len(r.Imports))
	for i, edge := range r.Imports {
		imports[i] = dependency{&rule.Node{Path: edge.File, Element: r.From}, &rule.Node{Path: edge.Into(), Element: r.To}, g.File(edge.File), edge.Kind}
	}
	return imports
}

// importsBetween returns the imports that a use stands for or, if there are none yet, one that it might.
func importsBetween(relations *relation.Map, g *graph.Graph, from, to *model.Element) []dependency {
	var imports []dependency
	for _, r := range relations.Leaving(from) {
		if model.Within(r.To.ID, to.ID) {
			imports = append(imports, importsOf(r, g)...)
		}
	}
	if len(imports) > 0 {
		return imports
	}
	node := func(e *model.Element) *rule.Node {
		n := &rule.Node{Element: e}
		if files := relations.Files(e); len(files) > 0 {
			n.Path = files[0].Path
		}
		return n
	}
	return []dependency{{from: node(from), to: node(to), kind: scan.Static}}
}

// closesCycle reports whether one of the imports links two parts of an acyclic rule, of which the second leads back to the first.
func closesCycle(r *rule.Rule, relations *relation.Map, imports []dependency) bool {
	check, ok := r.Check.(rule.CycleCheck)
	if !ok || check.AmongFiles() {
		return false
	}
	link := func(d dependency) (a, b string, ok bool) {
		if !d.seenBy(r) {
			return "", "", false
		}
		return check.Parts(d.from, d.to)
	}
	i := slices.IndexFunc(imports, func(d dependency) bool { _, _, ok := link(d); return ok })
	if i < 0 {
		return false
	}
	leads := map[string][]string{}
	for _, other := range relations.All() {
		for _, d := range importsOf(other, &graph.Graph{}) {
			if a, b, ok := link(d); ok {
				leads[a] = append(leads[a], b)
				break
			}
		}
	}
	start, next, _ := link(imports[i])
	for reached := []string{next}; len(reached) > 0; reached = reached[1:] {
		if reached[0] == start {
			return true
		}
		reached = append(reached, leads[reached[0]]...)
		delete(leads, reached[0])
	}
	return false
}
