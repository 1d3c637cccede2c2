// Package symbol places names among files, for languages in which a file uses
// another by naming what it declares, with or without an import.
package symbol

import (
	"slices"
	"strings"
)

// Kind says how other files can reach a symbol.
type Kind byte

// The kinds of symbol.
const (
	Type      Kind = 'T'
	Nested    Kind = 'N' // a type within a type, which subtypes inherit
	Private   Kind = 'P' // a type that only its own file can name, listed for its supertypes
	Function  Kind = 'F'
	Property  Kind = 'V'
	Extension Kind = 'X' // a function or property that is used as if it were a member
	Module    Kind = 'M'
)

// Symbol is a name that a file declares.
type Symbol struct {
	Scope   string // the package, namespace or type that holds it, in full
	Name    string
	Kind    Kind
	Bases   []string // a type's supertypes as written, or an extension's receiver unless any will do
	Members []string // what an instance offers
	Statics []string // what the type itself offers

	File string // set by the index
}

// Qualify returns name as a member of scope, which may be the root.
func Qualify(scope, name string) string {
	if scope == "" {
		return name
	}
	return scope + "." + name
}

// Split undoes Qualify.
func Split(full string) (scope, name string) {
	dot := strings.LastIndexByte(full, '.')
	return full[:max(dot, 0)], full[dot+1:]
}

// FullName returns the name with its scope.
func (s *Symbol) FullName() string { return Qualify(s.Scope, s.Name) }

// IsType reports whether s is a type of any visibility.
func (s *Symbol) IsType() bool { return s.Kind == Type || s.Kind == Nested || s.Kind == Private }

// HasMember reports whether instances of an indexed type offer name.
func (s *Symbol) HasMember(name string) bool { return has(s.Members, name) }

// HasStatic reports whether an indexed type itself offers name.
func (s *Symbol) HasStatic(name string) bool { return has(s.Statics, name) }

func has(sorted []string, name string) bool {
	_, ok := slices.BinarySearch(sorted, name)
	return ok
}

// Encode returns the symbols as the Defines of a file's facts: for each, its full
// name, its kind and its three lists, parted by tabs.
func Encode(symbols []*Symbol) []string {
	var defines []string
	for _, s := range symbols {
		slices.Sort(s.Members)
		slices.Sort(s.Statics)
		fields := []string{
			s.FullName(), string(rune(s.Kind)), strings.Join(s.Bases, ","),
			strings.Join(slices.Compact(s.Members), ","), strings.Join(slices.Compact(s.Statics), ","),
		}
		defines = append(defines, strings.TrimRight(strings.Join(fields, "\t"), "\t"))
	}
	return defines
}

// Decode undoes Encode for the facts of file.
func Decode(file string, defines []string) []*Symbol {
	symbols := make([]*Symbol, 0, len(defines))
	for _, define := range defines {
		full, rest, _ := strings.Cut(define, "\t")
		kind, rest, _ := strings.Cut(rest, "\t")
		if kind == "" {
			continue
		}
		s := &Symbol{Kind: Kind(kind[0]), File: file}
		s.Scope, s.Name = Split(full)
		for _, list := range []*[]string{&s.Bases, &s.Members, &s.Statics} {
			var field string
			if field, rest, _ = strings.Cut(rest, "\t"); field != "" {
				*list = strings.Split(field, ",")
			}
		}
		symbols = append(symbols, s)
	}
	return symbols
}
