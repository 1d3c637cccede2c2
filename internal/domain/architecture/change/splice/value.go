// Package splice edits a YAML file and leaves the rest of its text alone.
//
// A [Document] is a tree of values that remember where they were written. Change
// the tree, and [Document.Bytes] prints it with the old text wherever that still
// serves: comments, order, blank lines, quotes, flow or block style, line ends.
package splice

import (
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

const mergeKey = "<<"

// Value is a scalar, a list or a mapping. A nil Value reads as an empty one.
type Value struct {
	Kind         yaml.Kind // never an alias: one reads as a copy of its target
	Text         string    // of a scalar
	Entries      []*Entry  // of a list or a mapping; one may be moved to another mapping, or another document
	Flow         bool      // it is written in brackets
	Line, Column int       // where it was written; 0 for a new value

	tag   string
	style yaml.Style
	was   *written // nil for a new value
}

// Entry is a key of a mapping with its value, or an item of a list.
type Entry struct {
	Key   string
	Value *Value

	was *slot // nil for a new entry
}

// New returns the value of a node, which must hold no alias.
func New(n *yaml.Node) *Value {
	v := shallow(n)
	v.Line, v.Column = 0, 0
	for key, child := range children(n) {
		v.Entries = append(v.Entries, &Entry{Key: key.Value, Value: New(child)})
	}
	return v
}

// String returns a scalar that reads back as exactly s.
func String(s string) *Value { return &Value{Kind: yaml.ScalarNode, Text: s, tag: "!!str"} }

func shallow(n *yaml.Node) *Value {
	return &Value{Kind: n.Kind, Text: n.Value, Flow: n.Style&yaml.FlowStyle != 0, Line: n.Line, Column: n.Column, tag: n.ShortTag(), style: n.Style}
}

// children yields what is in a node. The items of a list have an empty key.
func children(n *yaml.Node) func(yield func(key, value *yaml.Node) bool) {
	return func(yield func(key, value *yaml.Node) bool) {
		for i := 0; i < len(n.Content); i++ {
			key := &yaml.Node{}
			if n.Kind == yaml.MappingNode {
				key, i = n.Content[i], i+1
			}
			if !yield(key, n.Content[i]) {
				return
			}
		}
	}
}

// IsNull reports whether the value is missing or left empty.
func (v *Value) IsNull() bool { return v == nil || v.Kind == yaml.ScalarNode && v.tag == "!!null" }

// Find returns the mapping's own entry with exactly this key, or nil.
func (v *Value) Find(key string) *Entry {
	return v.own(func(k string) bool { return k == key })
}

func (v *Value) own(is func(key string) bool) *Entry {
	if v == nil || v.Kind != yaml.MappingNode {
		return nil
	}
	if i := slices.IndexFunc(v.Entries, func(e *Entry) bool { return is(e.Key) }); i >= 0 {
		return v.Entries[i]
	}
	return nil
}

// Field returns the mapping's own entry for a key that may be written in any letter case, or nil.
func (v *Value) Field(name string) *Entry {
	return v.own(func(key string) bool { return strings.EqualFold(key, name) })
}

// Get returns the value of a field, which may have been merged in with <<, or nil.
func (v *Value) Get(name string) *Value {
	if e := v.Field(name); e != nil {
		return e.Value
	}
	if merge := v.Find(mergeKey); merge != nil {
		for _, from := range merge.Value.Items() {
			if found := from.Get(name); found != nil {
				return found
			}
		}
	}
	return nil
}

// Items returns the items of a list. Any other value stands for a list of itself alone.
func (v *Value) Items() []*Value {
	switch {
	case v.IsNull():
		return nil
	case v.Kind != yaml.SequenceNode:
		return []*Value{v}
	}
	items := make([]*Value, len(v.Entries))
	for i, e := range v.Entries {
		items[i] = e.Value
	}
	return items
}

// Set gives a field a value. A new field goes where order has it among the others, or else last.
func (v *Value) Set(name string, value *Value, order ...string) {
	if e := v.Field(name); e != nil {
		e.Value = value
		return
	}
	if v.IsNull() {
		*v = Value{Kind: yaml.MappingNode}
	}
	at := len(v.Entries)
	if rank := slices.Index(order, name); rank >= 0 {
		for at > 0 && slices.Index(order, strings.ToLower(v.Entries[at-1].Key)) > rank {
			at--
		}
	}
	v.Entries = slices.Insert(v.Entries, at, &Entry{Key: name, Value: value})
}

// Ensure returns a field as a list or a mapping of v's own, making it one if it is not.
func (v *Value) Ensure(name string, kind yaml.Kind, order ...string) *Value {
	old := v.Get(name)
	if old != nil && old.Kind == kind && v.Field(name) != nil {
		return old
	}
	made := &Value{Kind: kind, Flow: kind == yaml.SequenceNode}
	switch {
	case old.IsNull():
	case old.Kind == kind:
		made = old.clone()
	default:
		made.Entries = []*Entry{{Value: old.clone()}}
	}
	v.Set(name, made, order...)
	return made
}

// Delete takes a field out. One that would then be merged in is left empty.
func (v *Value) Delete(name string) {
	if e := v.Field(name); e != nil {
		v.Remove(e)
	}
	if !v.Get(name).IsNull() {
		v.Set(name, &Value{Kind: yaml.ScalarNode, Text: "null", tag: "!!null"})
	}
}

// Remove takes an entry out, with the comments above it and beside it.
func (v *Value) Remove(e *Entry) {
	v.Entries = slices.DeleteFunc(v.Entries, func(other *Entry) bool { return other == e })
}

// clone returns a new value that means the same, and keeps the places.
func (v *Value) clone() *Value {
	c := *v
	c.was, c.Entries = nil, nil
	for _, e := range v.Entries {
		c.Entries = append(c.Entries, &Entry{Key: e.Key, Value: e.Value.clone()})
	}
	return &c
}

// Meaning returns a text that is the same for two values if they differ only in layout.
func (v *Value) Meaning() string {
	var b strings.Builder
	v.mean(&b)
	return b.String()
}

func (v *Value) mean(b *strings.Builder) {
	switch {
	case v.IsNull():
	case v.Kind == yaml.ScalarNode:
		b.WriteString(strconv.Quote(v.Text))
	default:
		brackets := v.brackets()
		b.WriteByte(brackets[0])
		for _, e := range v.Entries {
			b.WriteString(strconv.Quote(e.Key) + ":")
			e.Value.mean(b)
			b.WriteByte(',')
		}
		b.WriteByte(brackets[1])
	}
}

func (v *Value) brackets() string {
	if v.Kind == yaml.MappingNode {
		return "{}"
	}
	return "[]"
}
