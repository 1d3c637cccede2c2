package python

import (
	"slices"
	"strings"

	"abumi/internal/core/tree"
)

// folder is a folder as the import system sees it.
type folder struct {
	entries  map[string]module // by the name that imports them
	init     string            // its __init__ file, if it is a regular package
	code     bool              // it holds a module
	settings []string          // the names of its settings files
}

// module is what a name leads to: a file, a namespace package's folder, or for a regular package both.
type module struct{ file, dir string }

// rank orders the files that can provide one module. It is 0 for any other.
func rank(file string) int {
	switch file[strings.LastIndexByte(file, '.')+1:] {
	case "py":
		return 5
	case "pyw":
		return 4
	case "pyi":
		return 3
	case "pyx":
		return 2
	case "so", "pyd":
		return 1
	}
	return 0
}

func (r *resolver) folderAt(dir string) *folder {
	return r.folders.Get(dir, func(dir string) *folder {
		listed := r.tree.List(dir)
		f := &folder{entries: make(map[string]module, len(listed))}
		for _, e := range listed {
			name, suffix, dotted := strings.Cut(e.Name, ".")
			m := f.entries[name]
			switch n := rank(e.Name); {
			case e.Type == tree.Dir && !dotted:
				m.dir = tree.Join(dir, e.Name)
				f.entries[name] = m
			// Only a compiled module has a second dot, before the name of its platform.
			case e.Type == tree.Regular && dotted && n > rank(m.file) && (n == 1 || !strings.Contains(suffix, ".")):
				m.file = tree.Join(dir, e.Name)
				f.entries[name], f.code = m, true
			}
			if e.Type == tree.Regular && isSettings(e.Name) {
				f.settings = append(f.settings, e.Name)
			}
		}
		f.init = f.entries["__init__"].file
		return f
	})
}

func (f *folder) installable() bool {
	return slices.ContainsFunc(f.settings, func(name string) bool { return name == "pyproject.toml" || strings.HasPrefix(name, "setup.") })
}

// packageAt returns dir as a module.
func (r *resolver) packageAt(dir string) module { return module{file: r.folderAt(dir).init, dir: dir} }

// child returns the module of that name in dir, or the zero module. As in Python,
// a regular package comes before a file, and a file before a namespace package.
func (r *resolver) child(dir, name string) module {
	if dir == "" {
		return module{}
	}
	m := r.folderAt(dir).entries[name]
	if m.dir != "" {
		if pkg := r.packageAt(m.dir); pkg.file != "" || m.file == "" {
			return pkg
		}
	}
	return module{file: m.file}
}

// descend follows a dotted name down from m. If it gets only part of the way, it
// returns the zero module and reports whether that part is surely the project's own.
func (r *resolver) descend(m module, dotted string) (_ module, ours bool) {
	for steps := 0; dotted != ""; steps++ {
		if m.dir == "" {
			return m, true // a file that makes up modules as it runs, as six does with six.moves
		}
		var name string
		name, dotted, _ = strings.Cut(dotted, ".")
		if m = r.child(m.dir, name); m == (module{}) {
			return m, ours
		}
		// A lone folder without __init__.py, such as alembic or docker, loses to an installed package of its name.
		ours = ours || m.file != "" || steps > 0 && r.folderAt(m.dir).code
	}
	return m, ours
}
