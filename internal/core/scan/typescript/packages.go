package typescript

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"abumi/internal/core/tree"
)

// pkg is a folder with a package.json. The project's root is one even without.
type pkg struct {
	dir          string
	parent       *pkg // the nearest further up; nil at the root
	root         node
	name         string
	exports      node
	entries      []string          // what main and its kin name, best first
	dependencies map[string]string // the version of each, never empty
}

func (r *resolver) readPackage(dir string, parent *pkg) *pkg {
	root := readJSON(r.files, path.Join(dir, manifestName))
	p := &pkg{dir: dir, parent: parent, root: root, name: root.get("name").text(), dependencies: map[string]string{}}
	if exports := root.get("exports"); !exports.isNull() {
		p.exports = exports
	}
	for _, field := range [...]string{"source", "typings", "types", "main", "module", "svelte", "browser"} {
		if entry := root.get(field).text(); entry != "" {
			p.entries = append(p.entries, entry)
		}
	}
	for section, list := range root.members() {
		if !listsDependencies(section.name) {
			continue
		}
		for dep, version := range list.members() {
			// A peer's range says less than the version that is installed beside it.
			if p.dependencies[dep.name] == "" || section.name != "peerDependencies" {
				p.dependencies[dep.name] = cmp.Or(version.text(), "*")
			}
		}
	}
	return p
}

// declarer returns the nearest package at or above dir that depends on name, or nil.
func (r *resolver) declarer(dir, name string) *pkg {
	p := r.packageOf(dir)
	for p != nil && p.dependencies[name] == "" {
		p = p.parent
	}
	return p
}

// installedPackage finds a package in node_modules.
func (r *resolver) installedPackage(dir, name string) *pkg {
	for ; ; dir = path.Dir(dir) {
		if at := path.Join(dir, "node_modules", name); !isOutside(at) && r.files.Type(at) == tree.Dir {
			return r.readPackage(at, nil)
		}
		if dir == "." {
			return nil
		}
	}
}

// inPackages places a specifier that the project's own packages answer for, and reports whether they do.
func (r *resolver) inPackages(q request) (to place, ok bool) {
	own := r.packageOf(q.dir)
	if strings.HasPrefix(q.spec, "#") {
		return r.imported(own, q), true
	}
	name, subpath := splitPackage(q.spec)
	if name == own.name && own.exports.exists() {
		return place{target: r.exported(own, subpath, q)}, true
	}
	if hasScheme(q.spec) || isBuiltin(name) && r.declarer(q.dir, name) == nil {
		return place{}, false
	}
	p, isLocal := r.localPackage(q.dir, name)
	if p == nil {
		return place{}, isLocal
	}
	return place{target: r.exported(p, subpath, q)}, true
}

// imported places a specifier by a package's imports, which may name other packages.
func (r *resolver) imported(p *pkg, q request) place {
	for _, targets := range candidates(p.root.get("imports"), q.spec, q) {
		if file := r.best(p, slices.DeleteFunc(slices.Clone(targets), isBare)); file != "" {
			return place{target: file}
		}
		if i := slices.IndexFunc(targets, isBare); i >= 0 && !strings.HasPrefix(targets[i], "#") {
			q.spec = targets[i]
			return r.bare(q)
		}
	}
	return place{}
}

func isBare(spec string) bool { return !isRelative(spec) }

// exported returns the file that a package offers at a subpath, or "".
func (r *resolver) exported(p *pkg, subpath string, q request) string {
	offered := candidates(p.exports, subpath, q)
	if p.exports.exists() && len(offered[0])+len(offered[1]) == 0 && !q.config.legacy {
		return ""
	}
	// A bundle may have any name, so the last resort is where sources usually are.
	attempts := [][]string{offered[0], offered[1], {subpath}, {"src/" + subpath}}
	if subpath == "." {
		attempts = [][]string{offered[0], offered[1], p.entries, {"index"}, {"src/index"}, {"src/main"}}
	}
	var built string
	for _, targets := range attempts {
		file := r.best(p, targets)
		if file != "" && !r.files.Ignored(file) {
			return file
		}
		built = cmp.Or(built, file)
	}
	if dir := path.Join(p.dir, subpath); built == "" && !isOutside(dir) {
		return r.entryOf(dir, nil)
	}
	return built
}
