// Package jsonfile edits a person's JSON file in place. Comments, order,
// indentation, line ends and a byte order mark stay, and removing what was
// added gives back the bytes from before.
package jsonfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"abumi/internal/base/text"
)

// maxContainers bounds the nesting that the parser, which recurses, can meet.
const maxContainers = 50_000

// Path leads to a value: a key for each object, a number for each array.
type Path []string

// With gives the path one step further.
func (p Path) With(step string) Path { return append(slices.Clip(p), step) }

// At gives the path of the array's element i.
func (p Path) At(i int) Path { return p.With(strconv.Itoa(i)) }

// String joins the steps with dots.
func (p Path) String() string { return strings.Join(p, ".") }

// SyntaxError says where a file stops being JSON.
type SyntaxError struct {
	Line, Column int
	Cause        string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Cause) }

// File is a JSON object, with comments and trailing commas allowed.
type File struct {
	mark string // the byte order mark, if any
	text string
	root hujson.Value
}

// Parse reads a file in UTF-8 whose value is an object.
func Parse(data []byte) (*File, error) {
	body := text.Decode(data)
	mark, ok := bytes.CutSuffix(data, body)
	if !ok {
		return nil, errors.New("the file is not in UTF-8")
	}
	if bytes.Count(body, []byte("["))+bytes.Count(body, []byte("{")) > maxContainers {
		return nil, fmt.Errorf("the file has more than %d objects and arrays", maxContainers)
	}
	f := &File{mark: string(mark)}
	if err := f.reset(string(body)); err != nil {
		return nil, err
	}
	return f, nil
}

func (f *File) reset(content string) error {
	// The parser wants a line comment closed, also at the end of the file.
	root, err := hujson.Parse([]byte(content + "\n"))
	if err != nil {
		e := &SyntaxError{Cause: err.Error()}
		if _, scanErr := fmt.Sscanf(err.Error(), "hujson: line %d, column %d:", &e.Line, &e.Column); scanErr == nil {
			e.Cause = errors.Unwrap(err).Error()
		}
		return e
	}
	if root.Value.Kind() != '{' {
		return errors.New("the file holds no JSON object")
	}
	f.text, f.root = content, root
	return nil
}

// Bytes gives the file as it is now.
func (f *File) Bytes() []byte { return []byte(f.mark + f.text) }

// Standard reports whether there are no comments and no trailing commas.
func (f *File) Standard() bool { return f.root.IsStandard() }

// Value gives what is at the path as [json.Unmarshal] would, or nil.
func (f *File) Value(path Path) any {
	v := f.find(path)
	if v == nil {
		return nil
	}
	standard := v.Clone()
	standard.Standardize()
	var value any
	_ = json.Unmarshal(standard.Pack(), &value) // only a number out of range can fail, and it alone is left out
	return value
}

// Text gives the value at the path as it is written, or "" if there is none.
func (f *File) Text(path Path) string {
	if v := f.find(path); v != nil {
		return f.text[v.StartOffset:v.EndOffset]
	}
	return ""
}

// Line gives the line of the value at the path, or 0.
func (f *File) Line(path Path) int {
	if v := f.find(path); v != nil {
		return 1 + strings.Count(f.text[:v.StartOffset], "\n")
	}
	return 0
}

// Empty reports whether the path holds an object or array with only white space in it.
func (f *File) Empty(path Path) bool {
	v := f.find(path)
	if v == nil {
		return false
	}
	kind := v.Value.Kind()
	return (kind == '{' || kind == '[') && strings.TrimSpace(f.text[v.StartOffset+1:v.EndOffset-1]) == ""
}

func (f *File) find(path Path) *hujson.Value {
	v := &f.root
	for _, step := range path {
		children := childrenOf(v)
		i := indexOf(v, step)
		if i < 0 {
			return nil
		}
		v = children[i].value
	}
	return v
}

// child is an element of an array, or a member of an object with its name.
type child struct {
	start int
	value *hujson.Value
}

func childrenOf(v *hujson.Value) []child {
	var children []child
	switch container := v.Value.(type) {
	case *hujson.Object:
		for i, m := range container.Members {
			children = append(children, child{m.Name.StartOffset, &container.Members[i].Value})
		}
	case *hujson.Array:
		for i, e := range container.Elements {
			children = append(children, child{e.StartOffset, &container.Elements[i]})
		}
	}
	return children
}

// indexOf takes the last of several members with one name, as JSON readers do.
func indexOf(v *hujson.Value, step string) int {
	switch container := v.Value.(type) {
	case *hujson.Object:
		for i, m := range slices.Backward(container.Members) {
			if name, _ := m.Name.Value.(hujson.Literal); name.String() == step {
				return i
			}
		}
	case *hujson.Array:
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(container.Elements) {
			return i
		}
	}
	return -1
}
