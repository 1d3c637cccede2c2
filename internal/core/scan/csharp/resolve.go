package csharp

import (
	"iter"
	"slices"
	"strings"
	"sync"

	"abumi/internal/core/scan"
	"abumi/internal/core/scan/symbol"
	"abumi/internal/core/tree"
)

type resolver struct {
	tree           scan.Project
	index          func() *symbol.Index
	globals        func() map[string][]scan.Import // the global usings of each project's files, by its folder
	projectsByName func() map[string][]string
	projects       scan.Memo[string, *project]
	hierarchy      symbol.Hierarchy
}

func newResolver(p scan.Project) scan.Resolver {
	r := &resolver{tree: p, index: sync.OnceValue(func() *symbol.Index { return symbol.NewIndex(p, ".cs") })}
	r.globals, r.projectsByName = sync.OnceValue(r.findGlobals), sync.OnceValue(r.findProjects)
	return r
}

func (r *resolver) findGlobals() map[string][]scan.Import {
	globals := map[string][]scan.Import{}
	for _, file := range r.index().Files {
		for _, imp := range r.tree.Facts(file).Imports {
			if imp.Form&global != 0 && imp.Form&^global < formType {
				dir := r.projectIn(tree.Parent(file)).dir
				globals[dir] = append(globals[dir], imp)
			}
		}
	}
	return globals
}

// Resolve places the names in the code first, to learn which usings they come through.
func (r *resolver) Resolve(file string, facts *scan.Facts) []scan.Edge {
	if len(facts.Imports) == 0 {
		return nil
	}
	u, edges := r.unit(file, facts), symbol.NewEdges(file)
	for scope, ref := range scoped(facts) {
		if ref.Form&^global >= formType {
			for _, to := range u.reference(scope, ref) {
				edges.Use(written(ref), to)
			}
		}
	}
	for scope, ref := range scoped(facts) {
		if ref.Form&^global < formType && ref.Spec != "" {
			for _, to := range u.directive(scope, ref) {
				edges.Import(written(ref), to)
			}
		}
	}
	return edges.List()
}

// scoped yields each reference with the scope that it stands in.
func scoped(facts *scan.Facts) iter.Seq2[string, *scan.Import] {
	return func(yield func(string, *scan.Import) bool) {
		scope := ""
		for i := range facts.Imports {
			if ref := &facts.Imports[i]; ref.Form == formScope {
				scope = ref.Spec
			} else if !yield(scope, ref) {
				return
			}
		}
	}
}

// written returns the reference without arities.
func written(ref *scan.Import) *scan.Import {
	if !strings.Contains(ref.Spec, "`") {
		return ref
	}
	segments := strings.Split(ref.Spec, ".")
	for i := range segments {
		segments[i] = bare(segments[i])
	}
	plain := *ref
	plain.Spec = strings.Join(segments, ".")
	return &plain
}

func bare(segment string) string {
	name, _, _ := strings.Cut(segment, "`")
	return name
}

func (u *unit) directive(scope string, imp *scan.Import) []symbol.Place {
	m := u.target(scope, imp.Spec)
	switch form := imp.Form &^ global; {
	case len(m.types) > 0:
		return symbol.Places(m.types)
	case m.rest == "" && u.used[m.namespace]:
		return nil
	case m.rest == "" && len(u.index().Package(m.namespace)) > 0 && !platform(m.namespace):
		// Even one in a project that is not yet referenced: the reference is all that is missing.
		members := symbol.Prefer(u.index().Package(m.namespace), u.visible)
		return []symbol.Place{symbol.Folder(symbol.Nearest(u.file, members)[0])}
	case form == formStatic && strings.Contains(imp.Spec, "."):
		namespace, name := symbol.Split(written(imp).Spec)
		to := u.outside(namespace)
		to.Name = name
		return []symbol.Place{to}
	}
	return []symbol.Place{u.outside(written(imp).Spec)}
}

// outside places a namespace that the project does not declare. Under one of its
// own that is a mistake or generated code rather than a library, and so unresolved.
func (u *unit) outside(namespace string) symbol.Place {
	for scope := namespace; scope != "" && !platform(scope); scope, _ = symbol.Split(scope) {
		if len(u.index().Package(scope)) > 0 && !slices.Contains(u.project.roots, root(scope)) {
			return symbol.Place{}
		}
	}
	return symbol.Place{External: namespace}
}

func (u *unit) reference(scope string, ref *scan.Import) []symbol.Place {
	form := ref.Form &^ global
	if form == formCall {
		return symbol.Places(u.extensions(scope, ref.Spec))
	}
	look := func(spec string) meaning {
		if ref.Form&global != 0 {
			return u.descend(meaning{rest: spec})
		}
		return u.lookup(scope, spec, u.ancestors)
	}
	m := look(ref.Spec)
	if form == formAttribute {
		name := bare(ref.Spec)
		if long := look(name + "Attribute" + ref.Spec[len(name):]); len(long.types) > 0 || len(m.types) == 0 || !isAttribute(m.types[0]) {
			m = long
		}
	}
	if form == formAccess && m.rest != "" {
		m.types = u.declaring(m.types, bare(root(m.rest)))
	}
	switch {
	case len(m.types) > 0:
		u.used[m.through] = true
		return symbol.Places(m.types)
	case !strings.Contains(ref.Spec, ".") || ref.Form&global == 0 && !u.roots[root(ref.Spec)]:
		return nil
	}
	// A name in full from outside. In an expression it ends with a member, after the type.
	namespace, _ := symbol.Split(written(ref).Spec)
	if form == formAccess {
		namespace, _ = symbol.Split(namespace)
	}
	if to := u.outside(namespace); to.External != "" {
		to.Name = written(ref).Spec[len(namespace)+1:]
		return []symbol.Place{to}
	}
	return nil
}

// isAttribute reports whether a type that lacks the suffix may be an attribute all the same.
func isAttribute(s *symbol.Symbol) bool {
	return len(s.Bases) > 0 && strings.HasSuffix(s.Bases[0], "Attribute")
}

func root(name string) string {
	first, _, _ := strings.Cut(name, ".")
	return first
}

// platform reports whether a namespace is the platform's, to which a project adds an extension at most.
func platform(namespace string) bool {
	return root(namespace) == "System" || root(namespace) == "Microsoft"
}
