package jvm

import (
	"slices"
	"strings"
	"sync"

	"abumi/internal/core/scan"
	"abumi/internal/core/scan/curly"
	"abumi/internal/core/scan/symbol"
)

type resolver struct {
	project   scan.Project
	index     func() *symbol.Index
	hierarchy symbol.Hierarchy
	builds    scan.Memo[string, *build]
}

func newResolver(p scan.Project) scan.Resolver {
	return &resolver{project: p, index: sync.OnceValue(func() *symbol.Index { return symbol.NewIndex(p, ".java", ".kt") })}
}

// Resolve places the names in the code first, to learn which wildcards they come through.
func (r *resolver) Resolve(file string, facts *scan.Facts) []scan.Edge {
	if len(facts.Imports) == 0 {
		return nil
	}
	u, edges := r.unit(file, facts), symbol.NewEdges(file)
	for i := range facts.Imports {
		switch ref := &facts.Imports[i]; ref.Form {
		case formName, formCall, formMember:
			for _, s := range u.simple(ref.Spec, ref.Form) {
				edges.Use(ref, symbol.Place{Target: s.File})
			}
		case formPath, formTypePath:
			for _, to := range u.qualified(ref) {
				edges.Use(ref, to)
			}
		}
	}
	for i := range facts.Imports {
		for _, to := range u.imported(&facts.Imports[i]) {
			edges.Import(&facts.Imports[i], to)
		}
	}
	return edges.List()
}

func (u *unit) imported(imp *scan.Import) []symbol.Place {
	switch imp.Form {
	case formSingle:
		if found := u.path(imp.Spec); len(found) > 0 {
			return symbol.Places(found)
		}
		return []symbol.Place{u.outside(imp.Spec)}
	case formWildcard:
		scope := strings.TrimSuffix(imp.Spec, ".*")
		members := u.index().Package(scope)
		if found := u.path(scope); len(found) > 0 && found[0].IsType() {
			return symbol.Places(found)
		}
		switch {
		case len(members) == 0:
			return []symbol.Place{u.outside(imp.Spec)}
		case !u.used[scope]:
			return []symbol.Place{symbol.Folder(u.nearest(members)[0])}
		}
	case formModule, formRequires:
		if m := u.module(imp.Spec); m != nil {
			return []symbol.Place{{Target: m.File}}
		}
		return []symbol.Place{{External: imp.Spec}}
	}
	return nil
}

// qualified places a dotted name in the code, which may as well be a field of a field.
func (u *unit) qualified(ref *scan.Import) []symbol.Place {
	if found := u.path(ref.Spec); len(found) > 0 {
		return symbol.Places(found)
	}
	pkg := packageOf(ref.Spec)
	root, _, long := strings.Cut(pkg, ".")
	_, name := symbol.Split(ref.Spec)
	var sure bool
	switch {
	case ref.Form == formTypePath:
		sure = true
	case !curly.Capital(name):
		sure = long && (root == "kotlin" || root == "kotlinx")
	case knownRoot(root) || slices.Contains(u.roots, root):
		sure = long || name != strings.ToUpper(name) || name == "R"
	default:
		sure = long && name != strings.ToUpper(name)
	}
	if !sure {
		return nil
	}
	return []symbol.Place{u.outside(ref.Spec)}
}

// outside places a path that the project does not declare. Under one of the project's own
// packages that is a mistake or generated code rather than a library, and so unresolved.
func (u *unit) outside(path string) symbol.Place {
	pkg := packageOf(path)
	for scope := pkg; scope != ""; scope, _ = symbol.Split(scope) {
		if len(u.index().Package(scope)) > 0 && !platform(scope) {
			return symbol.Place{}
		}
	}
	return symbol.Place{External: pkg, Name: strings.TrimPrefix(path[len(pkg):], ".")}
}

// packageOf returns the segments of a path before its first type, or before its last name if it has none.
func packageOf(path string) string {
	pkg, _ := symbol.Split(path)
	for i := range len(pkg) {
		if pkg[i] == '.' && curly.Capital(pkg[i+1:]) {
			return pkg[:i]
		}
	}
	return pkg
}

// platform reports whether a package is the platform's, to which a project adds a class at most.
func platform(pkg string) bool {
	switch root, _, _ := strings.Cut(pkg, "."); root {
	case "java", "javax", "jakarta", "kotlin", "android", "androidx":
		return true
	}
	return false
}

func knownRoot(root string) bool {
	switch root {
	case "com", "org", "net", "io", "dev", "edu", "sun", "jdk", "kotlinx", "scala":
		return true
	}
	return platform(root)
}
