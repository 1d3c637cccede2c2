package typescript

import (
	"strings"
	"sync"

	"abumi/internal/core/scan"
	"abumi/internal/core/tree"
)

// resolver reads each settings file when an import first needs it, and keeps it for the run.
type resolver struct {
	files tree.Tree

	packages   scan.Memo[string, *pkg]                     // the nearest to each folder
	nearest    scan.Memo[string, *config]                  // the nearest to each folder
	configs    scan.Memo[string, *config]                  // by file
	workspaces scan.Memo[string, func() map[string]string] // by root, the folder of each name
	ignored    scan.Memo[string, bool]                     // whether git ignores all in a folder
	placed     scan.Memo[request, place]                   // relative imports
	named      scan.Memo[request, place]                   // bare ones
	anywhere   func() map[string]string                    // the folder of every package in the tree, by name
}

// request is an import with all that its place depends on, and as little more as
// can be, so that many imports make one request.
type request struct {
	dir    string // where a relative specifier starts; for a bare one, the importing package
	config *config
	spec   string
	form   uint8
}

// place is where an import leads. The zero value is nowhere.
type place struct{ target, external string }

func newResolver(p scan.Project) scan.Resolver {
	r := &resolver{files: p}
	r.anywhere = sync.OnceValue(r.allPackages)
	return r
}

func (r *resolver) Resolve(file string, facts *scan.Facts) []scan.Edge {
	if len(facts.Imports) == 0 {
		return nil
	}
	dir, config := tree.Parent(file), r.configOf(file)
	edges := make([]scan.Edge, len(facts.Imports))
	for i := range facts.Imports {
		imp := &facts.Imports[i]
		to := r.resolve(request{dir: dir, config: config, spec: withoutLoaders(imp.Spec), form: imp.Form})
		edges[i] = imp.Edge(file)
		edges[i].Target, edges[i].External, edges[i].Unresolved = to.target, to.external, to == place{}
	}
	return edges
}

func (r *resolver) resolve(q request) place {
	if isRelative(q.spec) {
		q.dir, q.spec = climb(q.dir, q.spec)
		return r.placed.Get(q, r.relative)
	}
	q.dir = r.packageOf(q.dir).dir
	return r.named.Get(q, r.bare)
}

func (r *resolver) relative(q request) place {
	p := join(q.dir, q.spec)
	if to := r.at(p, q.config); to != (place{}) {
		return to
	}
	for _, root := range q.config.rootDirs {
		rest, ok := within(root, p)
		if !ok {
			continue
		}
		for _, other := range q.config.rootDirs {
			if to := r.at(join(other, rest), q.config); to != (place{}) {
				return to
			}
		}
	}
	return place{}
}

// bare places a specifier that is not relative: by the compiler's settings first, then as a package.
func (r *resolver) bare(q request) place {
	targets, isAlias := q.config.substitute(q.spec)
	if q.config.baseURL != "" && !strings.HasPrefix(q.spec, "/") {
		targets = append(targets, join(q.config.baseURL, q.spec))
	}
	name, subpath := splitPackage(q.spec)
	isOutsider := hasScheme(q.spec) || isBuiltin(name) || r.declarer(q.dir, name) != nil
	installed := false
	for _, p := range targets {
		to := r.at(p, q.config)
		// firebase.json holds a package's settings, and does not stand in for it.
		if to.target != "" && (!isOutsider || to.target != p+".json") {
			return to
		}
		installed = installed || to.external != ""
	}
	to, isLocal := r.inPackages(q)
	if to != (place{}) {
		return to
	}
	if to, ok := r.byConvention(q); ok || isLocal {
		return to
	}
	switch {
	case isOutsider:
	case !isPackageName(name) && !installed, isAlias && !installed:
		return place{}
	case subpath != "." && q.config.baseURL != "" && r.files.Type(join(q.config.baseURL, name)) == tree.Dir:
		return place{} // a missing file in one of the project's folders
	}
	return place{external: q.spec}
}
