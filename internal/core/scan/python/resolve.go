package python

import (
	"path"
	"slices"
	"strings"
	"sync"

	"abumi/internal/core/scan"
	"abumi/internal/core/tree"
)

type resolver struct {
	tree     scan.Project
	folders  scan.Memo[string, *folder]
	projects scan.Memo[string, *project]
	required scan.Memo[string, map[string]bool]
	scopes   scan.Memo[string, *scope]
	places   scan.Memo[lookup, place]
	members  scan.Memo[*project, map[string][]root]
	siblings func() map[string][]root
}

func newResolver(p scan.Project) scan.Resolver {
	r := &resolver{tree: p}
	r.siblings = sync.OnceValue(func() map[string][]root { return r.offers(r.projectsBelow(".", maxProjectDepth)) })
	return r
}

type lookup struct {
	scope *scope
	spec  string
}

// place is where a module's name leads.
type place struct {
	found []module // more than one for a package that is spread over several roots
	ours  bool     // even if nothing was found, the name is not an outside package's
}

func (r *resolver) Resolve(file string, facts *scan.Facts) []scan.Edge {
	within := r.scopeOf(tree.Parent(file))
	edges := make([]scan.Edge, 0, len(facts.Imports)+len(facts.Imports)/8) // a few imports give several
	for i := range facts.Imports {
		imp := &facts.Imports[i]
		var p place
		if strings.HasPrefix(imp.Spec, ".") {
			p = r.relative(file, imp)
		} else {
			p = r.places.Get(lookup{within, imp.Spec}, r.absolute)
		}
		if len(p.found) == 1 && p.found[0] == (module{file: file}) && !strings.Contains(imp.Spec, ".") {
			p = place{} // a jwt.py that imports jwt wraps the outside package
		}
		edges = r.appendEdges(edges, imp.Edge(file), imp.Names, p)
	}
	return edges
}

// appendEdges gives an edge to each of names that is a module, and one to the imported module for all the rest.
func (r *resolver) appendEdges(edges []scan.Edge, e scan.Edge, names []string, p place) []scan.Edge {
	rest := len(names) == 0
	seen := map[string]bool{}
	for _, name := range names {
		file := r.submodule(p, name)
		if rest = rest || file == ""; file == "" || seen[file] {
			continue
		}
		seen[file] = true
		sub := e
		sub.Import, sub.Target = strings.TrimSuffix(e.Import, ".")+"."+name, file
		edges = append(edges, sub)
	}
	if !rest {
		return edges
	}
	switch i := slices.IndexFunc(p.found, func(m module) bool { return m.file != "" }); {
	case i >= 0:
		e.Target = p.found[i].file
	case p.ours:
		e.Unresolved = true
	default:
		e.External, e.Names = e.Import, names
	}
	return append(edges, e)
}

func (r *resolver) submodule(p place, name string) string {
	for _, m := range p.found {
		if file := r.child(m.dir, name).file; file != "" {
			return file
		}
	}
	return ""
}

func (r *resolver) relative(file string, imp *scan.Import) place {
	rest := strings.TrimLeft(imp.Spec, ".")
	dots := len(imp.Spec) - len(rest)
	if imp.Form == fromModule && !strings.HasPrefix(path.Base(file), "__init__.") {
		dots = max(dots-1, 1)
	}
	dir := file
	for range dots {
		if dir == "." {
			return place{ours: true}
		}
		dir = tree.Parent(dir)
	}
	m, _ := r.descend(r.packageAt(dir), rest)
	return place{found: []module{m}, ours: true}
}

// absolute tries the roots from the surest down, until one has the module as a file.
// Only a declared root that is not itself a package can hide the standard library,
// and a guessed one cannot hide a package that a manifest asks for.
func (r *resolver) absolute(l lookup) place {
	var p place
	top, _, _ := strings.Cut(l.spec, ".")
	if isStandard(top) {
		r.search(&p, l.spec, l.scope.declared, func(at root) bool { return !isBuiltIn(top) && r.folderAt(at.dir).init == "" })
		return p
	}
	always := func(root) bool { return true }
	if r.search(&p, l.spec, l.scope.declared, always) ||
		r.search(&p, l.spec, l.scope.guessed, func(root) bool { return !r.requires(l.scope.dir, top) }) {
		return p
	}
	for _, around := range l.scope.projects {
		offered := r.members.Get(around, func(p *project) map[string][]root { return r.offers(p.members) })
		if r.search(&p, l.spec, offered[top], always) {
			return p
		}
	}
	r.search(&p, l.spec, r.siblings()[top], always)
	return p
}

// search adds what the roots that count have of spec to p, and reports whether that ends the search.
func (r *resolver) search(p *place, spec string, roots []root, counts func(root) bool) bool {
	for _, at := range roots {
		m, ours := r.within(at, spec)
		if m == (module{}) && !ours || !counts(at) {
			continue
		}
		p.ours = p.ours || ours
		if m != (module{}) {
			p.found = append(p.found, m)
		}
		if m.file != "" && !r.spreads(m) {
			return true
		}
	}
	return false
}

func (r *resolver) within(at root, spec string) (_ module, ours bool) {
	if at.as == "" {
		return r.descend(module{dir: at.dir}, spec)
	}
	below, ok := strings.CutPrefix(spec+".", at.as+".")
	if !ok {
		return module{}, false
	}
	m, _ := r.descend(r.packageAt(at.dir), strings.TrimSuffix(below, "."))
	return m, true
}

// spreads reports whether m is a namespace package of the older kind, whose __init__.py does nothing but extend its path.
func (r *resolver) spreads(m module) bool {
	if m.dir == "" {
		return false
	}
	facts := r.tree.Facts(m.file)
	return facts != nil && len(facts.Imports) > 0 && !slices.ContainsFunc(facts.Imports, func(imp scan.Import) bool {
		return imp.Spec != "pkgutil" && imp.Spec != "pkg_resources"
	})
}
