// Package drift measures how far the record and the code have come apart, and drafts the edits that join them again.
package drift

import (
	"context"
	"fmt"
	"math"
	"slices"

	"abumi/internal/base/text"
	"abumi/internal/domain/architecture/change"
	"abumi/internal/domain/project"
)

// Kind is a way in which the record can be untrue.
type Kind string

// The kinds of drift.
const (
	UnownedCode   Kind = "unowned-code"
	MissingCode   Kind = "missing-code"
	UndeclaredUse Kind = "undeclared-dependency"
	UnusedUse     Kind = "unused-dependency"
	StaleDecision Kind = "stale-decision"
)

// words returns the heading for a kind, and what is counted for it.
func (k Kind) words() (heading, unit string) {
	switch k {
	case UnownedCode:
		return "Code that no element owns", "file"
	case MissingCode:
		return "Elements whose code is gone", "element"
	case UndeclaredUse:
		return "Dependencies that are not declared", "dependency"
	case UnusedUse:
		return "Declared dependencies that no longer exist", "use"
	default:
		return "Decisions that name what is gone", "decision"
	}
}

// Finding is one place where the record is untrue.
type Finding struct {
	Kind     Kind     `json:"kind" enum:"unowned-code,missing-code,undeclared-dependency,unused-dependency,stale-decision"`
	Element  string   `json:"element,omitempty"`
	To       string   `json:"to,omitempty" jsonschema:"The other end of a dependency."`
	File     string   `json:"file"`
	Line     int      `json:"line,omitempty"`
	Message  string   `json:"message"`
	Evidence []string `json:"evidence" jsonschema:"At most ten pieces."`
}

const mostEvidence = 10

// String gives the message with its first evidence.
func (f Finding) String() string {
	const shown = 3
	return f.Message + ": " + text.Some(f.Evidence, shown)
}

// Share is how much has drifted of what one kind looks at.
type Share struct {
	Kind    Kind `json:"kind"`
	Drifted int  `json:"drifted"`
	Checked int  `json:"checked"`
}

// Formula says how a score is worked out.
const Formula = "100 × (1 − the mean share that has drifted, over the kinds that have something to check), rounded down"

// Report is all the drift of a project.
type Report struct {
	Score    int       `json:"score" jsonschema:"From 0 to 100. It is 100 only with no drift."`
	Formula  string    `json:"formula"`
	Shares   []Share   `json:"shares"`
	Findings []Finding `json:"findings"`
}

// Measure sets the record against the code. It writes nothing but caches.
func Measure(ctx context.Context, p *project.Project) (Report, error) {
	s, err := current(ctx, p)
	if err != nil {
		return Report{}, err
	}
	return s.report(ctx, p)
}

func (s *survey) report(ctx context.Context, p *project.Project) (Report, error) {
	r := Report{Formula: Formula}
	r.add(s.unownedFindings())
	r.add(s.missingFindings())
	r.add(s.undeclaredFindings())
	r.add(s.unusedFindings())
	share, findings, err := s.decisionFindings(ctx, p)
	r.add(share, findings)
	r.Score = score(r.Shares)
	return r, err
}

func (r *Report) add(share Share, findings []Finding) {
	for i := range findings {
		f := &findings[i]
		f.Kind, f.Evidence = share.Kind, f.Evidence[:min(len(f.Evidence), mostEvidence)]
	}
	r.Shares, r.Findings = append(r.Shares, share), append(r.Findings, findings...)
}

func score(shares []Share) int {
	var sum, kinds float64
	for _, s := range shares {
		if s.Checked > 0 {
			sum, kinds = sum+float64(s.Drifted)/float64(s.Checked), kinds+1
		}
	}
	if sum == 0 {
		return 100
	}
	const roundingError = 1e-9
	return min(int(math.Floor(100*(1-sum/kinds)+roundingError)), 99)
}

// Markdown gives the score and the findings by kind.
func (r Report) Markdown() string {
	const mostOfAKind = 50
	var page text.Page
	if len(r.Findings) == 0 {
		page.Paragraph("Drift score: 100/100. The record matches the code.")
		return page.String()
	}
	page.Paragraph(fmt.Sprintf("Drift score: %d/100, which is %s.", r.Score, r.Formula))
	for _, share := range r.Shares {
		lines := text.Strings(slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return f.Kind != share.Kind }))
		if more := len(lines) - mostOfAKind; more > 0 {
			lines = append(lines[:mostOfAKind], fmt.Sprintf("and %d more, which --json lists", more))
		}
		heading, unit := share.Kind.words()
		page.List(fmt.Sprintf("%s (%d of %s)", heading, share.Drifted, text.Count(share.Checked, unit)), lines)
	}
	return page.String()
}

// Outcome is the drift of a project and, if one was asked for, the draft that mends it.
type Outcome struct {
	Report
	change.Proposed
}

// Markdown gives the report and then the draft.
func (o Outcome) Markdown() string {
	var page text.Page
	page.Append(o.Report.Markdown())
	switch draft := o.Proposed.Markdown(); {
	case draft != "":
		page.Append(draft)
	case len(o.Findings) > 0:
		page.Paragraph("`abumi drift --propose` drafts the edits that bring the record in line.")
	}
	return page.String()
}
