// Package yamlfile reads the YAML files that people write, strictly and kindly.
//
// One Go struct describes a file. [Decode] fills it and reports every mistake
// with its place and remedy, and [Schema] derives the JSON Schema for editors.
// Fields take these tags:
//
//	yaml:"name"            the key; a field without one is left alone
//	yaml:"name,required"   the key must be there
//	yaml:"name,short"      a value in place of the whole mapping goes to this field
//	yaml:"name,bare"       likewise, and the mapping may leave the key out
//	yaml:",inline"         the keys of this struct stand among its parent's
//	doc:"…"                the description in the schema
//
// A field of type [diag.Place] receives the place of its mapping. A slice takes
// one value in place of a list. Keys and choices match in any letter case.
package yamlfile

import (
	"reflect"
	"strings"

	"abumi/internal/base/diag"
)

// Word is a string that remembers where it was written, for checks that come after decoding.
type Word struct {
	Text string
	At   diag.Place
}

// Texts returns the words without their places.
func Texts(words []Word) []string {
	var texts []string
	for _, w := range words {
		texts = append(texts, w.Text)
	}
	return texts
}

// Map is a mapping with keys of the writer's choice, in the order written.
type Map[T any] []Entry[T]

// Entry is one key of a [Map] and its value.
type Entry[T any] struct {
	Key   Word
	Value T
}

// Keys returns the keys, in order.
func (m Map[T]) Keys() []string {
	keys := make([]string, len(m))
	for i := range m {
		keys[i] = m[i].Key.Text
	}
	return keys
}

// Find returns the value of a key, or nil.
func (m Map[T]) Find(key string) *T {
	for i := range m {
		if m[i].Key.Text == key {
			return &m[i].Value
		}
	}
	return nil
}

func (Map[T]) isMap() {}

type mapper interface{ isMap() }

// Chooser is a string type that takes only the listed values.
type Chooser interface {
	Choices() []string
}

// field is one key of a struct.
type field struct {
	name, doc       string
	index           []int
	required, short bool
}

// shape is what the tags of a struct say.
type shape struct {
	fields []field
	place  []int // the diag.Place field, if there is one
}

func shapeOf(t reflect.Type) shape {
	var s shape
	for f := range t.Fields() {
		name, option, _ := strings.Cut(f.Tag.Get("yaml"), ",")
		switch {
		case f.Type == reflect.TypeFor[diag.Place]():
			s.place = f.Index
		case option == "inline":
			for _, inner := range shapeOf(f.Type).fields {
				inner.index = append([]int{f.Index[0]}, inner.index...)
				s.fields = append(s.fields, inner)
			}
		case name != "":
			s.fields = append(s.fields, field{
				name: name, doc: f.Tag.Get("doc"), index: f.Index,
				required: option == "required" || option == "short", short: option == "short" || option == "bare",
			})
		}
	}
	return s
}

func (s shape) names() []string {
	names := make([]string, len(s.fields))
	for i, f := range s.fields {
		names[i] = f.name
	}
	return names
}

func choicesOf(t reflect.Type) []string {
	if c, ok := reflect.TypeAssert[Chooser](reflect.Zero(t)); ok {
		return c.Choices()
	}
	return nil
}
