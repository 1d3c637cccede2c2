package splice

import (
	"bytes"
	"errors"
	"strings"

	"go.yaml.in/yaml/v3"

	"abumi/internal/base/diag"
	"abumi/internal/base/text"
	"abumi/internal/base/yamlfile"
)

// Document is one YAML file whose top is a mapping.
type Document struct {
	Root *Value

	name       string
	original   []byte
	form       text.Form
	head, foot string // the text around Root
	step       int    // how far the file indents

	proven struct { // the last output that was read back
		data    []byte
		meaning string
	}
}

// ErrLayout says that the file is written in a way in which an edit cannot be made safely.
var ErrLayout = errors.New("it is written in a way that abumi cannot edit safely, such as with ? keys or with an anchor on what is removed")

// Parse reads a file, which may be empty. The caller must have bounded what its aliases expand to, as [yamlfile.Decode] does.
func Parse(name string, data []byte) (*Document, error) {
	d := &Document{name: name, original: data, step: 2}
	var source string
	source, d.form = text.Open(data)
	var mistakes diag.List
	top := yamlfile.Parse(name, []byte(source), &mistakes)
	if err := mistakes.Err(); err != nil {
		return nil, err
	}
	if top == nil {
		d.Root, d.head, d.foot = &Value{Kind: yaml.MappingNode}, source, "\n"
		if source != "" && !strings.HasSuffix(source, "\n") {
			d.head += "\n"
		}
		return d, nil
	}
	r := newReader(source)
	d.Root = r.value(top, -1)
	if r.lost {
		return nil, ErrLayout
	}
	d.head, d.foot = source[:d.Root.was.start], source[d.Root.was.end:]
	if r.step > 0 {
		d.step = r.step
	}
	return d, nil
}

// Bytes returns the file as the tree now has it. It reads its own output back, and fails rather than return a wrong file.
func (d *Document) Bytes() ([]byte, error) {
	if !d.Root.changed() || d.Root.was == nil && len(d.Root.Entries) == 0 {
		return d.original, nil
	}
	indent := 0
	if d.Root.was != nil && !d.Root.Flow {
		indent = d.Root.was.indent
	}
	data := d.form.Encode(d.head + printer{d.step}.value(d.Root, indent, false) + d.foot)
	if meaning := d.Root.Meaning(); !bytes.Equal(data, d.proven.data) || meaning != d.proven.meaning {
		if again, err := Parse(d.name, data); err != nil || again.Root.Meaning() != meaning {
			return nil, ErrLayout
		}
		d.proven.data, d.proven.meaning = data, meaning
	}
	return data, nil
}
