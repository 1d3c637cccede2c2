package rule

import (
	"slices"
	"strings"

	"abumi/internal/base/glob"
	"abumi/internal/base/yamlfile"
	"abumi/internal/core/model"
)

// Selection is a list of selectors: what any of them picks, less what those
// written with "not:" pick. A nil Selection has everything.
type Selection struct {
	selectors []*Selector
	elements  map[*model.Element]*Selector
	paths     []*Selector // the most specific first
	packages  []*Selector
	not       *Selection
	only      func(*Node) bool // a last condition; may be nil
	model     *model.Model
}

// member is the one thing, among those that a selection picks, of which a node is a part.
type member struct {
	name     string // an element's id, a folder, a file or a package
	selector *Selector
}

// selection reads a list of selectors. It gives nil for an empty list.
func (c *compiler) selection(words []yamlfile.Word) *Selection {
	if len(words) == 0 {
		return nil
	}
	s := &Selection{model: c.model}
	everything := true
	for _, w := range words {
		into := s
		w.Text = strings.TrimSpace(w.Text)
		if len(w.Text) >= len("not:") && strings.EqualFold(w.Text[:len("not:")], "not:") {
			if w.Text = strings.TrimSpace(w.Text[len("not:"):]); s.not == nil {
				s.not = &Selection{model: c.model}
			}
			into = s.not
		}
		everything = everything && into != s
		into.add(c.selector(w))
	}
	if everything {
		all, _ := glob.Compile("**")
		s.add(&Selector{Text: "any file", Path: &all})
	}
	return s
}

// code is [compiler.selection] for a list that can only pick the project's own files.
func (c *compiler) code(words []yamlfile.Word) *Selection {
	s := c.selection(words)
	if s != nil {
		for _, p := range s.packages {
			c.mistakes.Add(p.At, p.Text+" is outside the project, and only the project's own code can stand here", "write an element's id, path:GLOB or tag:NAME")
		}
	}
	return s
}

func (s *Selection) add(selector *Selector) {
	if selector == nil {
		return
	}
	s.selectors = append(s.selectors, selector)
	switch {
	case selector.Path != nil:
		at, _ := slices.BinarySearchFunc(s.paths, selector.Path.Specificity(), func(p *Selector, than int) int {
			return 2*(than-p.Path.Specificity()) - 1 // after its equals
		})
		s.paths = slices.Insert(s.paths, at, selector)
	case selector.Package != "":
		s.packages = append(s.packages, selector)
	case s.elements == nil:
		s.elements = make(map[*model.Element]*Selector, len(selector.Elements))
	}
	for _, e := range selector.Elements {
		if s.elements[e] == nil {
			s.elements[e] = selector
		}
	}
}

// Selectors returns the selectors that add to the selection.
func (s *Selection) Selectors() []*Selector { return s.selectors }

// Has reports whether the selection picks the node.
func (s *Selection) Has(n *Node) bool {
	_, ok := s.member(n)
	return ok && (s == nil || s.only == nil || s.only(n))
}

// Names reports whether a selector picks the file by its own name, as path:**/*.sql does, and not for where it lies.
func (s *Selection) Names(n *Node) bool {
	return s != nil && slices.ContainsFunc(s.paths, func(p *Selector) bool { return p.covers(n) && p.unit(n) == n.Path })
}

// member finds the selector that says most about the node: a path before an element, and an inner element before an outer.
func (s *Selection) member(n *Node) (member, bool) {
	switch {
	case s == nil:
		return member{}, true
	case s.not != nil && s.not.Has(n):
		return member{}, false
	case n.Package != "":
		for _, p := range s.packages {
			if p.MatchesPackage(n) {
				return member{p.Package, p}, true
			}
		}
		return member{}, false
	}
	for _, p := range s.paths {
		if n.Path != "" && p.covers(n) {
			return member{p.unit(n), p}, true
		}
	}
	for e := n.Element; e != nil && s.elements != nil; e = e.Parent {
		if selector := s.elements[e]; selector != nil {
			return member{e.ID, selector}, true
		}
	}
	return member{}, false
}

// together reports whether two nodes are parts of one whole. Here the files that one glob picks by name are one.
func (s *Selection) together(a, b *Node) bool {
	x, hasA := s.member(a)
	y, hasB := s.member(b)
	return hasA && hasB && (x.name == y.name || x.selector == y.selector && x.name == a.Name())
}

// Overlaps reports whether the selection may pick some of an element's code.
func (s *Selection) Overlaps(e *model.Element) bool {
	switch {
	case s == nil:
		return true
	case s.not != nil && s.not.Has(&Node{Element: e}):
		return false
	case s.Has(&Node{Element: e}):
		return true
	case len(s.paths) == 0:
		return slices.ContainsFunc(e.Children, s.Overlaps)
	}
	for _, pattern := range e.Code {
		code, err := glob.Compile(pattern)
		if err == nil && slices.ContainsFunc(s.paths, func(p *Selector) bool { return s.meets(*p.Path, code, e) }) {
			return true
		}
	}
	return slices.ContainsFunc(e.Children, s.Overlaps)
}

// meets guesses, without looking at any file, whether a glob picks some of what code gives to e.
func (s *Selection) meets(g, code glob.Glob, e *model.Element) bool {
	if below(code.Base(), g.Base()) {
		return true
	}
	owner := s.model.OwnerOf(g.Base())
	return below(g.Base(), code.Base()) && (owner == nil || model.Overlap(owner.ID, e.ID))
}

// below reports whether p is the folder dir or lies in it. The root is "".
func below(p, dir string) bool {
	rest, ok := strings.CutPrefix(p, dir)
	return ok && (dir == "" || rest == "" || rest[0] == '/')
}
