package jvm

import (
	"path"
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
	file  string
	facts *scan.Facts
	test  bool
	build func() *build

	wildcards []string        // the packages and types imported on demand
	roots     []string        // the first segments of its imports
	used      map[string]bool // the packages through which a name has been found
	ancestors func() []*symbol.Symbol
	mentioned func() map[string]bool
}

func (r *resolver) unit(file string, facts *scan.Facts) *unit {
	u := &unit{resolver: r, file: file, facts: facts, test: inTestSet(file), used: map[string]bool{}}
	u.build = sync.OnceValue(func() *build { return r.buildOf(tree.Parent(file)) })
	u.mentioned = sync.OnceValue(u.mentions)
	u.ancestors = sync.OnceValue(func() []*symbol.Symbol {
		return u.hierarchy.Ancestors(symbol.Decode(file, facts.Defines), u.supertypes)
	})
	modules := map[string]bool{}
	for _, imp := range facts.Imports {
		switch imp.Form {
		case formWildcard:
			u.wildcards = append(u.wildcards, strings.TrimSuffix(imp.Spec, ".*"))
		case formModule:
			u.importModule(imp.Spec, modules)
		case formSingle:
		default:
			continue
		}
		if root, _, _ := strings.Cut(imp.Spec, "."); len(u.roots) < maxRoots && !slices.Contains(u.roots, root) {
			u.roots = append(u.roots, root)
		}
	}
	u.wildcards = append(u.wildcards, "java.lang")
	if path.Ext(file) != ".java" {
		u.wildcards = append(u.wildcards, "kotlin", "kotlin.annotation", "kotlin.collections", "kotlin.comparisons",
			"kotlin.io", "kotlin.jvm", "kotlin.ranges", "kotlin.sequences", "kotlin.text")
	}
	u.wildcards = slices.DeleteFunc(u.wildcards, func(scope string) bool { return !r.index().HasPrefix(scope) && len(u.path(scope)) == 0 })
	return u
}

// maxRoots is more first segments than the imports of any real file have.
const maxRoots = 32

// simple returns what a name without a qualifier means, by the order of the language:
// what is inherited, then the file's own package, then its wildcards.
func (u *unit) simple(name string, form uint8) []*symbol.Symbol {
	x := u.index()
	if form != formMember && x.HasNested(name) {
		for _, base := range u.ancestors() {
			if found, _ := x.Types(base.FullName(), name); len(found) > 0 {
				return u.chooseType(found)
			}
		}
	}
	scope := u.facts.Package
	found := u.inScope(scope, name, form)
	for i := 0; len(found) == 0 && i < len(u.wildcards); i++ {
		scope = u.wildcards[i]
		found = u.inScope(scope, name, form)
	}
	if len(found) > 0 {
		u.used[scope] = true
	}
	if len(found) > 0 && !found[0].IsType() && form != formMember &&
		slices.ContainsFunc(u.ancestors(), func(base *symbol.Symbol) bool { return base.HasMember(name) }) {
		return nil
	}
	return found
}

func (u *unit) inScope(scope, name string, form uint8) []*symbol.Symbol {
	if types, only := u.index().Types(scope, name); only && form != formMember || path.Ext(u.file) == ".java" {
		return symbol.Filter(u.chooseType(types), u.sees)
	}
	found := u.index().Lookup(scope, name, func(s *symbol.Symbol) bool {
		switch form {
		case formMember:
			return s.Kind == symbol.Extension
		case formCall:
			return s.Kind != symbol.Property
		}
		return s.Kind != symbol.Function || strings.ToLower(name[:1]) != name[:1]
	})
	if direct := symbol.Filter(found, func(s *symbol.Symbol) bool { return s.Kind != symbol.Extension }); len(direct) > 0 {
		found = direct
	} else {
		found = u.index().Applicable(found, func(name string) bool { return u.mentioned()[name] })
	}
	return symbol.Filter(u.choose(found), u.sees)
}

