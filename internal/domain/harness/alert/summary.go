package alert

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/domain/architecture/change"
	"abumi/internal/domain/project"
)

const (
	monthLayout = "2006-01"
	mostShown   = 3
)

// Tally counts alerts by what the guard did and what came of it.
type Tally struct {
	Blocks        int `json:"blocks"`
	Warnings      int `json:"warnings"`
	ResolvedAlone int `json:"resolvedAlone"`
	SteppedIn     int `json:"personSteppedIn"`
}

func (t *Tally) add(a Alert) {
	if a.Action == Blocked {
		t.Blocks++
	} else {
		t.Warnings++
	}
	if a.ResolvedAlone() {
		t.ResolvedAlone++
	} else if a.Person {
		t.SteppedIn++
	}
}

func (t Tally) total() int { return t.Blocks + t.Warnings }

// String gives the counts in words.
func (t Tally) String() string {
	return fmt.Sprintf("%s and %s; the agent resolved %d alone, and a person stepped in on %d",
		text.Count(t.Blocks, "block"), text.Count(t.Warnings, "warning"), t.ResolvedAlone, t.SteppedIn)
}

// Violation is the alerts of one rule.
type Violation struct {
	Rule string `json:"rule"`
	Tally
}

// String gives the rule and its counts.
func (v Violation) String() string { return v.Rule + ": " + v.Tally.String() }

// Summary is one month of the guard's work.
type Summary struct {
	Month string `json:"month"`
	Tally
	Frequent        []Violation       `json:"mostFrequent"`
	Recommendations []Recommendation  `json:"recommendations"`
	Drafts          []change.Proposed `json:"drafts,omitempty"`
}

// Summarize returns the summary of a month in UTC, given as YYYY-MM, or of this one for "".
func Summarize(ctx context.Context, p *project.Project, month string) (Summary, error) {
	s := Summary{Month: cmp.Or(month, p.Now().UTC().Format(monthLayout))}
	start, err := time.Parse(monthLayout, s.Month)
	if err != nil {
		return s, fault.Invalid.Errorf("%q is not a month: write it as %s", text.Clip(month, 40), p.Now().Format(monthLayout))
	}
	alerts, err := Between(ctx, p, start, start.AddDate(0, 1, 0))
	if err != nil {
		return s, err
	}
	rec, err := p.RequireRecord()
	if len(alerts) > 0 { // a team's gates raise them without a record
		rec, err = p.Record()
	}
	if err != nil {
		return s, err
	}
	byRule := map[string]Violation{}
	for _, a := range alerts {
		v := Violation{a.Rule, byRule[a.Rule].Tally}
		v.add(a)
		s.add(a)
		byRule[a.Rule] = v
	}
	violations := slices.SortedFunc(maps.Values(byRule), func(a, b Violation) int {
		return cmp.Or(b.total()-a.total(), b.Blocks-a.Blocks, cmp.Compare(a.Rule, b.Rule))
	})
	s.Frequent = violations[:min(len(violations), mostShown)]
	for _, v := range violations {
		if strings.HasPrefix(v.Rule, gatePrefix) {
			s.Recommendations = append(s.Recommendations, recommendGate(p.Tree, v)...)
		} else {
			s.Recommendations = append(s.Recommendations, recommend(rec, v)...)
		}
	}
	return s, nil
}

// Markdown words the month.
func (s Summary) Markdown() string {
	var page text.Page
	if s.total() == 0 {
		page.Paragraph("The guard raised no alert in " + s.Month + ".")
		return page.String()
	}
	page.Paragraph(fmt.Sprintf("%s: %s.", s.Month, s.Tally))
	page.List("Most frequent", text.Strings(s.Frequent))
	page.List("Recommendations", text.Strings(s.Recommendations))
	for _, draft := range s.Drafts {
		page.Append(draft.Markdown())
	}
	if len(s.draftable()) > 0 && len(s.Drafts) == 0 {
		page.Paragraph("`abumi alerts --month " + s.Month + " --propose` drafts those on rules, for a person to approve.")
	}
	return page.String()
}
