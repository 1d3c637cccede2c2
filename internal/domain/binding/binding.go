// Package binding answers which decisions and rules bind some elements, in the
// form that briefings, plans and impact reports show them.
package binding

import (
	"fmt"
	"slices"

	"abumi/internal/base/text"
	"abumi/internal/core/adr"
	"abumi/internal/core/model"
	"abumi/internal/core/record"
	"abumi/internal/core/rule"
	"abumi/internal/domain/search"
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

// Decisions returns the decisions in force that bear on the elements or on the
// task, which may be empty. Those that the elements' rules cite come first, and
// then the closer a decision is to both, the earlier it stands.
func Decisions(rec *record.Record, elements []*model.Element, task string) ([]Decision, error) {
	all, err := rec.Decisions.All()
	if err != nil {
		return nil, err
	}
	inForce := slices.DeleteFunc(slices.Clone(all), func(d *adr.Decision) bool { return !d.Binds() })
	tied := tiedTo(adr.TieAll(rec.Model, inForce), elements)
	matched := matching(inForce, task)
	both := slices.DeleteFunc(slices.Clone(matched), func(d *adr.Decision) bool { return !slices.Contains(tied, d) })

	var decisions []Decision
	seen := map[[2]string]bool{}
	for _, d := range slices.Concat(cited(rec, elements), both, tied, matched) {
		if key := [2]string{d.Path, d.ID}; !seen[key] {
			seen[key] = true
			decisions = append(decisions, Decision{
				ID: d.ID, Title: text.Clip(d.Title, 120), Status: string(d.Status), Path: d.Path, Summary: text.Clip(text.Line(d.Summary), 220),
			})
		}
	}
	return decisions, nil
}

func cited(rec *record.Record, elements []*model.Element) []*adr.Decision {
	var decisions []*adr.Decision
	for _, r := range rec.Rules.Binding(elements...) {
		if r.ADR == "" {
			continue
		}
		// `check` reports a citation that leads nowhere.
		if d, err := rec.Decisions.Find(r.ADR); err == nil && d.Binds() {
			decisions = append(decisions, d)
		}
	}
	return decisions
}

// tiedTo returns the decisions about the elements or what is around them, and then about what is inside them.
func tiedTo(ties *adr.Ties, elements []*model.Element) []*adr.Decision {
	var decisions []*adr.Decision
	seen := map[*adr.Decision]bool{}
	for queue := slices.Clone(elements); len(queue) > 0; queue = append(queue[1:], queue[0].Children...) {
		for _, tie := range ties.OfElement(queue[0]) {
			if !seen[tie.Decision] {
				seen[tie.Decision], decisions = true, append(decisions, tie.Decision)
			}
		}
	}
	return decisions
}

// matching returns the few decisions whose words fit the task, best first.
func matching(decisions []*adr.Decision, task string) []*adr.Decision {
	const most = 3
	if task == "" {
		return nil
	}
	var (
		index    search.Index[*adr.Decision]
		analyzer search.Analyzer
		found    []*adr.Decision
	)
	for _, d := range decisions {
		index.Put(d, search.Document{Words: analyzer.Analyze(search.Field{Text: d.Title, Weight: 3}, search.Field{Text: d.Summary})})
	}
	for _, hit := range index.Search(search.Query[*adr.Decision]{Text: task, Limit: most}) {
		if hit.Score >= search.Relevant {
			found = append(found, hit.Key)
		}
	}
	return found
}
