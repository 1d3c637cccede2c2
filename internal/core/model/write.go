package model

import (
	"go.yaml.in/yaml/v3"

	"abumi/internal/base/yamlfile"
)

// Format returns the text of a model file with these top-level elements.
func Format(roots []*Element) ([]byte, error) {
	file := yamlfile.Mapping()
	file.Content = append(file.Content, yamlfile.String("elements"), elementsNode(roots))
	return yamlfile.Format(file)
}

// Node returns what stands under the element's key in a model file.
func (e *Element) Node() *yaml.Node {
	n := yamlfile.Mapping()
	yamlfile.Put(n, "kind", yamlfile.String(string(e.Kind)))
	yamlfile.Put(n, "name", yamlfile.String(e.Name))
	yamlfile.Put(n, "description", yamlfile.String(e.Description))
	yamlfile.Put(n, "technology", yamlfile.String(e.Technology))
	yamlfile.Put(n, "owners", yamlfile.Strings(e.Owners))
	yamlfile.Put(n, "tags", yamlfile.Strings(e.Tags))
	yamlfile.Put(n, "code", yamlfile.Strings(e.Code))
	yamlfile.Put(n, "uses", usesNode(e.Uses))
	yamlfile.Put(n, "elements", elementsNode(e.Children))
	return n
}

// Node returns the use as an item of a "uses" list: the id alone, if that is all there is to it.
func (u Use) Node() *yaml.Node {
	if u.Description == "" && u.Technology == "" {
		return yamlfile.String(u.To)
	}
	n := yamlfile.Mapping()
	n.Style = yaml.FlowStyle
	yamlfile.Put(n, "to", yamlfile.String(u.To))
	yamlfile.Put(n, "description", yamlfile.String(u.Description))
	yamlfile.Put(n, "technology", yamlfile.String(u.Technology))
	return n
}

func elementsNode(elements []*Element) *yaml.Node {
	n := yamlfile.Mapping()
	for _, e := range elements {
		n.Content = append(n.Content, yamlfile.String(e.Key), e.Node())
	}
	return n
}

func usesNode(uses []Use) *yaml.Node {
	ids := make([]string, len(uses))
	for i, u := range uses {
		ids[i] = u.To
	}
	list := yamlfile.Strings(ids)
	for i, u := range uses {
		if list.Content[i] = u.Node(); list.Content[i].Kind == yaml.MappingNode {
			list.Style = 0
		}
	}
	return list
}
