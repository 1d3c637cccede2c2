package teams

import (
	"fmt"
	"slices"
	"strings"

	"abumi/internal/base/diag"
	"abumi/internal/base/text"
	"abumi/internal/core/team"
	"abumi/internal/domain/project"
)

// Review is a team's design, held against the checklist.
type Review struct {
	Team  string `json:"team"`
	Items []Item `json:"items"`
}

// Item is one point of the checklist.
type Item struct {
	Point    string    `json:"point"`
	Problems diag.List `json:"problems" jsonschema:"What would make a run go wrong."`
	Advice   diag.List `json:"advice"`
}

// Reviews is the result of checking some teams.
type Reviews struct {
	Teams []Review `json:"teams"`
}

// Check applies the checklist to the named team, or to each of the project's own if name is "".
// operations names the tools that abumi's catalogue offers.
func Check(p *project.Project, name string, operations []string) (Reviews, error) {
	names := []string{name}
	if name == "" {
		all, err := team.All(p.Tree)
		if err != nil {
			return Reviews{}, err
		}
		names = nil
		for _, source := range all {
			if source.File != "" {
				names = append(names, source.Name)
			}
		}
	}
	var reviews Reviews
	for _, name := range names {
		t, err := Open(p, name)
		if err == nil {
			err = t.CheckTools(operations)
		}
		if err != nil {
			return Reviews{}, err
		}
		review := Review{Team: t.Name}
		for _, point := range checklist() {
			d := design{Team: t, project: p, Item: &Item{Point: point.text}}
			point.check(d)
			review.Items = append(review.Items, *d.Item)
		}
		reviews.Teams = append(reviews.Teams, review)
	}
	return reviews, nil
}

// Failed reports whether any team has a problem.
func (r Reviews) Failed() bool {
	return slices.ContainsFunc(r.Teams, func(review Review) bool {
		return slices.ContainsFunc(review.Items, func(item Item) bool { return len(item.Problems) > 0 })
	})
}

// Markdown gives each point, with what falls short under it.
func (r Reviews) Markdown() string {
	if len(r.Teams) == 0 {
		return "The project has no team of its own. Write one with `abumi team new NAME`, or name a built-in one.\n"
	}
	var out strings.Builder
	for _, review := range r.Teams {
		fmt.Fprintf(&out, "# Team %s\n\n", text.Line(review.Team))
		for _, item := range review.Items {
			verdict := "ok"
			if len(item.Problems) > 0 {
				verdict = "PROBLEM"
			} else if len(item.Advice) > 0 {
				verdict = "advice"
			}
			fmt.Fprintf(&out, "- %s: %s\n", verdict, item.Point)
			for _, m := range slices.Concat(item.Problems, item.Advice) {
				fmt.Fprintf(&out, "  - %s\n", text.Line(fmt.Sprintf("%s: %s; %s", m.Place, m.Message, m.Fix)))
			}
		}
		out.WriteString("\n")
	}
	return out.String()
}
