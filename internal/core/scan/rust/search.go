package rust

import (
	"slices"
	"strings"

	"abumi/internal/core/scan"
	"abumi/internal/core/scan/curly"
)

// search follows paths through modules, their aliases and their globs.
type search struct {
	*resolver
	known map[binding]meaning // a name that is being looked up means nothing meanwhile, which ends cycles
}

// binding is a name in a module, as seen from inside it or from outside.
type binding struct {
	in      *module
	name    string
	private bool
}

// meaning is the module that a name stands for. It is the zero value for any other item.
type meaning struct {
	modules  []*module
	external string // a path into a crate from outside
	missing  bool   // there should be a module, and there is none
}

func (m meaning) found() bool { return len(m.modules) > 0 || m.external != "" }

// follow returns the last module on the path of a reference in m, and the segments after it.
func (s *search) follow(m *module, ref *scan.Import) (meaning, []string) {
	spec, absolute := strings.CutPrefix(strings.TrimSuffix(ref.Spec, "::*"), "::")
	segments, form := strings.Split(spec, "::"), ref.Form&formMask
	open := form == formPath || strings.HasSuffix(ref.Spec, "*") // whatever ends it is no function
	if form == formPath {
		segments = segments[:len(segments)-1]
	}
	at := s.head(m, segments[0], absolute, form)
	rest := segments[1:]
	for ; len(rest) > 0 && len(at.modules) > 0 && !curly.Capital(rest[0]); rest = rest[1:] {
		var next meaning
		for _, in := range at.modules {
			next.modules = append(next.modules, s.step(m, in, rest[0], open || len(rest) > 1)...)
		}
		if !next.found() {
			at.missing = (open || len(rest) > 1) && !slices.ContainsFunc(at.modules, func(in *module) bool { return mayHave(in, rest[0]) })
			break
		}
		at.modules = next.modules[:min(len(next.modules), curly.MaxDepth)]
	}
	return at, rest
}

// mayHave reports whether a module has, or may have by a macro or a glob, an item that is not known as a module.
func mayHave(m *module, name string) bool {
	c := m.content()
	return c.opaque || len(c.globs) > 0 || len(c.bindings[name]) > 0
}

// head returns what the first segment of a path means.
func (s *search) head(m *module, name string, absolute bool, form uint8) meaning {
	switch {
	case name == "crate", name == "self" && form == formCrate:
		return meaning{modules: []*module{m.root}}
	case name == "self":
		return meaning{modules: []*module{m}}
	case name == "super" && m.parent != nil:
		return meaning{modules: []*module{m.parent}}
	case name == "super":
		return meaning{missing: true}
	}
	if !absolute && form != formCrate {
		if found := s.lookup(m, m, name); found.found() {
			return found
		}
	}
	if found := s.crate(m, name, form); found.found() {
		return found
	}
	// In the edition of 2015, such paths start at the crate's root.
	if form == formUse || absolute {
		if found := s.lookup(m, m.root, name); found.found() {
			return found
		}
		if absolute && curly.Capital(name) {
			return meaning{modules: []*module{m.root}}
		}
	}
	return s.undeclared(m, name, form)
}

// crate returns the crate that the code of m knows by name.
func (s *search) crate(m *module, name string, form uint8) meaning {
	for _, ref := range m.root.content().bindings[name] {
		if ref.Form&formMask == formCrate && form != formCrate {
			return s.head(m.root, ref.Spec, true, formCrate)
		}
	}
	if found := m.pkg.crates()[name]; found.found() {
		return found
	}
	if name == "std" || name == "core" || name == "alloc" || name == "proc_macro" {
		return meaning{external: name}
	}
	return meaning{}
}

// undeclared gives a name the meaning that it will have once its mod line or its dependency is added.
func (s *search) undeclared(m *module, name string, form uint8) meaning {
	if curly.Capital(name) {
		return meaning{} // an enum that is already in scope
	}
	if lib := s.workspaceOf(m.pkg).members()[name]; lib != nil {
		return meaning{modules: []*module{lib}}
	}
	if children := s.conventional(m, name, 0); len(children) > 0 && form != formCrate {
		return meaning{modules: children}
	}
	if form == formPath {
		return meaning{}
	}
	if m.content().missing[name] {
		return meaning{missing: true}
	}
	return meaning{external: name}
}

// step returns the submodule of in that the code of from reaches by name.
func (s *search) step(from, in *module, name string, isModule bool) []*module {
	switch {
	case name == "super" && in.parent != nil:
		return []*module{in.parent}
	case !isModule && len(in.content().children[name]) > 0 && len(in.content().bindings[name]) > 0:
		return nil // mod spawn; pub use spawn::spawn;
	}
	if found := s.lookup(from, in, name); found.found() || len(in.content().bindings[name]) > 0 {
		return found.modules
	}
	if children := in.content().children[name]; len(children) > 0 {
		return children // private, which is the compiler's to refuse
	}
	if !isModule {
		return nil
	}
	return s.conventional(in, name, 0)
}

// lookup returns the module that name means among the items of in, for the code of from.
func (s *search) lookup(from, in *module, name string) meaning {
	key := binding{in: in, name: name}
	for m := from; m != nil && !key.private; m = m.parent {
		key.private = m == in
	}
	found, ok := s.known[key]
	if !ok {
		s.known[key] = meaning{}
		found = s.find(key)
		s.known[key] = found
	}
	return found
}

func (s *search) find(b binding) meaning {
	c := b.in.content()
	var found meaning
	for _, child := range c.children[b.name] {
		if b.private || child.flags&public != 0 {
			found.modules = append(found.modules, child)
		}
	}
	for _, ref := range c.bindings[b.name] {
		if !b.private && ref.Form&public == 0 {
			continue
		}
		switch to, rest := s.follow(b.in, ref); {
		case to.external != "":
			found.external = strings.Join(append([]string{to.external}, rest...), "::")
		case len(rest) == 0:
			found.modules = append(found.modules, to.modules...)
		}
	}
	if len(found.modules) > 0 {
		return meaning{modules: found.modules}
	}
	if len(c.bindings[b.name]) > 0 {
		return found
	}
	for _, glob := range c.globs {
		if !b.private && glob.Form&public == 0 {
			continue
		}
		for _, source := range s.globbed(b.in, glob) {
			if found = s.lookup(b.in, source, b.name); found.found() {
				return found
			}
		}
	}
	return meaning{}
}

// globbed returns the modules whose names a glob brings into m.
func (s *search) globbed(m *module, glob *scan.Import) []*module {
	key := binding{in: m, name: glob.Spec}
	found, ok := s.known[key]
	if !ok {
		s.known[key] = meaning{}
		if to, rest := s.follow(m, glob); len(rest) == 0 {
			found = to
		}
		s.known[key] = found
	}
	return found.modules
}
