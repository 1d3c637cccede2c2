package glob

import (
	"iter"
	"strings"
)

// Set holds many patterns, each with a value. A look-up tries only the patterns
// whose base lies on the path, so its cost does not grow with the set.
// The zero value is empty.
type Set[T any] struct {
	byBase map[string][]member[T]
}

type member[T any] struct {
	glob  Glob
	value T
}

// Add puts a pattern in the set.
func (s *Set[T]) Add(g Glob, value T) {
	if s.byBase == nil {
		s.byBase = map[string][]member[T]{}
	}
	s.byBase[g.base] = append(s.byBase[g.base], member[T]{g, value})
}

// Matches yields the patterns that cover the path, those with the longest base first.
func (s *Set[T]) Matches(p string) iter.Seq2[Glob, T] {
	return func(yield func(Glob, T) bool) {
		for base := p; ; base = base[:max(strings.LastIndexByte(base, '/'), 0)] {
			for _, m := range s.byBase[base] {
				if m.glob.Match(p) && !yield(m.glob, m.value) {
					return
				}
			}
			if base == "" {
				return
			}
		}
	}
}

// Covers reports whether any pattern covers the path.
func (s *Set[T]) Covers(p string) bool {
	for range s.Matches(p) {
		return true
	}
	return false
}
