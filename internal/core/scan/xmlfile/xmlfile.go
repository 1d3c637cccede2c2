// Package xmlfile reads the XML of build files into a tree that knows its lines.
package xmlfile

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"abumi/internal/base/text"
)

// maxDepth is how deeply the elements of a manifest may nest.
const maxDepth = 64

// Element is one element of a manifest in XML.
type Element struct {
	Name       string
	Text       string // without the space around it
	Line       int
	Attributes map[string]string
	Children   []*Element
}

// Parse returns a document's root element. With an error it returns what it could read, never nil.
func Parse(src []byte) (*Element, error) {
	d := xml.NewDecoder(bytes.NewReader(bytes.ToValidUTF8(text.Decode(src), []byte("\uFFFD"))))
	d.Entity = xml.HTMLEntity
	d.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	var document Element
	err := document.readContent(d, 0)
	if len(document.Children) == 0 {
		return &document, errors.New("not XML: it has no element")
	}
	return document.Children[0], err
}

func (e *Element) readContent(d *xml.Decoder, depth int) error {
	var content strings.Builder
	for {
		line, _ := d.InputPos()
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.CharData:
			content.Write(token)
		case xml.EndElement:
			e.Text = strings.TrimSpace(content.String())
			return nil
		case xml.StartElement:
			if depth == maxDepth {
				return fmt.Errorf("line %d: elements nest more than %d deep", line, maxDepth)
			}
			child := &Element{Name: token.Name.Local, Line: line, Attributes: map[string]string{}}
			for _, a := range token.Attr {
				child.Attributes[a.Name.Local] = a.Value
			}
			e.Children = append(e.Children, child)
			if err := child.readContent(d, depth+1); err != nil {
				return err
			}
		}
	}
}

// Find returns the elements at a path of names below e, in order.
func (e *Element) Find(path ...string) []*Element {
	if len(path) == 0 {
		return []*Element{e}
	}
	var found []*Element
	for _, child := range e.Children {
		if child.Name == path[0] {
			found = append(found, child.Find(path[1:]...)...)
		}
	}
	return found
}

// Value returns the text of the first element at a path below e, or "".
func (e *Element) Value(path ...string) string {
	if found := e.Find(path...); len(found) > 0 {
		return found[0].Text
	}
	return ""
}
