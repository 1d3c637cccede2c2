package typescript

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"abumi/internal/core/scan"
)

// maxBrackets bounds the objects and arrays in a settings file, and so the parser's stack.
const maxBrackets = 100_000

// node is a value in JSON with comments. It keeps the order of keys, which
// decides among conditions. A missing value is the zero node, and a value of an
// unexpected type reads as a missing one.
type node struct{ value hujson.ValueTrimmed }

// member is one key of an object.
type member struct {
	name   string
	offset int
}

func parseJSON(src []byte) (node, error) {
	if bytes.Count(src, []byte("{"))+bytes.Count(src, []byte("[")) > maxBrackets {
		return node{}, errors.New("more than 100,000 objects and arrays")
	}
	// The parser wants a comment on the last line to end in a newline.
	v, err := hujson.Parse(append(slices.Clip(src), '\n'))
	if err != nil {
		if _, blank := hujson.Parse(append(slices.Clip(src), "\n{}"...)); blank == nil {
			return node{}, nil // the compiler takes a file of nothing but comments
		}
		return node{}, fmt.Errorf("not valid JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if v.Value.Kind() != '{' {
		return node{}, errors.New("it holds no JSON object")
	}
	return node{v.Value}, nil
}

// readJSON returns a file's value, or the zero node if it is missing or malformed.
func readJSON(files scan.Project, file string) (n node) {
	scan.ReadSettings(files, file, func(src []byte) (err error) {
		n, err = parseJSON(src)
		return err
	})
	return n
}

func (n node) exists() bool { return n.value != nil }
func (n node) isNull() bool { return n.exists() && n.value.Kind() == 'n' }

func (n node) members() iter.Seq2[member, node] {
	return func(yield func(member, node) bool) {
		object, ok := n.value.(*hujson.Object)
		if !ok {
			return
		}
		for i := range object.Members {
			m := &object.Members[i]
			if !yield(member{node{m.Name.Value}.text(), m.Name.StartOffset}, node{m.Value.Value}) {
				return
			}
		}
	}
}

// get returns the value of a key; of the last, if the key is repeated.
func (n node) get(key string) (found node) {
	for m, value := range n.members() {
		if m.name == key {
			found = value
		}
	}
	return found
}

func (n node) elements() []node {
	array, ok := n.value.(*hujson.Array)
	if !ok {
		return nil
	}
	all := make([]node, len(array.Elements))
	for i, e := range array.Elements {
		all[i] = node{e.Value}
	}
	return all
}

func (n node) text() string {
	literal, ok := n.value.(hujson.Literal)
	switch {
	case !ok || literal.Kind() != '"':
		return ""
	case bytes.IndexByte(literal, '\\') < 0:
		return string(literal[1 : len(literal)-1])
	}
	return literal.String()
}

// texts returns an array's strings, or a lone string as a list of one.
func (n node) texts() []string {
	if s := n.text(); s != "" {
		return []string{s}
	}
	var all []string
	for _, e := range n.elements() {
		all = append(all, e.text())
	}
	return all
}
