// Package sketch is what the readers of other tools' models have in common: a
// model under construction, with a list of what had no place in it.
package sketch

import (
	"fmt"
	"slices"
	"strings"

	"abumi/internal/base/diag"
	"abumi/internal/base/text"
	"abumi/internal/core/model"
)

// MaxDepth is how deep elements may nest in a file that is imported.
const MaxDepth = 32

// Sketch is a model being read. The zero value is empty.
type Sketch struct {
	Roots   []*model.Element
	Skipped []Skip
	Hints   map[*model.Element][]string // paths and links that may lead to an element's code
	Exact   bool                        // abumi wrote the file, so an element without code has none

	byID    map[string]*model.Element
	repeats map[string]int // how often each id was asked for again
	skips   map[string]int // the index in Skipped of each message
}

// Skip is something in the source that the model does not carry.
type Skip struct {
	diag.Place        // of the first
	What       string `json:"what"`
	Count      int    `json:"count"`
}

// Add puts e inside parent, or at the top if that is nil. It makes the key valid and unique, and sets the id.
func (s *Sketch) Add(parent, e *model.Element) {
	if s.byID == nil {
		s.byID, s.repeats = map[string]*model.Element{}, map[string]int{}
	}
	prefix, siblings := "", &s.Roots
	if parent != nil {
		prefix, siblings = parent.ID+".", &parent.Children
	}
	key := model.KeyFor(e.Key)
	for e.Key = key; s.byID[prefix+e.Key] != nil; {
		s.repeats[prefix+key]++
		e.Key = fmt.Sprint(key, "-", s.repeats[prefix+key]+1)
	}
	e.ID, e.Parent = prefix+e.Key, parent
	s.byID[e.ID], *siblings = e, append(*siblings, e)
}

// ByID returns the element that was added with this id, or nil.
func (s *Sketch) ByID(id string) *model.Element { return s.byID[id] }

// Skip notes something left out. The same words are listed once, with a count.
func (s *Sketch) Skip(at diag.Place, format string, args ...any) {
	what := text.Clip(text.Line(fmt.Sprintf(format, args...)), 300)
	if s.skips == nil {
		s.skips = map[string]int{}
	}
	if _, listed := s.skips[what]; !listed {
		s.skips[what], s.Skipped = len(s.Skipped), append(s.Skipped, Skip{Place: at, What: what})
	}
	s.Skipped[s.skips[what]].Count++
}

// Hint notes a path from the project's root, or a link, that may lead to the code of e.
func (s *Sketch) Hint(e *model.Element, location string) {
	if s.Hints == nil {
		s.Hints = map[*model.Element][]string{}
	}
	s.Hints[e] = append(s.Hints[e], location)
}

// Tags trims labels and drops those that are empty or repeated.
func Tags(labels ...string) []string {
	var tags []string
	seen := map[string]bool{"": true}
	for _, label := range labels {
		if label = strings.TrimSpace(label); !seen[label] {
			seen[label], tags = true, append(tags, label)
		}
	}
	return slices.Clip(tags)
}