// sees is false for what only tests can name.
func (u *unit) sees(s *symbol.Symbol) bool {
	return u.test || !inTestSet(s.File)
}

// path returns the last symbol on a dotted path that starts with a package.
func (u *unit) path(dotted string) []*symbol.Symbol {
	x, scope := u.index(), ""
	for rest := dotted; rest != ""; {
		var name string
		name, rest, _ = strings.Cut(rest, ".")
		next := strings.TrimSuffix(dotted[:len(dotted)-len(rest)], ".")
		found, only := x.Types(scope, name)
		if !only {
			// A function may share its name with a package; a type may not.
			found = x.Lookup(scope, name, func(s *symbol.Symbol) bool { return s.IsType() || rest == "" || !x.HasPrefix(next) })
		}
		switch {
		case len(found) == 0:
		case only:
			return u.chooseType(found)
		case scope != "" || rest == "" || found[0].IsType():
			return u.choose(symbol.Prefer(found, func(s *symbol.Symbol) bool {
				return s.Kind != symbol.Extension || slices.ContainsFunc(s.Bases, func(name string) bool { return u.mentioned()[name] })
			}))
		}
		if scope = next; !x.HasPrefix(scope) {
			break
		}
	}
	return nil
}

// choose narrows symbols of one name to one type, or to the nearest overloads.
// If the file itself declares one, that is taken to be meant.
func (u *unit) choose(symbols []*symbol.Symbol) []*symbol.Symbol {
	if i, own := symbol.Search(u.file, symbols); own {
		return symbols[i : i+1]
	}
	if types := symbol.Filter(symbols, (*symbol.Symbol).IsType); len(types) > 0 {
		return u.chooseType(types)
	}
	return u.nearest(symbols)
}

// chooseType is [unit.choose] for symbols that are all types.
func (u *unit) chooseType(types []*symbol.Symbol) []*symbol.Symbol {
	if types = u.nearest(types); len(types) < 2 {
		return types
	}
	if i, own := symbol.Search(u.file, types); own {
		return types[i : i+1]
	}
	return types[:1]
}

// supertypes returns the project's types that s extends or implements.
func (u *unit) supertypes(s *symbol.Symbol) []*symbol.Symbol {
	if s.File != u.file {
		u = u.unit(s.File, u.project.Facts(s.File))
	}
	var types []*symbol.Symbol
	for _, base := range s.Bases {
		for _, full := range u.spellings(s.Scope, base) {
			scope, name := symbol.Split(full)
			if found, _ := u.index().Types(scope, name); len(found) > 0 {
				types = append(types, u.chooseType(found)...)
				break
			}
		}
	}
	return types
}

// spellings returns the full names that a type written in scope may have, in the order to try them.
func (u *unit) spellings(scope, written string) []string {
	var names []string
	for ; len(scope) > len(u.facts.Package); scope, _ = symbol.Split(scope) {
		names = append(names, scope+"."+written)
	}
	head, _, _ := strings.Cut(written, ".")
	for i := range u.facts.Imports {
		imp := &u.facts.Imports[i]
		if imp.Form >= formName {
			break
		}
		if imp.Form == formSingle && boundName(imp) == head {
			return append(names, imp.Spec+written[len(head):])
		}
	}
	names = append(names, symbol.Qualify(u.facts.Package, written))
	for _, wildcard := range u.wildcards {
		names = append(names, wildcard+"."+written)
	}
	return append(names, written)
}

// mentions returns the simple names that the file imports, uses or declares.
func (u *unit) mentions() map[string]bool {
	names := map[string]bool{}
	for _, imp := range u.facts.Imports {
		_, name := symbol.Split(imp.Spec)
		names[name] = true
	}
	for _, s := range symbol.Decode(u.file, u.facts.Defines) {
		names[s.Name] = true
	}
	return names
}
