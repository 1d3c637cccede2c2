package symbol

import (
	"slices"
	"strings"

	"abumi/internal/core/scan/curly"
)

// Declarations gathers a file's symbols as it is read. The zero value is empty.
type Declarations struct {
	Symbols []*Symbol

	owners map[int]*Symbol // by the token that opens the body
}

// Owner returns the type whose body opens at the token, or nil.
func (d *Declarations) Owner(body int) *Symbol { return d.owners[body] }

// AddType records a type that stands in the bracket up: a member of the type whose
// body that is, or else of scope. Its own body, if it has one, opens at the token body.
func (d *Declarations) AddType(f *curly.File, scope, name string, up, body int, private bool) *Symbol {
	s := &Symbol{Scope: scope, Name: name, Kind: Type}
	if owner := d.Owner(up); owner != nil {
		s.Scope, s.Kind = owner.FullName(), Nested
	}
	if private {
		s.Kind = Private
	}
	if strings.Count(s.Scope, ".") >= curly.MaxDepth {
		return s
	}
	d.Symbols = append(d.Symbols, s)
	if f.Kind(body) == '{' {
		if d.owners == nil {
			d.owners = map[int]*Symbol{}
		}
		d.owners[body] = s
	}
	return s
}

// Supertypes returns the tokens at which the names start that one of the words
// introduces, alone or as a list, in the heading of a type from i up to end.
func Supertypes(f *curly.File, i, end int, words ...string) []int {
	var starts []int
	for listed := false; i < end && f.Text(i) != "where" && f.Text(i) != "permits"; i = f.Next(i) {
		if after, n := f.Angles(i); n > 0 {
			i = after - 1
		} else if slices.Contains(words, f.Text(i)) || listed && f.Kind(i) == ',' {
			if listed = true; f.Kind(i+1) == curly.Ident {
				starts = append(starts, i+1)
			}
		}
	}
	return starts
}
