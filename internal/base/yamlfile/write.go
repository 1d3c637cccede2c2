package yamlfile

import (
	"bytes"
	"fmt"

	"go.yaml.in/yaml/v3"
)

// String returns a node that reads back as exactly s.
func String(s string) *yaml.Node {
	var n yaml.Node
	n.SetString(s)
	return &n
}

// Strings returns a list node: on one line if it is short, else an item a line.
func Strings(items []string) *yaml.Node {
	const lineWidth = 72
	list := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	width := 0
	for _, item := range items {
		list.Content = append(list.Content, String(item))
		width += len(item) + len(", ")
	}
	if width > lineWidth {
		list.Style = 0
	}
	return list
}

// Mapping returns an empty mapping node, to be filled with [Put].
func Mapping() *yaml.Node { return &yaml.Node{Kind: yaml.MappingNode} }

// Put appends a key to a mapping, unless its value is empty.
func Put(mapping *yaml.Node, key string, value *yaml.Node) {
	if value.Value != "" || len(value.Content) > 0 {
		mapping.Content = append(mapping.Content, String(key), value)
	}
}

// Format returns a node as the text of a file.
func Format(n *yaml.Node) ([]byte, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := encoder.Encode(n); err != nil {
		return nil, fmt.Errorf("write YAML: %w", err)
	}
	return out.Bytes(), nil
}
