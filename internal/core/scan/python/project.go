package python

import (
	"path"
	"slices"
	"strings"

	"abumi/internal/core/scan"
	"abumi/internal/core/tree"
)

// project is a folder with a manifest or with settings of Python's tools, or the tree's root.
type project struct {
	dir     string
	name    string   // as an import would spell it; "" if it declares none
	roots   []root   // those that its settings name, then src and the folder itself
	members []string // the folders of its workspace
}

func isSettings(name string) bool {
	switch name {
	case "pyproject.toml", "setup.cfg", "setup.py", "pytest.ini", "tox.ini", "mypy.ini", "ruff.toml", ".ruff.toml",
		"tach.toml", "workspace.toml", "Pipfile", "requirements.txt":
		return true
	}
	return false
}

// projectAt returns nil if dir is no project. A package is none: its setup.py is a module like any other.
func (r *resolver) projectAt(dir string) *project {
	return r.projects.Get(dir, func(dir string) *project {
		f := r.folderAt(dir)
		if dir != "." && (len(f.settings) == 0 || f.init != "" && !slices.Contains(f.settings, "pyproject.toml")) {
			return nil
		}
		p := &project{dir: dir}
		for _, name := range f.settings {
			scan.ReadSettings(r.tree, tree.Join(dir, name), func(src []byte) error {
				all, err := settings(name, src)
				for _, s := range all {
					r.apply(p, s)
				}
				return err
			})
		}
		p.roots = slices.Concat(p.roots, r.rootsAt(dir, "src"), r.rootsAt(dir, "."))
		return p
	})
}

// importName spells a distribution's name as its package's usually is.
func importName(name string) string {
	return strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(name), "-", "_"), ".", "_")
}

// installs reports whether dir, with an __init__.py or not, is one of the project's top-level packages
// by its name, and whether it lies directly in a folder of the project's that holds only source.
func (p *project) installs(dir string) (named, inSource bool) {
	if p.name == "" || !slices.Contains(p.roots, root{dir: tree.Parent(dir)}) {
		return false, false
	}
	return strings.HasPrefix(p.name+"_", path.Base(dir)+"_"), tree.Parent(dir) != p.dir
}

// apply takes from a setting what it says of where modules are.
func (r *resolver) apply(p *project, s setting) {
	dir := p.dir
	add := func(rel, as string) {
		for _, at := range r.expand(dir, rel) {
			p.roots = append(p.roots, root{dir: at, as: as})
		}
	}
	switch key := strings.TrimPrefix(s.Key, "tool/"); key {
	case "setuptools/packages/find/where", "options.packages.find/where", "poetry/packages/from", "pdm/build/package-dir",
		"hatch/build/dev-mode-dirs", "hatch/build/sources", "hatch/build/targets/wheel/sources", "maturin/python-source",
		"uv/build-backend/module-root", "ruff/src", "src", "pyright/extraPaths", "basedpyright/extraPaths",
		"ty/environment/root", "tach/source_roots", "source_roots", "pytest/ini_options/pythonpath":
		add(s.Value, "")
	case "pytest/pythonpath", "tool:pytest/pythonpath", "mypy/mypy_path":
		for rel := range strings.FieldsFuncSeq(s.Value, func(r rune) bool { return strings.ContainsRune(" ,:", r) }) {
			add(strings.TrimPrefix(rel, "$MYPY_CONFIG_FILE_DIR/"), "")
		}
	case "hatch/build/targets/wheel/packages", "hatch/build/packages":
		add(path.Dir(path.Clean(s.Value)), "")
	case "options/package_dir":
		as, rel, _ := strings.Cut(s.Value, "=")
		add(strings.TrimSpace(rel), strings.TrimSpace(as))
	case "project/name", "poetry/name", "metadata/name":
		p.name = importName(s.Value)
	case "polylith/namespace":
		add("bases", "")
		add("components", "")
	case "uv/workspace/members":
		p.members = append(p.members, r.expand(dir, s.Value)...)
	default:
		if as, ok := strings.CutPrefix(key, "setuptools/package-dir/"); ok {
			add(s.Value, as)
		} else if strings.HasSuffix(key, "/path") && (strings.HasPrefix(key, "uv/sources/") || strings.HasPrefix(key, "poetry/")) {
			p.members = append(p.members, r.expand(dir, s.Value)...)
		} else if rel, ok := strings.CutPrefix(s.Value, "-e "); ok {
			p.members = append(p.members, r.expand(dir, strings.TrimSpace(rel))...)
		}
	}
}

func (r *resolver) rootsAt(dir, rel string) []root {
	if at := path.Join(dir, rel); r.tree.Type(at) == tree.Dir {
		return []root{{dir: at}}
	}
	return nil
}

// expand returns the folders of the project that a path or glob in dir's settings names.
func (r *resolver) expand(dir, glob string) []string {
	if path.IsAbs(glob) {
		return nil
	}
	dirs := []string{dir}
	for segment := range strings.SplitSeq(path.Clean(strings.ReplaceAll(glob, `\`, "/")), "/") {
		var next []string
		for _, at := range dirs {
			if segment == "." || segment == ".." && at != "." {
				next = append(next, path.Join(at, segment))
				continue
			}
			for _, e := range r.tree.List(at) {
				if ok, _ := path.Match(segment, e.Name); ok && e.Type == tree.Dir {
					next = append(next, tree.Join(at, e.Name))
				}
			}
		}
		dirs = next
	}
	return dirs
}

// requires reports whether a manifest in dir or above names an outside package that may well be the module top.
func (r *resolver) requires(dir, top string) bool {
	names := r.required.Get(dir, func(dir string) map[string]bool {
		names := map[string]bool{}
		for _, name := range r.folderAt(dir).settings {
			var m scan.Manifest
			scan.ReadSettings(r.tree, tree.Join(dir, name), func(src []byte) (err error) {
				m, err = readManifest(name, src)
				return err
			})
			for _, d := range m.Dependencies {
				name := importName(d.Name)
				names[name], names[strings.TrimPrefix(name, "python_")] = true, true
				if name != "pytest" && name != "pylint" {
					names[strings.TrimPrefix(name, "py")] = true // PyYAML is yaml, and PyJWT is jwt
				}
			}
		}
		return names
	})
	return names[strings.ToLower(top)] || dir != "." && r.requires(tree.Parent(dir), top)
}
