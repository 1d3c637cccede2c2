package policy

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"abumi/internal/base/diag"
	"abumi/internal/base/text"
	"abumi/internal/base/yamlfile"
	"abumi/internal/core/model"
)

// Compiled is a layer that is ready to judge.
type Compiled struct {
	Origin Origin
	// Mistakes are all that is wrong in the layer. While there is one it denies egress,
	// and the rules that have none still apply.
	Mistakes diag.List

	rules    []rule
	paths    []pathPattern
	elements []element
	model    *model.Model
}

// Compile checks a layer. mistakes are those found in decoding it. load returns the
// project's model, or nil if that cannot be read; it is called only if an element is named.
func Compile(origin Origin, layer Layer, mistakes diag.List, load func() *model.Model) *Compiled {
	c := &Compiled{Origin: origin, Mistakes: slices.Clone(mistakes)}
	c.paths = c.pathPatterns(layer.Confidential.Paths)
	c.markElements(layer.Confidential.Elements, load)
	for i, entry := range layer.Rules {
		// A rule that lost a key in decoding would cover more than was meant, or less.
		if slices.ContainsFunc(mistakes, func(m diag.Mistake) bool { return layer.inRule(i, m.Place) }) {
			continue
		}
		before := len(c.Mistakes)
		if r := c.rule(entry.Key, entry.Value); len(c.Mistakes) == before {
			c.rules = append(c.rules, r)
		}
	}
	return c
}

// Rules counts the rules that apply.
func (c *Compiled) Rules() int { return len(c.rules) }

// inRule reports whether a place lies within the rule at an index.
func (l Layer) inRule(i int, at diag.Place) bool {
	start := l.Rules[i].Key.At
	between := func(other diag.Place) bool { return start.Compare(other) < 0 && other.Compare(at) <= 0 }
	return at.File == start.File && at.Line >= start.Line && at.Column > start.Column &&
		!between(l.Confidential.At) && (i+1 == len(l.Rules) || !between(l.Rules[i+1].Key.At))
}

func (c *Compiled) rule(name yamlfile.Word, spec Rule) rule {
	r := rule{Ruling: Ruling{Rule: text.Line(name.Text), Layer: c.Origin, Reason: text.Line(spec.Reason), At: name.At}}
	var given []*Match
	for i, m := range []*Match{spec.Deny, spec.Ask, spec.Redact} {
		if m != nil {
			given, r.Effect = append(given, m), []Effect{Deny, Ask, Redact}[i]
		}
	}
	if len(given) != 1 {
		c.Mistakes.Add(name.At, fmt.Sprintf("rule %q needs exactly one of deny, ask and redact", name.Text), "write one, as in deny: {command: git push --force}")
		return r
	}
	r.match = c.match(name, *given[0])
	if len(r.match.at) == 0 {
		r.match.at = usualCheckpoints(*given[0], r.Effect)
	}
	for _, m := range spec.Unless {
		r.unless = append(r.unless, c.match(name, m))
	}
	c.checkCanApply(name, r)
	return r
}

func usualCheckpoints(m Match, effect Effect) []Checkpoint {
	switch {
	case len(m.Endpoint) > 0:
		return []Checkpoint{Egress}
	case effect == Redact:
		return []Checkpoint{Input, Egress, Output, Save}
	case len(m.Tool)+len(m.Command)+len(m.Read)+len(m.Write) > 0:
		return []Checkpoint{Tool}
	default:
		return []Checkpoint{Input, Tool, Egress, Output, Save}
	}
}

