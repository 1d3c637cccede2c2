package adr

import (
	"path"
	"strings"

	"abumi/internal/base/glob"
	"abumi/internal/core/model"
)

// maxSegments bounds the work for one path, which grows with the square of its length.
const maxSegments = 16

// pathIndex finds elements by where their code is.
type pathIndex struct {
	model *model.Model
	bases map[string]*model.Element   // by the plain start of each glob
	tails map[string]*model.Element   // by the last two or more folders of that; nil where several share them
	under map[string][]*model.Element // by each folder above a base; "." is the root
}

func indexPaths(m *model.Model) *pathIndex {
	x := &pathIndex{model: m, bases: map[string]*model.Element{}, tails: map[string]*model.Element{}, under: map[string][]*model.Element{}}
	for _, e := range m.Elements() {
		for _, pattern := range e.Code {
			if g, err := glob.Compile(pattern); err == nil && g.Base() != "" {
				x.add(strings.TrimSuffix(g.Base(), "/"), e)
			}
		}
	}
	return x
}

func (x *pathIndex) add(base string, e *model.Element) {
	x.bases[base] = e // an element comes after those around it, so the deepest stays
	for dir := base; dir != "." && dir != "/"; {
		dir = path.Dir(dir)
		x.under[dir] = append(x.under[dir], e)
	}
	for _, tail, _ := strings.Cut(base, "/"); strings.Contains(tail, "/"); _, tail, _ = strings.Cut(tail, "/") {
		if other, taken := x.tails[tail]; taken && other != e && other != e.Parent {
			x.tails[tail] = nil
		} else {
			x.tails[tail] = e
		}
	}
}

// covered returns the elements that a glob reaches into.
func (x *pathIndex) covered(pattern string) []*model.Element {
	g, err := glob.Compile(pattern)
	if err != nil {
		return nil
	}
	base := path.Clean(g.Base())
	if e := x.owner(base); e != nil {
		return []*model.Element{e}
	}
	if base == "." && !strings.HasPrefix(pattern, "**") {
		return nil // "*.json" is about the files at the root
	}
	return x.under[base]
}

// owner returns the element that has the file or folder p. One that claims all files has none by name.
func (x *pathIndex) owner(p string) *model.Element {
	if e := x.bases[p]; e != nil {
		return e
	}
	for dir := path.Dir(p); dir != "." && dir != "/"; dir = path.Dir(dir) {
		if x.bases[dir] != nil {
			if e := x.model.OwnerOf(p); e != nil {
				return e
			}
			return x.model.OwnerOf(p + "/_")
		}
	}
	return nil
}

// named returns the element that a path, an import path or a dotted package name leads to, or nil.
func (x *pathIndex) named(t term) *model.Element {
	p, isPath := t.text, t.isPath()
	if !isPath && !strings.Contains(p, "/") {
		p = strings.NewReplacer("::", "/", ".", "/").Replace(p)
	}
	segments := strings.Split(strings.Trim(p, "/"), "/")
	if len(segments) > maxSegments || len(segments) < 2 && !isPath {
		return nil
	}
	if e := x.owner(strings.Join(segments, "/")); e != nil && isPath {
		return e
	}
	// What may be prose ("client/server") or start elsewhere must agree in two folders at least.
	for start := range segments {
		for end := len(segments); end >= start+2; end-- {
			part := strings.Join(segments[start:end], "/")
			if e := x.bases[part]; e != nil {
				return e
			}
			if e := x.tails[part]; e != nil {
				return e
			}
		}
	}
	return nil
}
