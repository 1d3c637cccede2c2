package model

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"abumi/internal/base/diag"
	"abumi/internal/base/fault"
	"abumi/internal/base/glob"
	"abumi/internal/base/text"
)

// Model is a tree of elements with its indexes. It does not change once it is
// made, and is safe for concurrent use.
type Model struct {
	roots    []*Element
	elements []*Element
	byID     map[string]*Element
	code     glob.Set[claim]
	byName   func() map[string][]*Element

	fingerprint func() string
}

// claim is an element's hold on the files that one of its globs matches.
type claim struct {
	element      *Element
	depth, order int
}

// New indexes a tree of elements and sets their ID and Parent. A use may name
// its target as [Model.Find] takes it, and is given the id. What is wrong goes
// to mistakes, and the rest of the model works without it.
func New(roots []*Element, mistakes *diag.List) *Model {
	m := &Model{byID: map[string]*Element{}}
	m.byName, m.fingerprint = sync.OnceValue(m.indexNames), sync.OnceValue(m.digest)
	m.roots = m.adopt(nil, roots, 0, mistakes)
	for _, e := range m.elements {
		m.resolveUses(e, mistakes)
	}
	return m
}

func (m *Model) adopt(parent *Element, elements []*Element, depth int, mistakes *diag.List) []*Element {
	adopted := make([]*Element, 0, len(elements))
	for _, e := range elements {
		e.ID, e.Parent = e.Key, parent
		if parent != nil {
			e.ID = parent.ID + "." + e.Key
		}
		if e.Key == "" || strings.ContainsFunc(e.Key, notInKey) {
			mistakes.Add(e.At, fmt.Sprintf("%q cannot be part of an id: only letters, digits, - and _ can", e.Key),
				fmt.Sprintf("write %q and put the title in \"name\"; to nest an element, put it under its parent's \"elements\"", KeyFor(e.Key)))
		}
		if first := m.byID[e.ID]; first != nil {
			mistakes.Add(e.At, fmt.Sprintf("%s is already defined at %s", e.ID, first.At), `rename one, or add to the first with "within: `+e.ID+`"`)
			continue
		}
		if e.Kind == "" {
			e.Kind = kindInside(parent)
		}
		for _, pattern := range e.Code {
			g, err := glob.Compile(pattern)
			if err != nil {
				mistakes.Add(e.At, fmt.Sprintf("code %q of %s: %v", pattern, e.ID, err), "write a path from the project's root, such as api/**")
				continue
			}
			m.code.Add(g, claim{e, depth, len(m.elements)})
		}
		m.byID[e.ID] = e
		m.elements = append(m.elements, e)
		adopted = append(adopted, e)
		e.Children = m.adopt(e, e.Children, depth+1, mistakes)
	}
	return adopted
}

func kindInside(parent *Element) Kind {
	switch {
	case parent == nil:
		return System
	case parent.Kind == System:
		return Container
	default:
		return Component
	}
}

func (m *Model) resolveUses(e *Element, mistakes *diag.List) {
	kept := e.Uses[:0]
	for _, use := range e.Uses {
		target := m.Refer(use.To, use.At, mistakes)
		if target != nil {
			use.To = target.ID
			kept = append(kept, use)
		}
	}
	e.Uses = kept
}

// Roots returns the top-level elements in the order written.
func (m *Model) Roots() []*Element { return m.roots }

// Elements returns every element, each before those inside it.
func (m *Model) Elements() []*Element { return m.elements }

// ByID returns the element with exactly this id, or nil.
func (m *Model) ByID(id string) *Element { return m.byID[id] }

// OwnerOf returns the element that a file belongs to, or nil: the deepest whose
// code matches; between equals, the one with the more specific glob, and then
// the one written first.
func (m *Model) OwnerOf(file string) *Element {
	best, bestGlob := claim{depth: -1}, 0
	for g, c := range m.code.Matches(file) {
		s := g.Specificity()
		if c.depth > best.depth || c.depth == best.depth && (s > bestGlob || s == bestGlob && c.order < best.order) {
			best, bestGlob = c, s
		}
	}
	return best.element
}

// Find returns the element with this id, or the only one whose name or whose
// last segments are ref, in any letter case.
func (m *Model) Find(ref string) (*Element, error) {
	ref = strings.TrimSpace(ref)
	if e := m.byID[ref]; e != nil {
		return e, nil
	}
	found := m.byName()[strings.ToLower(ref)]
	if len(found) == 1 {
		return found[0], nil
	}
	if len(found) > 1 {
		return nil, &refError{fault.Invalid, fmt.Sprintf("%q names %d elements", ref, len(found)), diag.Suggest("", IDs(found))}
	}
	unknown := &refError{fault.NotFound, fmt.Sprintf("no element is called %q", text.Clip(ref, 200)), diag.Suggest(ref, IDs(m.elements))}
	if near := m.nearName(ref); near != nil && diag.Nearest(ref, IDs(m.elements)) == "" {
		unknown.fix = fmt.Sprintf("did you mean %q?", near.ID)
	}
	return nil, unknown
}

// Refer is [Model.Find] for a reference written in a file: a bad one goes to mistakes, and gives nil.
func (m *Model) Refer(ref string, at diag.Place, mistakes *diag.List) *Element {
	e, err := m.Find(ref)
	if bad, ok := errors.AsType[*refError](err); ok {
		mistakes.Add(at, bad.message, bad.fix)
	}
	return e
}

func (m *Model) nearName(ref string) *Element {
	var names []string
	for _, e := range m.elements {
		names = append(names, e.Key, e.Title())
	}
	if found := m.byName()[strings.ToLower(diag.Nearest(ref, names))]; len(found) > 0 {
		return found[0]
	}
	return nil
}

func (m *Model) indexNames() map[string][]*Element {
	index := map[string][]*Element{}
	for _, e := range m.elements {
		add := func(name string) {
			if known := index[name]; name != "" && (len(known) == 0 || known[len(known)-1] != e) {
				index[name] = append(known, e)
			}
		}
		add(strings.ToLower(e.Name))
		for tail := strings.ToLower(e.ID); tail != ""; _, tail, _ = strings.Cut(tail, ".") {
			add(tail)
		}
	}
	return index
}

// IDs returns the ids of the elements.
func IDs(elements []*Element) []string {
	ids := make([]string, len(elements))
	for i, e := range elements {
		ids[i] = e.ID
	}
	return ids
}

// refError is a reference that does not lead to exactly one element.
type refError struct {
	kind         fault.Kind
	message, fix string
}

func (e *refError) Error() string    { return e.message + ": " + e.fix }
func (e *refError) Kind() fault.Kind { return e.kind }
