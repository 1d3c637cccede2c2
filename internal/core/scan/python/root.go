package python

import (
	"path"
	"slices"
	"strings"

	"abumi/internal/core/tree"
)

// root is a folder in which absolute imports start.
type root struct {
	dir string
	as  string // if set, dir is itself the package of this name
}

// scope is where the files of a folder look for modules. Nothing says what sys.path
// will be, so the roots are ranked by how surely they are on it.
type scope struct {
	dir      string
	projects []*project // those around it, nearest first
	declared []root     // theirs, in the same order
	guessed  []root     // the folders around it that are in no package, nearest first
	packaged bool       // it lies in a package, so no folder below is guessed
}

func (r *resolver) scopeOf(dir string) *scope {
	return r.scopes.Get(dir, func(dir string) *scope {
		s := scope{dir: dir}
		isPackage := r.folderAt(dir).init != "" && path.Base(dir) != "src"
		if dir != "." {
			outer := r.scopeOf(tree.Parent(dir))
			if outer.packaged && r.projectAt(dir) == nil {
				return outer // shared, and with it all that has been looked up
			}
			s.projects, s.declared, s.guessed = outer.projects, outer.declared, outer.guessed
		} else if name := tree.Name(r.tree); isPackage && name != "" {
			s.declared = []root{{dir: dir, as: name}}
		}
		if p := r.projectAt(dir); p != nil {
			s.projects, s.declared = slices.Concat([]*project{p}, s.projects), slices.Concat(p.roots, s.declared)
			s.guessed = slices.Concat(r.rootsAt(dir, "lib"), r.rootsAt(dir, "python"), s.guessed)
			return &s
		}
		// Directly in src, a folder may hold a program's scripts. Further down it is part of a namespace package.
		named, inSource := s.projects[0].installs(dir)
		if s.packaged = isPackage || named || inSource; !isPackage && !named {
			s.guessed = slices.Concat([]root{{dir: dir}}, r.rootsAt(dir, "src"), s.guessed)
		}
		return &s
	})
}

// maxProjectDepth is how far below the tree's root a project is found without a setting that points to it.
const maxProjectDepth = 3

// projectsBelow finds the installable projects of a repository that has several.
// It reads a few folders near the top, and never the whole tree.
func (r *resolver) projectsBelow(dir string, depth int) []string {
	var found []string
	for _, e := range r.tree.List(dir) {
		sub := tree.Join(dir, e.Name)
		if e.Type != tree.Dir || isSideline(e.Name) || r.tree.Ignored(sub) {
			continue
		}
		f := r.folderAt(sub)
		if f.installable() {
			found = append(found, sub)
		}
		if depth > 1 && f.init == "" && e.Name != "src" {
			found = append(found, r.projectsBelow(sub, depth-1)...)
		}
	}
	return found
}

// isSideline reports whether a name is one for what a project does not offer to others.
func isSideline(name string) bool {
	switch name {
	case "test", "tests", "testdata", "fixtures", "doc", "docs", "example", "examples", "samples", "scripts", "setup", "conftest":
		return true
	}
	return strings.HasPrefix(name, ".")
}

// offers indexes the roots of some projects by the top-level names that an install of them would give.
func (r *resolver) offers(projects []string) map[string][]root {
	byName := map[string][]root{}
	for _, dir := range projects {
		p := r.projectAt(dir)
		if p == nil {
			continue
		}
		for _, at := range p.roots {
			if at.as != "" {
				top, _, _ := strings.Cut(at.as, ".")
				byName[top] = append(byName[top], at)
				continue
			}
			for name, e := range r.folderAt(at.dir).entries {
				// A loose module beside a manifest is as a rule a script, unless the project is named after it.
				if !isSideline(name) && (e.dir != "" || at.dir != dir || name == p.name) {
					byName[name] = append(byName[name], at)
				}
			}
		}
	}
	return byName
}
