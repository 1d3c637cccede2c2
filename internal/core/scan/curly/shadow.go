package curly

import (
	"cmp"
	"slices"
)

// Shadows records which names a file declares for itself, and over which tokens.
// Declare them all first, then ask in source order. The zero value is empty.
type Shadows struct {
	names map[string]*reaches
}

type reach struct{ from, to int }

type reaches struct {
	ahead  []reach
	sorted bool
	until  int // the last token of any reach that has begun
}

// Declare makes name mean something of the file's own from one token to another.
func (s *Shadows) Declare(name string, from, to int) {
	r := s.names[name]
	if r == nil {
		if s.names == nil {
			s.names = map[string]*reaches{}
		}
		r = &reaches{until: -1}
		s.names[name] = r
	}
	r.ahead = append(r.ahead, reach{from, to})
}

// Hides reports whether a declaration of name reaches token i.
func (s *Shadows) Hides(name string, i int) bool {
	r := s.names[name]
	if r == nil {
		return false
	}
	if !r.sorted {
		slices.SortFunc(r.ahead, func(a, b reach) int { return cmp.Compare(a.from, b.from) })
		r.sorted = true
	}
	for len(r.ahead) > 0 && r.ahead[0].from <= i {
		r.until, r.ahead = max(r.until, r.ahead[0].to), r.ahead[1:]
	}
	return i <= r.until
}

// DeclareVariable declares the name at token i, in Java or C#: over the block that it
// stands in, or over the declaration or statement whose parameter it is.
func (s *Shadows) DeclareVariable(f *File, i int) {
	up := f.Up(i)
	to := f.Pair(up)
	if f.Kind(up) == '(' {
		to = f.End(to + 1)
	}
	s.Declare(f.Text(i), up, to)
}

// DeclareTypeParameters declares the names in the angle brackets that open at token i.
func (s *Shadows) DeclareTypeParameters(f *File, i, from, to int) {
	end, _ := f.Angles(i)
	depth, bound := 0, false
	for ; i < end; i = f.Next(i) {
		switch kind := f.Kind(i); {
		case kind == '<':
			depth++
		case kind == '>':
			depth--
		case depth > 1:
		case kind == ',':
			bound = false
		case kind == ':', f.Word(i, "extends"):
			bound = true
		case kind == Ident && !bound && f.Kind(i-1) != '@':
			s.Declare(f.Text(i), from, to)
		}
	}
}
