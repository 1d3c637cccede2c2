package jsonfile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"
)

const space = " \t\r\n"

// Add puts a value, given as JSON, under a key that is not there yet, and makes the objects above it.
func (f *File) Add(path Path, value string) error {
	parent, key := path[:len(path)-1], path[len(path)-1]
	name := string(hujson.String(key))
	switch v := f.find(parent); {
	case v == nil:
		return f.Add(parent, "{"+name+":"+value+"}")
	case v.Value.Kind() != '{':
		return &SyntaxError{Line: f.Line(parent), Cause: parent.String() + " is not an object"}
	default:
		return f.insert(v, name, value)
	}
}

// Append puts a value, given as JSON, at the end of an array, and makes the array if need be.
func (f *File) Append(path Path, value string) error {
	switch v := f.find(path); {
	case v == nil:
		return f.Add(path, "["+value+"]")
	case v.Value.Kind() != '[':
		return &SyntaxError{Line: f.Line(path), Cause: path.String() + " is not an array"}
	default:
		return f.insert(v, "", value)
	}
}

// Replace writes text, as it is, in place of the value at the path.
func (f *File) Replace(path Path, text string) error {
	v := f.find(path)
	if v == nil {
		return fmt.Errorf("there is no %s", path)
	}
	return f.reset(f.text[:v.StartOffset] + text + f.text[v.EndOffset:])
}

// Remove takes out the member or element at the path, with its comma and the
// white space before it. Comments around it stay.
func (f *File) Remove(path Path) error {
	if f.find(path) == nil {
		return fmt.Errorf("there is no %s", path)
	}
	parent := f.find(path[:len(path)-1])
	children, i := childrenOf(parent), indexOf(parent, path[len(path)-1])
	gone := children[i]
	head, tail := f.text[:gone.start], f.text[gone.value.EndOffset:]
	if comma := f.commaAfter(gone); comma >= 0 {
		tail = f.text[gone.value.EndOffset:comma] + f.text[comma+1:]
	} else if i > 0 {
		comma = f.commaAfter(children[i-1])
		head = head[:comma] + head[comma+1:]
	}
	trimmed := strings.TrimRight(head, space)
	// The line break may be what ends a comment, or what starts the line of the next child.
	if !strings.Contains(head[len(trimmed):], "\n") || startsLine(tail) {
		head = trimmed
	}
	return f.reset(head + tail)
}

func startsLine(s string) bool {
	s = strings.TrimLeft(s, " \t\r")
	return strings.HasPrefix(s, "\n")
}

// commaAfter gives the offset of the comma that follows a child, or -1.
func (f *File) commaAfter(c child) int {
	if at := c.value.EndOffset + len(c.value.AfterExtra); f.text[at] == ',' {
		return at
	}
	return -1
}

// insert adds a last child to a container, laid out like its siblings.
func (f *File) insert(container *hujson.Value, name, value string) error {
	open, end := container.StartOffset, container.EndOffset-1
	head := strings.TrimRight(f.text[:end], space)
	tail := f.text[len(head):]
	children := childrenOf(container)
	outer := f.indentAt(open)

	var entry string
	switch {
	case len(head) == open+1 && (container == &f.root || f.multiline(&f.root)):
		entry, tail = f.onItsOwnLine(outer+f.unit(), name, value), f.newline()+outer+f.text[end:]
	case !strings.Contains(f.text[len(head):end], "\n"):
		entry = f.inline(name, value, len(children) > 0)
	case len(children) > 0:
		entry = f.onItsOwnLine(f.indentAt(children[len(children)-1].start), name, value)
	default:
		entry = f.onItsOwnLine(outer+f.unit(), name, value)
	}
	if len(children) > 0 {
		if last := children[len(children)-1]; f.commaAfter(last) >= 0 {
			entry += ","
		} else {
			head = head[:last.value.EndOffset] + "," + head[last.value.EndOffset:]
		}
	}
	return f.reset(head + entry + tail)
}

func (f *File) onItsOwnLine(indent, name, value string) string {
	var out bytes.Buffer
	if name != "" {
		out.WriteString(name + ": ")
	}
	_ = json.Indent(&out, []byte(value), indent, f.unit()) // a value that is not JSON fails in reset
	return strings.ReplaceAll("\n"+indent+out.String(), "\n", f.newline())
}

func (f *File) inline(name, value string, follows bool) string {
	gap := ""
	if strings.Contains(f.text, `": `) {
		gap = " "
	}
	var out bytes.Buffer
	if follows {
		out.WriteString(gap)
	}
	if name != "" {
		out.WriteString(name + ":" + gap)
	}
	_ = json.Compact(&out, []byte(value)) // a value that is not JSON fails in reset
	return out.String()
}

func (f *File) multiline(v *hujson.Value) bool {
	return strings.Contains(f.text[v.StartOffset:v.EndOffset], "\n")
}

func (f *File) newline() string {
	if strings.Contains(f.text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// unit is one step of indentation: that of the file's first member.
func (f *File) unit() string {
	if children := childrenOf(&f.root); len(children) > 0 {
		if indent := f.indentAt(children[0].start); indent != "" {
			return indent
		}
	}
	return "  "
}

// indentAt gives the indentation of the line that an offset is on.
func (f *File) indentAt(offset int) string {
	line := f.text[strings.LastIndexByte(f.text[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}
