package overview

import (
	"context"

	"abumi/internal/base/text"
	"abumi/internal/core/conformance"
	"abumi/internal/core/conformance/baseline"
	"abumi/internal/domain/project"
)

// mostPerRule is how many findings, and how many entries of the baseline, are listed for one rule.
const mostPerRule = 100

// Verdicts is how the code stands against each rule.
type Verdicts struct {
	Rules map[string]Verdict `json:"rules" jsonschema:"By name. One that nothing breaks is left out."`
}

// Markdown says how many rules are broken.
func (v Verdicts) Markdown() string {
	return text.Count(len(v.Rules), "rule") + " with findings or a baseline."
}

// Verdict is one rule's findings and baseline. The lists hold the first 100.
type Verdict struct {
	Findings      []conformance.Finding `json:"findings"`
	FindingCount  int                   `json:"findingCount"`
	Baseline      []Excused             `json:"baseline"`
	BaselineCount int                   `json:"baselineCount"`
}

// Excused is an entry of the baseline.
type Excused struct {
	Where   string `json:"where"`
	Subject string `json:"subject"`
	Fixed   bool   `json:"fixed,omitempty" jsonschema:"The violation is no longer there."`
}

// Judge checks the whole project, and sorts what it finds by rule.
func Judge(ctx context.Context, p *project.Project) (Verdicts, error) {
	rec, err := p.Record()
	if err != nil || len(rec.Rules) == 0 {
		return Verdicts{}, err
	}
	options := conformance.Options{Now: p.Now()}
	report, err := conformance.Check(ctx, rec, p.Scanner(), options)
	if err != nil {
		return Verdicts{}, err
	}
	debt, err := conformance.Survey(ctx, rec, p.Scanner(), options)
	if err != nil {
		return Verdicts{}, err
	}
	all := Verdicts{Rules: map[string]Verdict{}}
	for i := range report.Findings {
		name := report.Findings[i].Rule
		v := all.Rules[name]
		if v.FindingCount++; v.FindingCount <= mostPerRule {
			v.Findings = append(v.Findings, report.Findings[i])
		}
		all.Rules[name] = v
	}
	all.excuse(debt.Listed, false)
	all.excuse(debt.Stale, true)
	return all, nil
}

func (v Verdicts) excuse(keys []baseline.Key, fixed bool) {
	for _, k := range keys {
		one := v.Rules[k.Rule]
		if one.BaselineCount++; one.BaselineCount <= mostPerRule {
			one.Baseline = append(one.Baseline, Excused{k.Where, k.Subject, fixed})
		}
		v.Rules[k.Rule] = one
	}
}
