package csharp

import (
	"slices"
	"strings"
	"sync"

	"abumi/internal/core/scan"
	"abumi/internal/core/scan/symbol"
	"abumi/internal/core/tree"
)

// unit is the names that one file can see.
type unit struct {
	*resolver
	file    string
	facts   *scan.Facts
	project *project

	opened    map[string][]string   // by scope: the project's namespaces and types whose members a using brings
	aliases   map[[2]string]meaning // by scope and name
	roots     map[string]bool       // the first segments of outside namespaces
	used      map[string]bool       // the namespaces through which a name has been found
	ancestors func() []*symbol.Symbol
	mentioned func() map[string]bool
}

// meaning is how far a dotted name leads: to a namespace, or to the parts of a type.
type meaning struct {
	namespace string
	types     []*symbol.Symbol
	rest      string // the segments that are left
	through   string // the namespace in which its first segment was found
}

func (r *resolver) unit(file string, facts *scan.Facts) *unit {
	u := &unit{
		resolver: r, file: file, facts: facts, project: r.projectIn(tree.Parent(file)),
		opened: map[string][]string{}, aliases: map[[2]string]meaning{},
		roots: map[string]bool{"System": true, "Microsoft": true}, used: map[string]bool{},
	}
	u.mentioned = sync.OnceValue(u.mentions)
	u.ancestors = sync.OnceValue(func() []*symbol.Symbol {
		return u.hierarchy.Ancestors(symbol.Decode(file, facts.Defines), u.supertypes)
	})
	for _, first := range u.project.roots {
		u.roots[first] = true
	}
	for _, using := range slices.Concat(u.project.usings, r.globals()[u.project.dir]) {
		u.open("", &using)
	}
	for scope, ref := range scoped(facts) {
		if ref.Form < formType {
			u.open(scope, ref)
		}
	}
	return u
}

func (u *unit) open(scope string, using *scan.Import) {
	m := u.target(scope, using.Spec)
	if m.namespace == "" && len(m.types) == 0 {
		u.roots[root(using.Spec)] = true
	}
	switch {
	case len(using.Names) > 0:
		m.through = m.namespace
		u.aliases[[2]string{scope, using.Names[0]}] = m
	case m.rest != "":
	case len(m.types) > 0:
		u.opened[scope] = append(u.opened[scope], m.types[0].FullName())
	default:
		u.opened[scope] = append(u.opened[scope], m.namespace)
	}
}

// target returns what a directive names. Other usings play no part in that.
func (u *unit) target(scope, spec string) meaning {
	for ; scope != ""; scope, _ = symbol.Split(scope) {
		if m := u.descend(meaning{namespace: scope, rest: spec}); m.rest == "" {
			return m
		}
	}
	return u.descend(meaning{rest: spec})
}

// lookup returns what a name in the code means: what is inherited, and then
// from the innermost scope outwards its members, its aliases and its usings.
func (u *unit) lookup(scope, spec string, ancestors func() []*symbol.Symbol) meaning {
	head, rest, _ := strings.Cut(spec, ".")
	if ancestors != nil && u.index().HasNested(head) {
		for _, base := range ancestors() {
			if types := u.types(base.FullName(), head); len(types) > 0 {
				return u.descend(meaning{types: types, rest: rest})
			}
		}
	}
	for ; ; scope, _ = symbol.Split(scope) {
		if m := u.descend(meaning{namespace: scope, rest: spec}); len(m.types) > 0 || m.rest != spec && u.seesNamespace(symbol.Qualify(scope, head)) {
			m.through = scope
			return m
		}
		if m, ok := u.aliases[[2]string{scope, head}]; ok {
			if m.rest != "" {
				return meaning{}
			}
			m.rest = rest
			return u.descend(m)
		}
		for _, opened := range u.opened[scope] {
			if types := u.types(opened, head); len(types) > 0 {
				return u.descend(meaning{types: types, rest: rest, through: opened})
			}
		}
		if scope == "" {
			return meaning{}
		}
	}
}

