package rust

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"abumi/internal/core/scan"
	"abumi/internal/core/tree"
)

// pkg is a Cargo package, or a folder of Rust files that has no manifest.
type pkg struct {
	dir     string
	cargo   *cargo
	lib     *module   // nil if it has no library
	targets []*module // the root of each crate, the library first
	crates  func() map[string]meaning
	members func() map[string]*module // for the root of a workspace: its libraries by name
	files   func() map[string]*module // every file that mod declarations reach
}

// packageAt returns the package whose manifest is in dir, or nil.
func (r *resolver) packageAt(dir string) *pkg {
	return r.manifests.Get(dir, func(dir string) *pkg {
		if dir == "" {
			return nil
		}
		c := &cargo{}
		parse := func(src []byte) (err error) {
			c, err = parseCargo(src)
			return err
		}
		if !scan.ReadSettings(r.project, tree.Join(dir, manifestName), parse) {
			return nil
		}
		return r.newPackage(dir, tree.Join(dir, "src"), c)
	})
}

// packageOf returns the package that holds the files of dir.
func (r *resolver) packageOf(dir string) *pkg {
	for above := dir; ; above = tree.Parent(above) {
		if p := r.packageAt(above); p != nil && len(p.targets) > 0 {
			return p
		}
		if above == "." {
			break
		}
	}
	src := dir
	for src != "." && !r.exists(src+"/lib.rs") && !r.exists(src+"/main.rs") {
		src = tree.Parent(src)
	}
	return r.loose.Get(src, func(src string) *pkg { return r.newPackage(src, src, &cargo{}) })
}

func (r *resolver) exists(file string) bool {
	return file != "" && r.project.Type(file) == tree.Regular
}

func (r *resolver) newPackage(dir, src string, c *cargo) *pkg {
	p := &pkg{dir: dir, cargo: c}
	p.crates = sync.OnceValue(func() map[string]meaning { return r.dependencies(p) })
	p.members = sync.OnceValue(func() map[string]*module { return r.members(p) })
	p.files = sync.OnceValue(p.walk)
	roots := []string{tree.Join(src, "lib.rs"), tree.Join(src, "main.rs"), tree.Join(dir, "build.rs")}
	if lib := c.get("lib/path"); lib != "" {
		roots[0] = scan.Follow(dir, lib)
	}
	for _, key := range []string{"bin/path", "example/path", "test/path", "bench/path", "package/build"} {
		for _, file := range c.settings[key] {
			roots = append(roots, scan.Follow(dir, file))
		}
	}
	for _, folder := range []string{tree.Join(src, "bin"), tree.Join(dir, "examples"), tree.Join(dir, "tests"), tree.Join(dir, "benches")} {
		_, kind := path.Split(folder)
		for _, entry := range r.project.List(folder) {
			if c.get("package/auto"+strings.TrimSuffix(kind, "s")+"s") == "false" {
				break
			}
			if file := folder + "/" + entry.Name; entry.Type == tree.Dir {
				roots = append(roots, file+"/main.rs")
			} else if path.Ext(file) == ".rs" && entry.Name != "mod.rs" {
				roots = append(roots, file)
			}
		}
	}
	for i, file := range roots {
		if r.exists(file) {
			p.targets = append(p.targets, r.newRoot(p, file))
			if i == 0 {
				p.lib = p.targets[0]
			}
		}
	}
	return p
}

// workspaceOf returns the root of the workspace that p is in; p itself if there is none.
func (r *resolver) workspaceOf(p *pkg) *pkg {
	for dir := cmp.Or(scan.Follow(p.dir, p.cargo.get("package/workspace")), p.dir); ; dir = tree.Parent(dir) {
		if w := r.packageAt(dir); w != nil && w.cargo.workspace {
			return w
		}
		if dir == "." {
			return p
		}
	}
}

// dependencies returns the crates that the package's code can name.
func (r *resolver) dependencies(p *pkg) map[string]meaning {
	crates := map[string]meaning{}
	workspace := r.workspaceOf(p)
	for _, d := range p.cargo.dependencies {
		if d.table == "patch" || d.table == "workspace" {
			continue
		}
		base := p.dir
		if shared := workspace.cargo.find("workspace", d.key); d.inherited && shared != nil {
			d, base = shared, workspace.dir
		}
		location := d.path
		if patch := workspace.cargo.find("patch", d.name); location == "" && patch != nil {
			location, base = patch.path, workspace.dir
		}
		name, m := crateName(d.key), meaning{external: crateName(d.name)}
		if local := r.packageAt(scan.Follow(base, location)); location != "" && local != nil && local.lib != nil {
			if m = (meaning{modules: []*module{local.lib}}); d.key == d.name {
				name = local.cargo.libraryName()
			}
		}
		crates[name] = m
	}
	if p.lib != nil && crates[p.cargo.libraryName()].external == "" {
		crates[p.cargo.libraryName()] = meaning{modules: []*module{p.lib}}
	}
	return crates
}

// members returns the libraries of a workspace by name.
func (r *resolver) members(workspace *pkg) map[string]*module {
	libraries := map[string]*module{}
	for _, pattern := range slices.Concat([]string{"."}, workspace.cargo.settings["workspace/members"]) {
		for _, dir := range expand(r.project, scan.Follow(workspace.dir, pattern)) {
			if p := r.packageAt(dir); p != nil && p.lib != nil {
				libraries[p.cargo.libraryName()] = p.lib
			}
		}
	}
	return libraries
}

// expand returns the folders that match a pattern.
func expand(p scan.Project, pattern string) []string {
	if !strings.ContainsAny(pattern, "*?[") {
		return []string{pattern}
	}
	var dirs []string
	for _, parent := range expand(p, tree.Parent(pattern)) {
		for _, entry := range p.List(parent) {
			if ok, _ := path.Match(path.Base(pattern), entry.Name); ok && entry.Type == tree.Dir {
				dirs = append(dirs, tree.Join(parent, entry.Name))
			}
		}
	}
	return dirs
}
