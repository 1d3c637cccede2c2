package binding

import (
	"abumi/internal/base/text"
	"abumi/internal/core/adr"
	"abumi/internal/core/rule"
)

// WholeRule returns a rule with nothing cut short.
func WholeRule(r *rule.Rule) Rule {
	return Rule{Name: r.Name, Severity: r.Severity, Statement: r.Statement(), ADR: r.ADR, Fix: r.Fix}
}

// WholeDecision returns a decision of any status with nothing cut short.
func WholeDecision(d *adr.Decision) Decision {
	return Decision{ID: d.ID, Title: d.Title, Status: string(d.Status), Path: d.Path, Summary: text.Line(d.Summary)}
}
