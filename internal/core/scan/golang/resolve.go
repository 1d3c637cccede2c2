package golang

import (
	"path"
	"strings"

	"abumi/internal/core/scan"
	"abumi/internal/core/tree"
)

type resolver struct {
	project    scan.Project
	modules    scan.Memo[string, *module]
	workspaces scan.Memo[string, []provider]
	scopes     scan.Memo[string, *scope]
	anchors    scan.Memo[string, string]
	places     scan.Memo[lookup, place]
}

type lookup struct {
	scope *scope
	spec  string
}

// place is where an import path leads. The zero place is unresolved.
type place struct {
	dir, anchor string
	external    bool
}

func (r *resolver) Resolve(file string, facts *scan.Facts) []scan.Edge {
	dir := tree.Parent(file)
	within := r.scopeOf(dir)
	edges := make([]scan.Edge, len(facts.Imports))
	for i := range facts.Imports {
		e := facts.Imports[i].Edge(file)
		var p place
		if strings.HasPrefix(e.Import, ".") {
			p = r.packageAt(scan.Follow(dir, e.Import))
		} else {
			p = r.places.Get(lookup{within, e.Import}, r.place)
		}
		e.Target, e.Anchor, e.Unresolved = p.dir, p.anchor, p == place{}
		if p.external {
			e.External = e.Import
		}
		edges[i] = e
	}
	return edges
}

// place gives an import to the module with the longest path that has the package.
// A path under one of the project's modules that names no package is unresolved;
// any other path is external.
func (r *resolver) place(l lookup) place {
	if l.spec == "" || path.Clean(l.spec) != l.spec || path.IsAbs(l.spec) {
		return place{}
	}
	ours := false
	for _, p := range l.scope.providers {
		below, ok := p.cut(l.spec)
		if !ok {
			continue
		}
		if p.dir == "" {
			return place{external: true}
		}
		if found := r.packageAt(path.Join(p.dir, below)); found.dir != "" {
			return found
		}
		if p.byVersion {
			break
		}
		// "module log" does not own log/slog, nor the standard library's module everything.
		ours = ours || p.path != "" && !standard(l.spec)
	}
	return place{external: !ours}
}

// cut returns the part of an import path below the module's, matching whole segments.
func (p provider) cut(spec string) (below string, ok bool) {
	if p.path == "" {
		return spec, true
	}
	below, ok = strings.CutPrefix(spec, p.path)
	return below, ok && (below == "" || below[0] == '/')
}

// standard reports whether spec lies under one of the standard library's folders that hold several packages.
func standard(spec string) bool {
	switch top, _, _ := strings.Cut(spec, "/"); top {
	case "archive", "compress", "container", "crypto", "database", "debug", "encoding", "go", "hash", "html", "image",
		"index", "io", "log", "math", "mime", "net", "os", "path", "regexp", "runtime", "sync", "testing", "text", "time", "unicode":
		return true
	}
	return false
}

func (r *resolver) packageAt(dir string) place {
	if anchor := r.anchors.Get(dir, r.anchorOf); anchor != "" {
		return place{dir: dir, anchor: anchor}
	}
	return place{}
}

// anchorOf picks the file that stands for the package in dir: the one named after
// the folder, or else the first, with tests last. It is "" if there is no package.
func (r *resolver) anchorOf(dir string) string {
	best, bestRank := "", 0
	for _, e := range r.project.List(dir) {
		stem, ok := strings.CutSuffix(e.Name, ".go")
		if !ok || e.Type != tree.Regular || hidden(e.Name) {
			continue
		}
		rank := 2
		if isTest(e.Name) {
			rank = 1
		} else if stem == path.Base(dir) {
			rank = 3
		}
		if rank > bestRank {
			best, bestRank = e.Name, rank
		}
	}
	if best == "" {
		return ""
	}
	return tree.Join(dir, best)
}
