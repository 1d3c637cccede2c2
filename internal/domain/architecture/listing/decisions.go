package listing

import (
	"fmt"

	"abumi/internal/base/text"
	"abumi/internal/core/adr"
	"abumi/internal/core/model"
	"abumi/internal/domain/architecture/binding"
	"abumi/internal/domain/project"
)

// Decisions is the project's ADRs.
type Decisions struct {
	Decisions []Decision `json:"decisions"`
}

// Decision is an ADR of any status.
type Decision struct {
	ID           string     `json:"id"`
	Path         string     `json:"path"`
	Title        string     `json:"title"`
	Status       adr.Status `json:"status" enum:"proposed,accepted,rejected,deprecated,superseded" jsonschema:"Only an accepted one binds."`
	RawStatus    string     `json:"rawStatus,omitempty" jsonschema:"The status as the file words it."`
	Date         string     `json:"date,omitempty"`
	SupersededBy []string   `json:"supersededBy,omitempty"`
	Elements     []string   `json:"elements,omitempty" jsonschema:"The elements that it names."`
}

// AllDecisions lists the ADRs by folder and number.
func AllDecisions(p *project.Project) (Decisions, error) {
	rec, err := p.Record()
	if err != nil {
		return Decisions{}, err
	}
	return binding.FromLog(p, rec, "decision-list", listDecisions)
}

func listDecisions(log *adr.Log, m *model.Model, _ []string) (Decisions, error) {
	all, err := log.All()
	if err != nil {
		return Decisions{}, err
	}
	ties := adr.TieAll(m, all)
	var list Decisions
	for _, d := range all {
		shown := Decision{ID: d.ID, Path: d.Path, Title: d.Title, Status: d.Status, RawStatus: d.RawStatus, Date: d.Date}
		for _, link := range d.SupersededBy {
			shown.SupersededBy = append(shown.SupersededBy, link.ID)
		}
		for _, tie := range ties.OfDecision(d) {
			shown.Elements = append(shown.Elements, tie.Element.ID)
		}
		list.Decisions = append(list.Decisions, shown)
	}
	return list, nil
}

// Markdown gives a line for each decision.
func (l Decisions) Markdown() string { return list(text.Strings(l.Decisions), "decisions") }

// String gives the decision on one line.
func (d Decision) String() string {
	status := string(d.Status)
	if len(d.SupersededBy) > 0 {
		status += " by " + text.Some(d.SupersededBy, 3)
	}
	return fmt.Sprintf("%s [%s] %s (%s)", d.ID, status, d.Title, d.Path)
}