// checkCanApply catches a rule that would never apply, since its writer would think it in force.
func (c *Compiled) checkCanApply(name yamlfile.Word, r rule) {
	wrong := func(message, fix string) { c.Mistakes.Add(name.At, fmt.Sprintf("rule %q %s", name.Text, message), fix) }
	switch m := r.match; {
	case r.Effect == Redact && len(m.texts) == 0:
		wrong("does not say what to redact", `add text, as in redact: {text: 'CUST-\d+'}`)
	case r.Effect == Redact && slices.Contains(m.at, Tool):
		wrong("would change what a tool runs or writes", "use deny or ask at the tool checkpoint")
	case len(m.commands)+len(m.writes) > 0 && !slices.Contains(m.at, Tool):
		wrong("can never apply: only the tool checkpoint has commands and writes", "make it two rules")
	case len(m.endpoints) > 0 && !slices.Contains(m.at, Egress):
		wrong("can never apply: only the egress checkpoint has an endpoint", "write at: egress")
	}
}

func (c *Compiled) match(name yamlfile.Word, spec Match) match {
	words := slices.Concat(spec.Agent, spec.Tool, spec.Command, spec.Read, spec.Write, spec.Endpoint, spec.Text)
	if len(words)+len(spec.At) == 0 {
		c.Mistakes.Add(name.At, fmt.Sprintf("rule %q does not say what it covers", name.Text), "give at least one of at, agent, tool, command, read, write, endpoint and text")
	}
	if i := slices.IndexFunc(words, func(w yamlfile.Word) bool { return strings.TrimSpace(w.Text) == "" }); i >= 0 {
		c.Mistakes.Add(words[i].At, "the value is empty", "write one, in quotes if it starts with #, or remove it")
		return match{}
	}
	m := match{
		at: spec.At, agents: lowered(spec.Agent), tools: lowered(spec.Tool), endpoints: lowered(spec.Endpoint),
		reads: c.pathPatterns(spec.Read), writes: c.pathPatterns(spec.Write),
	}
	for i, name := range m.endpoints {
		if c.Origin.inRepository() && name != local && name != external {
			c.Mistakes.Add(spec.Endpoint[i].At, "a repository's file cannot name an endpoint", "write local or external, or move the rule to settings.yaml in abumi's home")
		}
	}
	for _, w := range spec.Command {
		pattern, err := parseCommand(w.Text)
		if err != nil {
			c.Mistakes.Add(w.At, fmt.Sprintf("command %q: %v", w.Text, err), "write one program and its words, such as git push --force; a list takes several")
		}
		m.commands = append(m.commands, pattern)
	}
	for _, w := range spec.Text {
		m.texts = append(m.texts, c.regexp(w))
	}
	return m
}

func (c *Compiled) regexp(w yamlfile.Word) *regexp.Regexp {
	re, err := regexp.Compile(w.Text)
	switch {
	case err != nil:
		c.Mistakes.Add(w.At, strings.TrimPrefix(err.Error(), "error parsing regexp: "), `write a regular expression in Go's syntax; put \ before a plain ( [ . * + or ?`)
	case strings.Contains(w.Text, "\b"):
		c.Mistakes.Add(w.At, `in double quotes, YAML turns \b into a backspace`, "put the pattern in single quotes")
	case re.MatchString(""):
		c.Mistakes.Add(w.At, "the pattern matches any text, even an empty one", "use + in place of *, or leave text out")
	}
	return re
}

func (c *Compiled) markElements(names []yamlfile.Word, load func() *model.Model) {
	if len(names) == 0 {
		return
	}
	if c.model = load(); c.model == nil {
		c.Mistakes.Add(names[0].At, "the confidential elements cannot be found while the model cannot be read", "mend what `abumi check` reports")
		return
	}
	mistakes := &c.Mistakes
	if !c.Origin.inRepository() { // it holds for every project, and most lack the element
		mistakes = new(diag.List)
	}
	for _, name := range names {
		if e := c.model.Refer(name.Text, name.At, mistakes); e != nil {
			c.elements = append(c.elements, element{id: e.ID, at: name.At})
		}
	}
}

func lowered(words []yamlfile.Word) []string {
	var texts []string
	for _, w := range words {
		texts = append(texts, strings.ToLower(strings.TrimSpace(w.Text)))
	}
	return texts
}

// reason falls back on what the rule was found to cover.
func (r rule) reason(subject string) string {
	return cmp.Or(r.Reason, "the rule covers "+subject)
}
