package typescript

import (
	"strings"
	"sync"

	"abumi/internal/core/scan"
	"abumi/internal/core/tree"
)

// resolver reads each settings file when an import first needs it, and keeps it for the run.
type resolver struct {
	files scan.Project

	folders    scan.Memo[string, *folder]
	configs    scan.Memo[string, *config]                  // by file
	workspaces scan.Memo[string, func() map[string]string] // by root, the folder of each name
	named      scan.Memo[request, place]
	anywhere   func() map[string]string // the folder of every package in the tree, by name
}

// request is a bare specifier with all that its place depends on.
type request struct {
	dir    string // of the importing package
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
	in := r.folderAt(tree.Parent(file))
	config := r.configOf(file, in)
	edges := make([]scan.Edge, len(facts.Imports))
	for i := range facts.Imports {
		imp := &facts.Imports[i]
		to := r.resolve(in, config, imp)
		edges[i] = imp.Edge(file)
		edges[i].Target, edges[i].External, edges[i].Unresolved = to.target, to.external, to == place{}
	}
	return edges
}

func (r *resolver) resolve(in *folder, c *config, imp *scan.Import) place {
	spec := withoutLoaders(imp.Spec)
	if !isRelative(spec) {
		return r.named.Get(request{dir: r.nearestPackage(in).dir, config: c, spec: spec, form: imp.Form}, r.bare)
	}
	if len(c.rootDirs) > 0 || len(c.suffixes) > 0 {
		return r.relative(join(in.dir, spec), c)
	}
	// No other setting bears on a relative path, so all files share the answer.
	from, rest := in.climb(spec)
	return from.placed.Get(rest, func(rest string) place { return r.at(join(from.dir, rest), c) })
}

// relative places a path, or else the same path under another of rootDirs.
func (r *resolver) relative(p string, c *config) place {
	if to := r.at(p, c); to != (place{}) {
		return to
	}
	for _, root := range c.rootDirs {
		rest, ok := within(root, p)
		if !ok {
			continue
		}
		for _, other := range c.rootDirs {
			if to := r.at(join(other, rest), c); to != (place{}) {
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
