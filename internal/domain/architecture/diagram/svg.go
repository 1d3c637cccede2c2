package diagram

import (
	"bytes"
	_ "embed" // the style sheet
	"encoding/xml"
	"maps"
	"slices"

	"abumi/internal/base/text"
)

//go:embed picture.css
var style string

// SVG returns the view as a file that stands alone, light or dark as its reader is.
func (v View) SVG() ([]byte, error) {
	type node struct {
		XMLName    xml.Name
		Attributes []xml.Attr `xml:",attr"`
		Text       string     `xml:",chardata"`
		Children   []node
	}
	element := func(tag string, attributes map[string]string, content string, children ...node) node {
		n := node{XMLName: xml.Name{Local: tag}, Text: text.Line(content), Children: children}
		for _, name := range slices.Sorted(maps.Keys(attributes)) {
			n.Attributes = append(n.Attributes, xml.Attr{Name: xml.Name{Local: name}, Value: attributes[name]})
		}
		return n
	}
	width, height := number(v.Width), number(v.Height)
	root := element("svg", map[string]string{"xmlns": "http://www.w3.org/2000/svg", "width": width, "height": height, "viewBox": "0 0 " + width + " " + height}, "",
		element("style", nil, style), element("rect", map[string]string{"class": "paper", "width": width, "height": height}, ""))
	for _, s := range v.Drawing {
		group := element("g", map[string]string{"class": s.Class}, "", element("title", nil, s.Title))
		for _, m := range s.Marks {
			group.Children = append(group.Children, element(m.Tag, m.Attributes, m.Text))
		}
		root.Children = append(root.Children, group)
	}
	var file bytes.Buffer
	encoder := xml.NewEncoder(&file)
	encoder.Indent("", " ")
	err := encoder.Encode(root)
	return append(file.Bytes(), '\n'), err
}
