// Package rule holds what a team demands of its code, as read from rules.yaml.
//
// A rule is a value. It judges what it is shown and reports breaches; it never
// prints or searches. Package conformance shows it the code. A kind of rule is
// one file here, and one line in [kinds].
package rule

import (
	"slices"

	"abumi/internal/base/diag"
	"abumi/internal/base/text"
	"abumi/internal/core/graph"
	"abumi/internal/core/model"
	"abumi/internal/core/scan"
)

// Rule is one entry of rules.yaml. It does not change once it is loaded.
type Rule struct {
	Name        string
	Kind        string // the key that holds its demand: "forbid", "layers", …
	Severity    Severity
	First       bool   // it goes before the others in briefings and plans
	Description string // the team's own words; may be empty
	ADR         string // the decision behind it, as written; may be empty
	Fix         string // the team's own remedy; may be empty
	At          diag.Place

	// Check is the demand itself. It is one or more of the interfaces that extend [Check].
	Check Check
	// Transitive says that a chain of imports breaks the rule as one import does. Check is then a [ChainCheck].
	Transitive bool
	// Selectors is every selector that the rule was written with.
	Selectors []*Selector

	ignored    []omission
	exceptions []exception
}

// exception takes the imports from one selection into another out of a rule's sight.
type exception struct{ from, to *Selection }

// omission is a sort of code that a rule can leave out.
type omission string

const (
	tests          omission = "tests"
	generated      omission = "generated"
	typeImports    omission = "type-imports"
	dynamicImports omission = "dynamic-imports"
)

// Choices lists what can be left out.
func (omission) Choices() []string {
	return []string{string(tests), string(generated), string(typeImports), string(dynamicImports)}
}

// Statement says on one line what the rule demands.
func (r *Rule) Statement() string {
	s := r.Check.Statement()
	if r.Transitive {
		s += ", directly or through other files"
	}
	if len(r.ignored) > 0 {
		s += " (leaving out " + list(texts(r.ignored), "and") + ")"
	}
	return text.Line(s)
}

// Binds reports whether the rule limits what may be written in the element, or in a part of it.
func (r *Rule) Binds(e *model.Element) bool {
	if c, ok := r.Check.(interface{ binds(*model.Element) bool }); ok {
		return c.binds(e)
	}
	return r.Check.Scope().Overlaps(e)
}

// Sees reports whether the rule looks at the file, if that is in its scope. file is nil if it is not source code.
func (r *Rule) Sees(n *Node, file *graph.File) bool {
	if file != nil && (file.Test && r.ignores(tests) || file.Generated && r.ignores(generated)) {
		return false
	}
	return !slices.ContainsFunc(r.exceptions, func(x exception) bool { return x.to == nil && x.from.Has(n) })
}

// SeesImport reports whether the rule counts an import in a file that it sees.
func (r *Rule) SeesImport(from, to *Node, kind scan.Kind) bool {
	if kind == scan.Type && r.ignores(typeImports) || kind == scan.Dynamic && r.ignores(dynamicImports) {
		return false
	}
	return !slices.ContainsFunc(r.exceptions, func(x exception) bool { return x.to != nil && x.to.Has(to) && x.from.Has(from) })
}

// SeesEdge is [Rule.SeesImport] for an import that has been written, and so may stand in code for tests.
func (r *Rule) SeesEdge(from, to *Node, edge *scan.Edge) bool {
	return (!edge.Test || !r.ignores(tests)) && r.SeesImport(from, to, edge.Kind)
}

// SeesLine reports whether the rule counts a line of a file that it sees.
func (r *Rule) SeesLine(f *Source, line int) bool {
	if !r.ignores(tests) {
		return true
	}
	parts := f.Outline().Tests
	i, _ := slices.BinarySearchFunc(parts, line, func(part scan.LineRange, line int) int { return part.Last - line })
	return i == len(parts) || line < parts[i].First
}

func (r *Rule) ignores(o omission) bool { return slices.Contains(r.ignored, o) }

// Set is a project's rules in the order written.
type Set []*Rule

// Named returns the rule with this name, or nil.
func (s Set) Named(name string) *Rule {
	if i := slices.IndexFunc(s, func(r *Rule) bool { return r.Name == name }); i >= 0 {
		return s[i]
	}
	return nil
}

// Names returns the names of the rules.
func (s Set) Names() []string {
	names := make([]string, len(s))
	for i, r := range s {
		names[i] = r.Name
	}
	return names
}

// Binding returns the rules that bind any of the elements: those marked First, and then the gravest first.
func (s Set) Binding(elements ...*model.Element) Set {
	var bound Set
	for _, r := range s {
		if slices.ContainsFunc(elements, r.Binds) {
			bound = append(bound, r)
		}
	}
	slices.SortStableFunc(bound, func(a, b *Rule) int { return b.precedence() - a.precedence() })
	return bound
}

func (r *Rule) precedence() int {
	if r.First {
		return Critical.Rank() + r.Severity.Rank()
	}
	return r.Severity.Rank()
}

// GravestFirst returns a copy of the set in order of severity, and within that as written.
func (s Set) GravestFirst() Set {
	return slices.SortedStableFunc(slices.Values(s), func(a, b *Rule) int { return b.Severity.Rank() - a.Severity.Rank() })
}