// seesNamespace is false for a namespace all of whose own types lie in projects out of sight.
func (u *unit) seesNamespace(name string) bool {
	members := u.index().Package(name)
	return len(members) == 0 || slices.ContainsFunc(members, u.visible)
}

// descend follows the segments that are left for as long as they name namespaces and types.
func (u *unit) descend(m meaning) meaning {
	for m.rest != "" {
		name, rest, _ := strings.Cut(m.rest, ".")
		scope := m.namespace
		if len(m.types) > 0 {
			scope = m.types[0].FullName()
		}
		if types := u.types(scope, name); len(types) > 0 {
			m.types, m.rest = types, rest
		} else if inner := symbol.Qualify(scope, name); len(m.types) == 0 && u.index().HasPrefix(inner) {
			m.namespace, m.rest = inner, rest
		} else {
			break
		}
	}
	return m
}

func (u *unit) visible(s *symbol.Symbol) bool { return u.sees(u.project, s.File) }

// types returns the parts of the visible type, from the nearest project that has one of the name.
func (u *unit) types(scope, name string) []*symbol.Symbol {
	found := u.index().Lookup(scope, name, func(s *symbol.Symbol) bool { return s.IsType() && u.visible(s) })
	if len(found) < 2 {
		return found
	}
	in := func(p *project) func(*symbol.Symbol) bool {
		return func(s *symbol.Symbol) bool { return u.projectIn(tree.Parent(s.File)).dir == p.dir }
	}
	found = symbol.Prefer(symbol.Prefer(found, func(s *symbol.Symbol) bool { return s.File == u.file }), in(u.project))
	return symbol.Filter(found, in(u.projectIn(tree.Parent(symbol.Nearest(u.file, found)[0].File))))
}

// declaring returns the parts of a type that "Type.member" reaches. None means that the name was a property's after all.
func (u *unit) declaring(parts []*symbol.Symbol, member string) []*symbol.Symbol {
	offers := func(s *symbol.Symbol) bool {
		return s.HasStatic(member) || u.index().HasNested(member) && len(u.types(s.FullName(), member)) > 0
	}
	if found := symbol.Filter(parts, offers); len(found) > 0 || !slices.ContainsFunc(u.hierarchy.Ancestors(parts, u.supertypes), offers) {
		return found
	}
	return parts
}

// extensions returns the extension methods that a call of name is taken to mean.
func (u *unit) extensions(scope, name string) []*symbol.Symbol {
	var found []*symbol.Symbol
	for ; ; scope, _ = symbol.Split(scope) {
		for _, namespace := range append([]string{scope}, u.opened[scope]...) {
			found = append(found, u.index().Lookup(namespace, name, func(s *symbol.Symbol) bool { return s.Kind == symbol.Extension && u.visible(s) })...)
		}
		if scope == "" {
			break
		}
	}
	found = u.index().Applicable(found, func(name string) bool { return u.mentioned()[name] })
	for _, s := range found {
		u.used[s.Scope] = true
	}
	return found
}

// supertypes returns the project's types that s derives from.
func (u *unit) supertypes(s *symbol.Symbol) []*symbol.Symbol {
	if s.File != u.file {
		u = u.unit(s.File, u.tree.Facts(s.File))
	}
	var types []*symbol.Symbol
	for _, base := range s.Bases {
		types = append(types, u.lookup(s.Scope, base, nil).types...)
	}
	return types
}

// mentions returns the simple names of the types that the file names or declares.
func (u *unit) mentions() map[string]bool {
	names := map[string]bool{}
	for _, ref := range scoped(u.facts) {
		if _, name := symbol.Split(ref.Spec); ref.Form == formType {
			names[bare(name)] = true
		} else if ref.Form == formAccess {
			names[bare(root(ref.Spec))] = true
		}
	}
	for _, s := range symbol.Decode(u.file, u.facts.Defines) {
		names[bare(s.Name)] = true
	}
	return names
}
