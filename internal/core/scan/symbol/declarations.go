package symbol

import (
	"slices"
	"strings"

	"abumi/internal/core/scan/curly"
)

// Declarations gathers a file's symbols as it is read. The zero value is empty.
type Declarations struct {
	Symbols []*Symbol

	owners map[int]owner // by the token that opens the body
}

type owner struct {
	symbol *Symbol
	at     int // the token of its name
}

// Owner returns the type whose body opens at the token, or nil.
func (d *Declarations) Owner(body int) *Symbol { return d.owners[body].symbol }

// Reach returns the tokens over which a type declared at token i is known: its block,
// and the heading of the type that it is nested in, where a constructor's parameters stand.
func (d *Declarations) Reach(f *curly.File, i int) (from, to int) {
	up := f.Up(i)
	if outer, ok := d.owners[up]; ok {
		return outer.at, f.Pair(up)
	}
	return up, f.Pair(up)
}

// AddType records the type declared at token i: a member of the type in whose
// body it stands, or else of scope. Its own body, if it has one, opens at the token body.
func (d *Declarations) AddType(f *curly.File, scope, name string, i, body int, private bool) *Symbol {
	s := &Symbol{Scope: scope, Name: name, Kind: Type}
	if outer := d.Owner(f.Up(i)); outer != nil {
		s.Scope, s.Kind = outer.FullName(), Nested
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
			d.owners = map[int]owner{}
		}
		d.owners[body] = owner{s, i}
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
