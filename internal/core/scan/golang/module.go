package golang

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"abumi/internal/core/scan"
	"abumi/internal/core/tree"
)

// provider is a module as the imports of one module see it.
type provider struct {
	path string // the module path; "" for the standard library's, whose packages have no prefix
	dir  string // its folder; "" if it comes from outside the project

	// byVersion marks a module of this repository that is required as a release,
	// which may have packages that its folder no longer has.
	byVersion bool
}

// module is one go.mod of the project.
type module struct {
	provider
	requires []string
	replaces []provider
}

// scope is what the files of one module can import, longest module path first.
type scope struct {
	providers []provider
}

// moduleAt reads the go.mod in dir, or returns nil.
func (r *resolver) moduleAt(dir string) *module {
	return r.modules.Get(dir, func(dir string) *module {
		all, found := r.directivesOf(tree.Join(dir, "go.mod"))
		if !found {
			return nil
		}
		m := &module{provider: provider{dir: dir}}
		for _, d := range all {
			switch d.verb {
			case "module":
				m.path = d.args[0]
			case "require":
				m.requires = append(m.requires, d.args[0])
			case "replace":
				m.replaces = append(m.replaces, replacement(dir, d.args))
			}
		}
		return m
	})
}

func (r *resolver) directivesOf(file string) (all []directive, found bool) {
	found = scan.ReadSettings(r.project, file, func(src []byte) (err error) {
		all, err = directives(file, src)
		return err
	})
	return all, found
}

// replacement reads "OLD [VERSION] => NEW [VERSION]" in a file in dir.
func replacement(dir string, args []string) provider {
	p := provider{path: args[0]}
	if len(args) > 2 && args[len(args)-2] == "=>" {
		p.dir = scan.Follow(dir, args[len(args)-1])
	}
	return p
}

// scopeOf returns the scope of the module that holds dir; an empty one if none does.
func (r *resolver) scopeOf(dir string) *scope {
	return r.scopes.Get(dir, func(dir string) *scope {
		if m := r.moduleAt(dir); m != nil {
			return r.newScope(m)
		}
		if dir == "." {
			return &scope{providers: r.workspace(dir)}
		}
		return r.scopeOf(tree.Parent(dir))
	})
}

// newScope lists the providers in the go command's order of precedence, and keeps the first for each path.
func (r *resolver) newScope(m *module) *scope {
	own := m.provider
	if own.path == "std" {
		own.path = ""
	}
	all := slices.Concat([]provider{own}, r.workspace(m.dir), m.replaces)
	for _, required := range m.requires {
		all = append(all, provider{path: required, dir: r.sameRepository(m, required), byVersion: true})
	}
	slices.SortStableFunc(all, func(a, b provider) int { return strings.Compare(b.path, a.path) })
	return &scope{providers: slices.CompactFunc(all, func(a, b provider) bool { return a.path == b.path })}
}

// sameRepository returns the folder of the module that m requires, if it lies where
// its path says it would within m's repository; otherwise "".
func (r *resolver) sameRepository(m *module, required string) string {
	for dir, prefix := m.dir, m.path; ; dir, prefix = tree.Parent(dir), path.Dir(prefix) {
		if outer := r.moduleAt(dir); outer != nil {
			prefix = outer.path
		}
		unversioned := withoutMajor(prefix)
		if below, ok := (provider{path: unversioned}).cut(required); ok && unversioned != "" {
			for _, at := range []string{path.Join(dir, below), path.Join(dir, withoutMajor(below))} {
				if found := r.moduleAt(at); found != nil && found.path == required {
					return at
				}
			}
		}
		if dir == "." {
			return ""
		}
	}
}

// workspace returns the modules and replacements of the nearest go.work at or above dir.
func (r *resolver) workspace(dir string) []provider {
	return r.workspaces.Get(dir, func(dir string) []provider {
		file := tree.Join(dir, "go.work")
		all, found := r.directivesOf(file)
		if !found {
			if dir == "." {
				return nil
			}
			return r.workspace(tree.Parent(dir))
		}
		var used, replaced, inherited []provider
		for _, d := range all {
			if d.verb == "replace" {
				replaced = append(replaced, replacement(dir, d.args))
			} else if at := scan.Follow(dir, d.args[0]); d.verb == "use" && at != "" && d.args[0] != "(" {
				if m := r.moduleAt(at); m != nil {
					used, inherited = append(used, m.provider), append(inherited, m.replaces...)
				} else if !r.project.Ignored(tree.Join(at, "go.mod")) {
					r.project.Flawed(file, fmt.Errorf("line %d: %s has no go.mod", d.line, d.args[0]))
				}
			}
		}
		return slices.Concat(used, replaced, inherited)
	})
}

// withoutMajor takes off a last segment such as v2, which need not be a folder.
func withoutMajor(modulePath string) string {
	if stem, ok := strings.CutSuffix(strings.TrimRight(modulePath, "0123456789"), "/v"); ok {
		return stem
	}
	return modulePath
}
