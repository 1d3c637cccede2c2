package graph

import (
	"slices"
	"strings"
)

// Flaw is a settings file, such as a tsconfig.json, that could not be used in full. Imports may be misplaced for it.
type Flaw struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

func (f Flaw) String() string { return f.Path + " could not be used in full: " + f.Reason }

// Flaws returns those of the settings that the imports placed so far have needed, in byte order of path.
func (s *Scanner) Flaws() []Flaw {
	var flaws []Flaw
	for flaw := range s.flaws.Range {
		flaws = append(flaws, flaw.(Flaw))
	}
	slices.SortFunc(flaws, func(a, b Flaw) int { return strings.Compare(a.String(), b.String()) })
	return flaws
}

func (p project) Flawed(path string, cause error) {
	p.scanner.flaws.Store(Flaw{Path: path, Reason: cause.Error()}, nil)
}
