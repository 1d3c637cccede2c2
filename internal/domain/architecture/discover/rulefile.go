package discover

import (
	"slices"

	"go.yaml.in/yaml/v3"

	"abumi/internal/base/yamlfile"
	"abumi/internal/core/rule"
)

const rulesHeader = `# These rules were true when they were written. Being guesses, they only warn.
# To raise one, set its severity: high fails "abumi check", and critical also
# makes the guard stop an agent's write. Delete those that you do not mean.
`

// starter is a rule that the code may already keep.
type starter struct {
	name, description, fix string
	adr                    string
	kind                   string
	demand                 *yaml.Node
}

// mapping takes keys, each followed by its list of selectors.
func mapping(pairs ...any) *yaml.Node {
	n := yamlfile.Mapping()
	for pair := range slices.Chunk(pairs, 2) {
		yamlfile.Put(n, pair[0].(string), oneOrMany(pair[1].([]string)))
	}
	return n
}

func layersNode(layers [][]string) *yaml.Node {
	list := &yaml.Node{Kind: yaml.SequenceNode}
	for _, layer := range layers {
		n := oneOrMany(layer)
		if len(layer) > 1 {
			n.Style = yaml.FlowStyle // a line a layer
		}
		list.Content = append(list.Content, n)
	}
	return list
}

func oneOrMany(items []string) *yaml.Node {
	if len(items) == 1 {
		return yamlfile.String(items[0])
	}
	return yamlfile.Strings(items)
}

func (s starter) node() *yaml.Node {
	n := yamlfile.Mapping()
	yamlfile.Put(n, "severity", yamlfile.String(string(rule.Medium)))
	yamlfile.Put(n, "description", yamlfile.String(s.description))
	yamlfile.Put(n, "adr", yamlfile.String(s.adr))
	yamlfile.Put(n, "fix", yamlfile.String(s.fix))
	yamlfile.Put(n, "ignore", yamlfile.Strings([]string{"tests"}))
	yamlfile.Put(n, s.kind, s.demand)
	return n
}

func formatRules(starters []starter) ([]byte, error) {
	if len(starters) == 0 {
		return []byte(noRules), nil
	}
	rules, file := yamlfile.Mapping(), yamlfile.Mapping()
	for _, s := range starters {
		yamlfile.Put(rules, s.name, s.node())
	}
	yamlfile.Put(file, "rules", rules)
	data, err := yamlfile.Format(file)
	return append([]byte(rulesHeader), data...), err
}

const noRules = `# A rule at severity medium warns, high fails "abumi check", and critical also
# makes the guard stop an agent's write.
rules:
  # no-db-from-handlers:
  #   severity: critical
  #   forbid: {from: "path:api/**", to: "path:store/**"}
`
