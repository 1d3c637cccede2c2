package rule

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"
	"unicode"

	"abumi/internal/base/diag"
	"abumi/internal/base/text"
	"abumi/internal/base/yamlfile"
	"abumi/internal/core/model"
	"abumi/internal/core/tree"
)

// File is where the rules are kept.
const File = ".abumi/rules.yaml"

type fileSpec struct {
	Rules yamlfile.Map[ruleSpec] `yaml:"rules" doc:"The rules, by name."`
}

type ruleSpec struct {
	Severity    Severity        `yaml:"severity" doc:"Critical and high fail a check; medium and low warn. By default, critical."`
	First       bool            `yaml:"first" doc:"Whether the rule goes before the others in briefings and plans."`
	Description string          `yaml:"description" doc:"Why the rule is there, in the team's words."`
	ADR         string          `yaml:"adr" doc:"The decision behind the rule, such as ADR-7."`
	Fix         string          `yaml:"fix" doc:"What to do in place of breaking the rule."`
	Ignore      []omission      `yaml:"ignore" doc:"The sorts of code that the rule leaves out."`
	Except      []exceptionSpec `yaml:"except" doc:"The files, or the imports from one place to another, that the rule leaves out."`
	Transitive  bool            `yaml:"transitive" doc:"Whether a chain of imports through other files breaks the rule too. For forbid, layers and independent."`
	Kinds       kinds           `yaml:",inline"`
}

type exceptionSpec struct {
	From []yamlfile.Word `yaml:"from,short" doc:"The files that are left out."`
	To   []yamlfile.Word `yaml:"to" doc:"Leaves out only their imports of these."`
}

// kind is the part of a rule that holds its demand, as it was written.
type kind interface {
	compile(c *compiler) Check
}

// compiler turns what was written for one rule into a value.
type compiler struct {
	rule     *Rule
	model    *model.Model // nil if it could not be read
	mistakes *diag.List
}

// Schema returns the JSON Schema of rules.yaml.
func Schema() map[string]any { return yamlfile.Schema[fileSpec]("abumi rules") }

// Load reads the rules, of which there are none without the file. What is wrong goes
// to mistakes, and a rule that is wrong is left out. m is nil if the model could not be read.
func Load(t tree.Tree, m *model.Model, mistakes *diag.List) Set {
	var spec fileSpec
	var misread diag.List
	tree.DecodeYAML(t, File, &spec, &misread)
	*mistakes = append(*mistakes, misread...)
	var rules Set
	for i, entry := range spec.Rules {
		before := len(*mistakes)
		c := compiler{model: m, mistakes: mistakes}
		sound := !blamed(misread, spec.Rules[i:])
		if c.compile(entry.Key, entry.Value, sound); sound && m != nil && len(*mistakes) == before {
			rules = append(rules, c.rule)
		}
	}
	return rules
}

// blamed reports whether a mistake lies in the first of the rules.
func blamed(mistakes diag.List, rules yamlfile.Map[ruleSpec]) bool {
	for _, m := range mistakes {
		if m.Compare(rules[0].Key.At) >= 0 && (len(rules) == 1 || m.Compare(rules[1].Key.At) < 0) {
			return true
		}
	}
	return false
}

// compile makes c.rule. Unless the spec is sound, what it lacks has been reported already.
func (c *compiler) compile(name yamlfile.Word, spec ruleSpec, sound bool) {
	c.rule = &Rule{
		Name: name.Text, At: name.At, Severity: cmp.Or(spec.Severity, Critical), First: spec.First, Description: text.Line(spec.Description),
		ADR: text.Line(spec.ADR), Fix: text.Line(spec.Fix), Transitive: spec.Transitive, ignored: spec.Ignore,
	}
	if name.Text == "" || strings.ContainsFunc(name.Text, notInName) {
		c.mistakes.Add(name.At, fmt.Sprintf("%q cannot name a rule: a waiver must be able to cite it as one word", name.Text),
			fmt.Sprintf(`write %q and put the sentence in "description"`, model.KeyFor(name.Text)))
	}
	for _, x := range spec.Except {
		c.rule.exceptions = append(c.rule.exceptions, exception{c.code(c.some("from", x.From)), c.selection(x.To)})
	}
	var given []string
	for field, value := range reflect.ValueOf(spec.Kinds).Fields() {
		if key := field.Tag.Get("yaml"); !value.IsNil() {
			given = append(given, key)
			c.rule.Kind, c.rule.Check = key, value.Interface().(kind).compile(c)
		}
	}
	switch _, chains := c.rule.Check.(ChainCheck); {
	case len(given) == 0 && sound:
		c.mistakes.Add(name.At, name.Text+" demands nothing", "add one of "+strings.Join(Kinds(), ", "))
	case len(given) > 1:
		c.mistakes.Add(name.At, fmt.Sprintf("%s has both %s and %s", name.Text, given[0], given[1]), "make it two rules")
	case len(given) == 1 && spec.Transitive && !chains:
		c.mistakes.Add(name.At, fmt.Sprintf("%s cannot be transitive", given[0]), `remove "transitive": it is for forbid, layers and independent`)
	}
}

func notInName(r rune) bool {
	return r == ':' || r == ',' || unicode.IsSpace(r) || !unicode.IsGraphic(r)
}

// some passes on a list that must not be empty. One that is not there at all has been reported already.
func (c *compiler) some(key string, words []yamlfile.Word) []yamlfile.Word {
	if words != nil && len(words) == 0 {
		c.mistakes.Add(c.rule.At, fmt.Sprintf("%q of %s is an empty list", key, c.rule.Name), "add a selector, or remove the rule")
	}
	return words
}
