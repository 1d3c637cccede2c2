package yamlfile

import (
	"fmt"

	"go.yaml.in/yaml/v3"
)

type pair struct{ key, value *yaml.Node }

// pairs returns a mapping's own keys and then those merged in with <<, each once.
// Two keys are the same if identity makes them so.
func (d *decoder) pairs(n *yaml.Node, identity func(string) string) []pair {
	pairs := make([]pair, 0, len(n.Content)/2)
	lines := make(map[string]int, len(n.Content)/2)
	var merged []pair
	for i := 0; i+1 < len(n.Content); i += 2 {
		key, value := n.Content[i], n.Content[i+1]
		if key.Tag == "!!merge" {
			merged = append(merged, d.merged(value, identity)...)
			continue
		}
		if line, twice := lines[identity(key.Value)]; twice {
			d.mistakes.Add(d.at(key), fmt.Sprintf("%q is already given on line %d", key.Value, line), "join the two, or rename one")
			continue
		}
		lines[identity(key.Value)] = key.Line
		pairs = append(pairs, pair{key, value})
	}
	for _, p := range merged {
		if _, overridden := lines[identity(p.key.Value)]; !overridden {
			lines[identity(p.key.Value)] = p.key.Line
			pairs = append(pairs, p)
		}
	}
	return pairs
}

func (d *decoder) merged(n *yaml.Node, identity func(string) string) []pair {
	if n = d.enter(n); n == nil {
		return nil
	}
	defer func() { d.depth-- }()
	var pairs []pair
	switch n.Kind {
	case yaml.MappingNode:
		pairs = d.pairs(n, identity)
	case yaml.SequenceNode:
		for _, item := range n.Content {
			pairs = append(pairs, d.merged(item, identity)...)
		}
	default:
		d.mistakes.Add(d.at(n), "<< takes a mapping", "refer to an anchor that stands on keys with values")
	}
	return pairs
}
