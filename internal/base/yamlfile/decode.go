package yamlfile

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"abumi/internal/base/diag"
)

// maxDepth bounds nesting, and with it an alias that refers to itself.
const maxDepth = 64

// Decode fills the struct that out points to from a file's content, as far as
// it can, and adds all that is wrong to mistakes. An empty file leaves out as it is.
// It reports whether the file could be read as YAML at all.
func Decode(file string, data []byte, out any, mistakes *diag.List) bool {
	before := len(*mistakes)
	top := Parse(file, data, mistakes)
	if top == nil {
		return len(*mistakes) == before
	}
	// Without aliases a file has fewer values than bytes.
	d := decoder{file: file, mistakes: mistakes, shapes: map[reflect.Type]shape{}, budget: 4*len(data) + 100_000}
	d.value(top, reflect.ValueOf(out).Elem(), "the file")
	return top.Kind == yaml.MappingNode && d.budget > 0
}

type decoder struct {
	file     string
	mistakes *diag.List
	shapes   map[reflect.Type]shape
	depth    int
	budget   int // values left to visit
}

func (d *decoder) at(n *yaml.Node) diag.Place {
	return diag.Place{File: d.file, Line: n.Line, Column: n.Column}
}

// enter follows an alias and counts the node against the limits. It returns nil past them.
// Otherwise the caller lowers the depth again when it is done.
func (d *decoder) enter(n *yaml.Node) *yaml.Node {
	if d.budget <= 0 {
		return nil
	}
	if d.budget--; d.budget == 0 || d.depth == maxDepth {
		d.budget = 0
		d.mistakes.Add(d.at(n), fmt.Sprintf("the file nests deeper than %d levels or repeats too much through aliases", maxDepth), "write it out more plainly")
		return nil
	}
	d.depth++
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

func (d *decoder) value(n *yaml.Node, v reflect.Value, name string) {
	if n = d.enter(n); n == nil {
		return
	}
	defer func() { d.depth-- }()
	if v.Kind() == reflect.Pointer {
		v.Set(reflect.New(v.Type().Elem()))
		v = v.Elem()
	}
	switch t := v.Type(); {
	case t == reflect.TypeFor[Word]():
		word := v.Addr().Interface().(*Word)
		word.At = d.at(n)
		d.scalar(n, reflect.ValueOf(&word.Text).Elem(), name)
	case t.Kind() == reflect.Struct:
		d.fields(n, v, name)
	case isNull(n):
	case t.Implements(reflect.TypeFor[mapper]()):
		d.entries(n, v, name)
	case t.Kind() == reflect.Slice:
		d.list(n, v, name)
	default:
		d.scalar(n, v, name)
	}
}

func (d *decoder) scalar(n *yaml.Node, v reflect.Value, name string) {
	switch {
	case n.Kind != yaml.ScalarNode:
		d.mistakes.Add(d.at(n), name+" takes one value", `write one value, in quotes if it holds ": " or starts with a bracket`)
	case isNull(n):
	case v.Kind() == reflect.String:
		d.choice(n, v, name)
	case n.Decode(v.Addr().Interface()) == nil:
	case v.Kind() == reflect.Bool:
		d.mistakes.Add(d.at(n), fmt.Sprintf("%s cannot be %q", name, n.Value), "write true or false")
	default:
		d.mistakes.Add(d.at(n), fmt.Sprintf("%s cannot be %q", name, n.Value), "write a number")
	}
}

func (d *decoder) choice(n *yaml.Node, v reflect.Value, name string) {
	choices := choicesOf(v.Type())
	if choices == nil {
		v.SetString(n.Value)
		return
	}
	i := slices.IndexFunc(choices, func(c string) bool { return strings.EqualFold(c, strings.TrimSpace(n.Value)) })
	if i < 0 {
		d.mistakes.Add(d.at(n), fmt.Sprintf("%s cannot be %q", name, n.Value), diag.Suggest(n.Value, choices))
		return
	}
	v.SetString(choices[i])
}

func (d *decoder) list(n *yaml.Node, v reflect.Value, name string) {
	items := n.Content
	if n.Kind != yaml.SequenceNode {
		items = []*yaml.Node{n}
	}
	v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
	for i, item := range items {
		d.value(item, v.Index(i), name)
	}
}

func (d *decoder) entries(n *yaml.Node, v reflect.Value, name string) {
	if n.Kind != yaml.MappingNode {
		d.mistakes.Add(d.at(n), name+" takes names, each followed by a colon", `write "NAME:" on a line of its own, with no dash before it`)
		return
	}
	pairs := d.pairs(n, func(key string) string { return key })
	v.Set(reflect.MakeSlice(v.Type(), len(pairs), len(pairs)))
	for i, p := range pairs {
		d.value(p.key, v.Index(i).Field(0), "a name")
		d.value(p.value, v.Index(i).Field(1), p.key.Value)
	}
}

func (d *decoder) fields(n *yaml.Node, v reflect.Value, name string) {
	s, known := d.shapes[v.Type()]
	if !known {
		s = shapeOf(v.Type())
		d.shapes[v.Type()] = s
	}
	if s.place != nil {
		v.FieldByIndex(s.place).Set(reflect.ValueOf(d.at(n)))
	}
	var pairs []pair
	switch short := slices.IndexFunc(s.fields, func(f field) bool { return f.short }); {
	case n.Kind == yaml.MappingNode:
		pairs = d.pairs(n, strings.ToLower)
	case isNull(n):
	case short >= 0:
		d.value(n, v.FieldByIndex(s.fields[short].index), name)
		return
	default:
		d.mistakes.Add(d.at(n), name+" takes keys with values", "use "+strings.Join(s.names(), ", "))
		return
	}
	given := make([]bool, len(s.fields))
	for _, p := range pairs {
		i := slices.IndexFunc(s.fields, func(f field) bool { return strings.EqualFold(f.name, p.key.Value) })
		if i < 0 {
			d.mistakes.Add(d.at(p.key), fmt.Sprintf("unknown key %q in %s", p.key.Value, name), diag.Suggest(p.key.Value, s.names()))
			// The key that was meant is not reported as missing too.
			if meant := slices.Index(s.names(), diag.Nearest(p.key.Value, s.names())); meant >= 0 {
				given[meant] = true
			}
			continue
		}
		given[i] = !isNull(p.value)
		d.value(p.value, v.FieldByIndex(s.fields[i].index), s.fields[i].name)
	}
	for i, f := range s.fields {
		if f.required && !given[i] {
			d.mistakes.Add(d.at(n), fmt.Sprintf("%s has no %q", name, f.name), strings.TrimSuffix(fmt.Sprintf("add %q: %s", f.name, f.doc), ": "))
		}
	}
}
