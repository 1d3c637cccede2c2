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

// module is a file, or an inline module in one, at its place in a crate.
type module struct {
	pkg          *pkg
	root, parent *module
	file         string
	dir          string // where the files of its submodules are
	pathBase     string // what a #[path] in it is relative to
	flags        uint8
	content      func() *content
	macros       func() map[string]string // the files of the macros that it defines or is given by #[macro_use]
}

// content is what a module declares.
type content struct {
	refs     []*scan.Import // of its own code, not that of its inline modules
	order    []*module
	children map[string][]*module // several where cfg chooses among them
	bindings map[string][]*scan.Import
	globs    []*scan.Import
	missing  map[string]bool // the modules that are declared and have no file
	opaque   bool
}

func (r *resolver) newRoot(p *pkg, file string) *module {
	m := r.newModule(&module{pkg: p}, file, tree.Parent(file), 0)
	m.root, m.parent = m, nil
	return m
}

// newModule returns the module in file, which is read when first needed.
func (r *resolver) newModule(parent *module, file, dir string, flags uint8) *module {
	m := &module{pkg: parent.pkg, root: parent.root, parent: parent, file: file, dir: dir, pathBase: tree.Parent(file), flags: flags}
	m.macros = sync.OnceValue(func() map[string]string { return r.macros(m) })
	m.content = sync.OnceValue(func() *content {
		c, _ := r.readContent(m, cmp.Or(r.project.Facts(file), &scan.Facts{}).Imports)
		return c
	})
	return m
}

// readContent takes the references of m from the front of refs, and returns those after its end.
func (r *resolver) readContent(m *module, refs []scan.Import) (*content, []scan.Import) {
	c := &content{children: map[string][]*module{}, bindings: map[string][]*scan.Import{}, missing: map[string]bool{}}
	for len(refs) > 0 {
		ref := &refs[0]
		refs, c.refs = refs[1:], append(c.refs, ref)
		var children []*module
		switch ref.Form & formMask {
		case formEnd:
			return c, refs
		case formOpaque, formInclude:
			c.opaque = true
		case formUse, formCrate:
			if name := cmp.Or(cmp.Or(ref.Names...), ref.Spec[strings.LastIndexByte(ref.Spec, ':')+1:]); name == "*" {
				c.globs = appendBounded(c.globs, ref)
			} else {
				c.bindings[name] = appendBounded(c.bindings[name], ref)
			}
		case formMod:
			if children = r.declared(m, ref); len(children) == 0 {
				c.missing[ref.Spec] = true
			}
		case formInline:
			child := r.newModule(m, m.file, tree.Join(m.dir, ref.Spec), ref.Form)
			if explicit := cmp.Or(ref.Names...); explicit != "" {
				child.dir = scan.Follow(m.pathBase, explicit)
			}
			child.pathBase = child.dir
			var inner *content
			inner, refs = r.readContent(child, refs)
			child.content, children = func() *content { return inner }, []*module{child}
		}
		for _, child := range children {
			c.children[ref.Spec], c.order = appendBounded(c.children[ref.Spec], child), append(c.order, child)
		}
	}
	return c, nil
}

// maxChoices bounds the globs of a module, and the meanings of one name in it, that a lookup tries.
const maxChoices = 256

func appendBounded[T any](list []T, item T) []T {
	if len(list) == maxChoices {
		return list
	}
	return append(list, item)
}

// declared returns the files that a mod declaration may stand for.
func (r *resolver) declared(m *module, ref *scan.Import) []*module {
	var children []*module
	for _, explicit := range ref.Names {
		if file := scan.Follow(m.pathBase, explicit); r.exists(file) && !m.within(file) {
			children = append(children, r.newModule(m, file, tree.Parent(file), ref.Form))
		}
	}
	if len(ref.Names) == 0 || slices.Contains(ref.Names, "") {
		children = append(children, r.conventional(m, ref.Spec, ref.Form)...)
	}
	return children
}

// conventional returns the submodule name.rs or name/mod.rs, if there is one.
func (r *resolver) conventional(m *module, name string, flags uint8) []*module {
	dir := tree.Join(m.dir, name)
	for _, file := range []string{dir + ".rs", dir + "/mod.rs"} {
		if r.exists(file) && !m.within(file) {
			return []*module{r.newModule(m, file, dir, flags)}
		}
	}
	return nil
}

// within reports whether m, or a module around it, is in file.
func (m *module) within(file string) bool {
	for ; m != nil; m = m.parent {
		if m.file == file {
			return true
		}
	}
	return false
}

// locate returns the module that a file is. It follows the folders where it can, which
// reads few files. One that nothing declares yet is placed where a declaration would put it.
func (r *resolver) locate(file string) *module {
	p := r.packageOf(tree.Parent(file))
	if i := slices.IndexFunc(p.targets, func(m *module) bool { return m.file == file }); i >= 0 {
		return p.targets[i]
	}
	for _, root := range p.targets {
		if m := root.descend(file, func(*module, string) *module { return nil }); m != nil {
			return m
		}
	}
	if m := p.files()[file]; m != nil {
		return m
	}
	undeclared := func(parent *module, name string) *module {
		dir := tree.Join(parent.dir, name)
		return cmp.Or(append(r.conventional(parent, name, 0), r.newModule(parent, dir+".rs", dir, 0))...)
	}
	for _, root := range p.targets {
		if m := root.descend(file, undeclared); m != nil && path.Base(root.file) != "build.rs" {
			return m
		}
	}
	return r.newRoot(p, file)
}

// descend follows the path of file down from m, and calls undeclared where no module has the name.
func (m *module) descend(file string, undeclared func(parent *module, name string) *module) *module {
	relative, ok := strings.CutPrefix(file, tree.Join(m.dir, ""))
	if !ok {
		return nil
	}
	for name := range strings.SplitSeq(strings.TrimSuffix(strings.TrimSuffix(relative, ".rs"), "/mod"), "/") {
		if children := m.content().children[name]; len(children) > 0 {
			m = children[0]
		} else if m = undeclared(m, name); m == nil {
			return nil
		}
	}
	if m.file != file {
		return nil
	}
	return m
}

func (p *pkg) walk() map[string]*module {
	files := map[string]*module{}
	for _, root := range p.targets {
		for queue := []*module{root}; len(queue) > 0; queue = queue[1:] {
			m := queue[0]
			if files[m.file] == nil {
				files[m.file] = m
			} else if !m.inline() {
				continue
			}
			queue = append(queue, m.content().order...)
		}
	}
	return files
}

// forTests reports whether m, or a module around it, is declared for tests alone.
func (m *module) forTests() bool { return m != nil && (m.flags&testOnly != 0 || m.parent.forTests()) }

func (m *module) inline() bool { return m.flags&formMask == formInline }

// macros lists what the code of m and of the modules in it can call without a path.
func (r *resolver) macros(m *module) map[string]string {
	files, seen := map[string]string{}, map[string]bool{}
	for queue := []*module{m}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		if !at.inline() {
			if seen[at.file] {
				continue
			}
			seen[at.file] = true
			for _, name := range cmp.Or(r.project.Facts(at.file), &scan.Facts{}).Defines {
				files[name] = cmp.Or(files[name], at.file)
			}
		}
		for _, child := range at.content().order {
			if child.flags&macroUse != 0 {
				queue = append(queue, child)
			}
		}
	}
	return files
}
