// Package diag describes mistakes in files that people write: where, what and the remedy.
package diag

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"abumi/internal/base/fault"
)

// Place is a position in a file. Line and Column count from 1; 0 means unknown.
type Place struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column,omitempty"`
}

// String gives file:line:column, as far as they are known.
func (p Place) String() string {
	switch {
	case p.Line == 0:
		return p.File
	case p.Column == 0:
		return fmt.Sprintf("%s:%d", p.File, p.Line)
	default:
		return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
	}
}

// Compare orders places by file, then position.
func (p Place) Compare(q Place) int {
	return cmp.Or(cmp.Compare(p.File, q.File), cmp.Compare(p.Line, q.Line), cmp.Compare(p.Column, q.Column))
}

// Mistake is one thing wrong in a file.
type Mistake struct {
	Place
	Message string `json:"message"`
	Fix     string `json:"fix,omitempty"`
}

// String gives the place and the message, with the remedy on a second line.
func (m Mistake) String() string {
	s := fmt.Sprintf("%s: %s", m.Place, m.Message)
	if m.Fix != "" {
		s += "\n  fix: " + m.Fix
	}
	return s
}

// List collects mistakes so that a reader can report all of them in one pass.
// As an error it is of kind [fault.Record].
type List []Mistake

// Add notes a mistake and its remedy.
func (l *List) Add(at Place, message, fix string) {
	*l = append(*l, Mistake{Place: at, Message: message, Fix: fix})
}

// Err returns the mistakes in file order, each once, or nil if there are none.
func (l List) Err() error {
	if len(l) == 0 {
		return nil
	}
	sorted := slices.Clone(l)
	slices.SortStableFunc(sorted, func(a, b Mistake) int { return a.Compare(b.Place) })
	return slices.Compact(sorted)
}

// Error lists every mistake.
func (l List) Error() string {
	lines := make([]string, len(l))
	for i, m := range l {
		lines[i] = m.String()
	}
	return strings.Join(lines, "\n")
}

// Kind marks the list as an unreadable record.
func (List) Kind() fault.Kind { return fault.Record }
