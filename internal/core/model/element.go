// Package model holds a project's C4 model: its elements, how they nest, what
// they use and which files are theirs.
package model

import (
	"strings"
	"unicode"

	"abumi/internal/base/diag"
)

// Kind is an element's level in the C4 model.
type Kind string

// The kinds of element.
const (
	Person    Kind = "person"
	System    Kind = "system"
	Container Kind = "container"
	Component Kind = "component"
)

// Choices lists the kinds.
func (Kind) Choices() []string {
	return []string{string(Person), string(System), string(Container), string(Component)}
}

// Element is one box of the model.
type Element struct {
	Key         string // the last segment of the id
	Kind        Kind
	Name        string // for people; empty if the key serves
	Description string
	Technology  string
	Owners      []string
	Tags        []string
	Code        []string // globs
	Uses        []Use
	Children    []*Element
	At          diag.Place // where its key is written

	ID     string   // the dotted path; set by [New]
	Parent *Element // set by [New]
}

// Use is a declared relationship.
type Use struct {
	To          string // an element's id
	Description string
	Technology  string // how it is reached, such as HTTP, when that is not by import
	At          diag.Place
}

// Title returns the name, or else the key.
func (e *Element) Title() string {
	if e.Name != "" {
		return e.Name
	}
	return e.Key
}

// Within reports whether the element id is ancestor itself or lies inside it.
func Within(id, ancestor string) bool {
	rest, ok := strings.CutPrefix(id, ancestor)
	return ok && (rest == "" || rest[0] == '.')
}

// Overlap reports whether two ids are the same element or one lies inside the other.
func Overlap(a, b string) bool { return Within(a, b) || Within(b, a) }

// KeyFor turns a name into a valid key, with a dash for each run of other characters.
func KeyFor(name string) string {
	if key := strings.Join(strings.FieldsFunc(name, notInKey), "-"); key != "" {
		return key
	}
	return "unnamed"
}

func notInKey(r rune) bool {
	return r != '-' && r != '_' && !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r)
}
