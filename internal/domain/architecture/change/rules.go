package change

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"abumi/internal/base/diag"
	"abumi/internal/base/fault"
	"abumi/internal/base/yamlfile"
	"abumi/internal/core/rule"
	"abumi/internal/domain/architecture/change/splice"
)

// ruleKeys gives the keys that a rule may do without, in the order in which they are written.
func ruleKeys() []string {
	return []string{"severity", "first", "description", "adr", "fix", "ignore", "except", "transitive"}
}

func (ed *editor) rules() *splice.Value { return ed.documents[rule.File].Root.Get("rules") }

func (ed *editor) rule(name string) (*splice.Entry, error) {
	if entry := ed.rules().Find(name); entry != nil {
		return entry, nil
	}
	return nil, fault.NotFound.Errorf("no rule is called %q: %s", name, diag.Suggest(name, ed.before.Rules.Names()))
}

// defined returns the keys of a rule that the operation gives.
func (o *Operation) defined() (*splice.Value, error) {
	var mistakes diag.List
	n := yamlfile.Parse("definition", []byte(o.Definition), &mistakes)
	switch {
	case len(mistakes) > 0:
		return nil, mistakes.Err()
	case n == nil:
		n = yamlfile.Mapping()
	case n.Kind != yaml.MappingNode || !isPlain(n, 0):
		return nil, fault.Invalid.Errorf("the definition must be a rule's keys without aliases, such as: forbid: {from: a.b, to: a.c}")
	}
	keys := splice.New(n)
	keys.Flow = false
	for _, field := range [][2]string{{"severity", o.Severity}, {"description", o.Description}, {"adr", o.Decision}} {
		if field[1] != "" {
			keys.Set(field[0], splice.String(field[1]), slices.Concat(ruleKeys(), rule.Kinds())...)
		}
	}
	return keys, nil
}

// isPlain reports whether a node has no alias, and no more depth than a rule could need.
func isPlain(n *yaml.Node, depth int) bool {
	const mostDepth = 8
	return n.Kind != yaml.AliasNode && depth <= mostDepth &&
		!slices.ContainsFunc(n.Content, func(child *yaml.Node) bool { return !isPlain(child, depth+1) })
}

func (ed *editor) addRule(o *Operation) (string, error) {
	if ed.rules().Find(o.Rule) != nil {
		return "", fault.Conflict.Errorf("there is a rule called %s already: use %s, or another name", o.Rule, ChangeRule)
	}
	keys, err := o.defined()
	if err != nil {
		return "", err
	}
	rules := ed.documents[rule.File].Root.Ensure("rules", yaml.MappingNode)
	rules.Entries = append(rules.Entries, &splice.Entry{Key: o.Rule, Value: keys})
	return ed.cited(keys), ed.trackRules()
}

// changeRule has the whole rule for its premise: a verdict on one demand does not carry over to another.
func (ed *editor) changeRule(o *Operation) (string, error) {
	entry, err := ed.rule(o.Rule)
	if err != nil {
		return "", err
	}
	keys, err := o.defined()
	if err != nil {
		return "", err
	}
	premise := entry.Value.Meaning() + ed.cited(keys)
	if slices.ContainsFunc(keys.Entries, func(e *splice.Entry) bool { return slices.Contains(rule.Kinds(), strings.ToLower(e.Key)) }) {
		for _, kind := range rule.Kinds() {
			if keys.Get(kind) == nil {
				entry.Value.Delete(kind)
			}
		}
	}
	if _, err := merge(entry.Value, keys, o.Unset, ruleKeys(), slices.Concat(ruleKeys(), rule.Kinds())); err != nil {
		return "", err
	}
	return premise, ed.trackRules()
}

func (ed *editor) removeRule(o *Operation) (string, error) {
	entry, err := ed.rule(o.Rule)
	if err != nil {
		return "", err
	}
	ed.rules().Remove(entry)
	return entry.Value.Meaning(), nil
}
