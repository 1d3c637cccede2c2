package symbol

import (
	"path"
	"slices"
	"strings"
	"sync"

	"abumi/internal/core/scan"
)

// Index holds the symbols of all a project's files in one family of languages.
// It is safe for concurrent use. Callers must not change the slices that it returns.
type Index struct {
	Files []string // those that could be read, in byte order

	symbols  map[key][]*Symbol    // each list in the order of its files
	mixed    map[key]bool         // the names that stand for more than types
	packages map[string][]*Symbol // one symbol for each folder that adds to the package
	parents  map[string]bool      // the packages, and every prefix of one
	nested   map[string]bool      // the simple names of nested types
	members  func() map[key]bool  // by the simple name of a type, or "" for any
}

type key struct{ scope, name string }

// NewIndex reads the facts of every file with one of the extensions.
func NewIndex(p scan.Project, extensions ...string) *Index {
	x := &Index{
		symbols: map[key][]*Symbol{}, mixed: map[key]bool{},
		packages: map[string][]*Symbol{}, parents: map[string]bool{}, nested: map[string]bool{},
	}
	x.members = sync.OnceValue(x.memberNames)
	folders := map[key]bool{}
	for _, file := range p.Sources(extensions...) {
		facts := p.Facts(file)
		if facts == nil {
			continue
		}
		x.Files = append(x.Files, file)
		dir := path.Dir(file)
		for _, s := range Decode(file, facts.Defines) {
			switch s.Kind {
			case Private:
				continue
			case Nested:
				x.nested[s.Name] = true
			case Module:
			default:
				if k := (key{s.Scope, dir}); !folders[k] {
					folders[k] = true
					x.addPackage(s)
				}
			}
			k := key{s.Scope, s.Name}
			if x.symbols[k] = append(x.symbols[k], s); !s.IsType() {
				x.mixed[k] = true
			}
		}
	}
	return x
}

func (x *Index) addPackage(s *Symbol) {
	x.packages[s.Scope] = append(x.packages[s.Scope], s)
	for scope := s.Scope; scope != "" && !x.parents[scope]; scope, _ = Split(scope) {
		x.parents[scope] = true
	}
}

func (x *Index) memberNames() map[key]bool {
	names := map[key]bool{}
	for _, symbols := range x.symbols {
		for _, s := range symbols {
			for _, member := range s.Members {
				names[key{"", member}], names[key{s.Name, member}] = true, true
			}
		}
	}
	return names
}

// Lookup returns the symbols called name in scope that keep accepts.
func (x *Index) Lookup(scope, name string, keep func(*Symbol) bool) []*Symbol {
	return Filter(x.symbols[key{scope, name}], keep)
}

// Types returns the types called name in scope, and whether nothing else is. If
// nothing is, its cost does not grow with the number of files that declare one.
func (x *Index) Types(scope, name string) (types []*Symbol, only bool) {
	k := key{scope, name}
	if x.mixed[k] {
		return Filter(x.symbols[k], (*Symbol).IsType), false
	}
	return slices.Clip(x.symbols[k]), true
}

// Package returns a symbol for each folder that declares something directly in the package.
func (x *Index) Package(name string) []*Symbol { return x.packages[name] }

// HasPrefix reports whether name is a package of the project or the start of one.
func (x *Index) HasPrefix(name string) bool { return x.parents[name] }

// HasNested reports whether any type has a nested type of this name.
func (x *Index) HasNested(name string) bool { return x.nested[name] }

// Filter returns the symbols that keep accepts, and leaves its argument as it is.
func Filter(symbols []*Symbol, keep func(*Symbol) bool) []*Symbol {
	drop := func(s *Symbol) bool { return !keep(s) }
	if !slices.ContainsFunc(symbols, drop) {
		return slices.Clip(symbols)
	}
	return slices.DeleteFunc(slices.Clone(symbols), drop)
}

// Prefer is Filter, except that it returns all the symbols if keep accepts none.
func Prefer(symbols []*Symbol, keep func(*Symbol) bool) []*Symbol {
	if len(symbols) > 1 {
		if kept := Filter(symbols, keep); len(kept) > 0 {
			return kept
		}
	}
	return symbols
}

// Nearest returns the symbols whose files share the most leading folders with from.
// They must be in the order of their files, as the index gives them.
func Nearest(from string, symbols []*Symbol) []*Symbol {
	shared := func(s *Symbol) int {
		n := 0
		for n < len(from) && n < len(s.File) && from[n] == s.File[n] {
			n++
		}
		return strings.Count(from[:n], "/")
	}
	start, _ := Search(from, symbols)
	most, end := 0, start
	for _, neighbour := range symbols[max(start-1, 0):min(start+1, len(symbols))] {
		most = max(most, shared(neighbour))
	}
	for start > 0 && shared(symbols[start-1]) == most {
		start--
	}
	for end < len(symbols) && shared(symbols[end]) == most {
		end++
	}
	return symbols[start:end:end]
}

// Search returns the position of the first symbol that file declares, or where that would stand.
func Search(file string, symbols []*Symbol) (i int, found bool) {
	return slices.BinarySearchFunc(symbols, file, func(s *Symbol, file string) int { return strings.Compare(s.File, file) })
}
