package discover

import (
	"context"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"abumi/internal/base/yamlfile"
	"abumi/internal/core/model"
	"abumi/internal/core/rule"
)

const rulesHeader = `# These rules were true when they were written. Being guesses, they only warn.
# To raise one, set its severity: high fails "abumi check", and critical also
# makes the guard stop an agent's write. Delete those that you do not mean.
`

// starter is a rule that the code may already keep.
type starter struct {
	name, description, fix string
	kind                   string
	demand                 *yaml.Node
}

// starters returns the rules that the code keeps today. The rule engine has the last word on each.
func (d *drawing) starters(ctx context.Context, j judge) ([]starter, error) {
	var all []starter
	for _, guess := range [][]starter{d.noCycles(), d.layering(), d.appsAreLeaves(), d.productAlone(), d.gatekeepers()} {
		all = append(all, guess...)
	}
	if len(all) == 0 {
		return nil, nil
	}
	rules, err := formatRules(all)
	if err != nil {
		return nil, err
	}
	broken, err := j.broken(ctx, map[string][]byte{rule.File: rules})
	return slices.DeleteFunc(all, func(s starter) bool { return broken[s.name] > 0 }), err
}

func (d *drawing) noCycles() []starter {
	const most = 8
	var within []string
	for _, scope := range d.scopes() {
		if r := rank(scope, d.relations); len(r.parts) > 1 && !r.cyclic && len(within) < most {
			within = append(within, scope.ID)
		}
	}
	if len(within) == 0 {
		return nil
	}
	return []starter{{
		name: "no-cycles", description: "Parts that import each other can only be understood and changed together.",
		kind: "acyclic", demand: mapping("within", within),
	}}
}

// layering ranks the parts of the widest element that has an order to keep.
func (d *drawing) layering() []starter {
	const leastLayers = 3
	for _, scope := range d.scopes() {
		layers := rank(scope, d.relations).layers()
		if len(layers) < leastLayers {
			continue
		}
		list := &yaml.Node{Kind: yaml.SequenceNode}
		for _, layer := range layers {
			list.Content = append(list.Content, oneOrMany(model.IDs(layer)))
		}
		return []starter{{name: "layering", description: "Imports in " + scope.Title() + " point down this list, never up.", kind: "layers", demand: list}}
	}
	return nil
}

// scopes returns the system and the parts of the product that have parts, from the outside in and the largest first.
func (d *drawing) scopes() []*model.Element {
	scopes := []*model.Element{d.system}
	for level := slices.Clone(d.containers); len(level) > 0; level = partsOf(level) {
		slices.SortStableFunc(level, heaviestFirst)
		for _, b := range level {
			if len(b.inside) > 0 {
				scopes = append(scopes, b.Element)
			}
		}
	}
	return scopes
}

func (d *drawing) appsAreLeaves() []starter {
	apps, libraries := d.tagged(tagApp), d.tagged(tagLibrary)
	if len(apps) == 0 || len(libraries) == 0 {
		return nil
	}
	return []starter{{
		name: "libraries-do-not-import-apps", description: "A library must serve any app.", fix: "Move what is shared into a library.",
		kind: "forbid", demand: mapping("from", libraries, "to", apps),
	}}
}

func (d *drawing) productAlone() []starter {
	product, beside := d.tagged(tagApp, tagLibrary), d.tagged(tagTests, tagExample, tagDocs, tagTooling)
	if len(product) == 0 || len(beside) == 0 {
		return nil
	}
	return []starter{{
		name: "product-stands-alone", description: "What ships does not depend on what only accompanies it.", fix: "Move the code that is needed into the product.",
		kind: "forbid", demand: mapping("from", product, "to", beside),
	}}
}

// tagged returns selectors for those of the tags that a container has.
func (d *drawing) tagged(tags ...string) []string {
	var selectors []string
	for _, tag := range tags {
		if slices.ContainsFunc(d.containers, func(b *box) bool { return slices.Contains(b.Tags, tag) }) {
			selectors = append(selectors, "tag:"+tag)
		}
	}
	return selectors
}

// gatekeepers keeps a service's driver where it is, if that is a small part of the product.
func (d *drawing) gatekeepers() []starter {
	const mostUsers, mostRules = 2, 4
	var rules []starter
	for _, s := range d.services {
		users := slices.DeleteFunc(slices.Clone(s.users), func(e *model.Element) bool { return !s.importedBy[e] })
		wholeContainer := slices.ContainsFunc(users, func(e *model.Element) bool {
			return e.Kind == model.Container && (len(e.Children) > 0 || len(d.containers) == 1)
		})
		if len(users) == 0 || len(users) > mostUsers || wholeContainer || len(rules) == mostRules {
			continue
		}
		from, names := d.tagged(tagApp, tagLibrary), strings.Join(model.IDs(users), " or ")
		for _, user := range users {
			from = append(from, "not:"+user.ID)
		}
		rules = append(rules, starter{
			name: s.Key + "-in-one-place", description: "Only " + names + " talks to the " + s.Name + ".", fix: "Go through " + names + ".",
			kind: "forbid", demand: mapping("from", from, "to", s.packages),
		})
	}
	return rules
}

// mapping takes keys, each followed by its list of selectors.
func mapping(pairs ...any) *yaml.Node {
	n := yamlfile.Mapping()
	for pair := range slices.Chunk(pairs, 2) {
		yamlfile.Put(n, pair[0].(string), oneOrMany(pair[1].([]string)))
	}
	return n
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
