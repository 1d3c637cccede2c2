// Package binding answers which decisions and rules bind some elements, in the
// form that briefings, plans and impact reports show them.
package binding

import (
	"fmt"

	"abumi/internal/base/text"
	"abumi/internal/core/model"
	"abumi/internal/core/record"
	"abumi/internal/core/rule"
)

// Decision is an ADR that is in force.
type Decision struct {
	ID      string `json:"id"`
	Title   string `json:"title"`
	Status  string `json:"status"`
	Path    string `json:"path"`
	Summary string `json:"summary,omitempty"`
}

// String gives the decision on one line.
func (d Decision) String() string {
	line := fmt.Sprintf("%s %s (%s)", d.ID, d.Title, d.Path)
	if d.Summary != "" {
		line += ": " + d.Summary
	}
	return text.Line(line)
}

// Rule is a rule of the record.
type Rule struct {
	Name      string        `json:"name"`
	Severity  rule.Severity `json:"severity" enum:"critical,high,medium,low"`
	Statement string        `json:"statement"`
	ADR       string        `json:"adr,omitempty"`
	Fix       string        `json:"fix,omitempty"`
}

// String gives the rule on one line.
func (r Rule) String() string {
	line := fmt.Sprintf("%s (%s): %s", r.Name, r.Severity, r.Statement)
	if r.ADR != "" {
		line += " [" + r.ADR + "]"
	}
	if r.Fix != "" {
		line += ". Instead: " + r.Fix
	}
	return text.Line(line)
}

// Rules returns the rules that bind any of the elements, in the order of [rule.Set.Binding].
func Rules(rec *record.Record, elements []*model.Element) []Rule {
	var rules []Rule
	for _, r := range rec.Rules.Binding(elements...) {
		rules = append(rules, Rule{Name: r.Name, Severity: r.Severity, Statement: text.Clip(r.Statement(), 240), ADR: r.ADR, Fix: text.Clip(r.Fix, 160)})
	}
	return rules
}
