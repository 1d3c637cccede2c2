// Package plan turns a request into steps that respect the model: what is
// depended on is changed before what depends on it.
package plan

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"abumi/internal/base/text"
	"abumi/internal/core/model"
	"abumi/internal/core/record"
	"abumi/internal/core/relation"
	"abumi/internal/domain/architecture/binding"
	"abumi/internal/domain/loop/locate"
	"abumi/internal/domain/project"
)

// Plan is how to go about a task.
type Plan struct {
	Steps       []Step   `json:"steps" jsonschema:"In order: what is depended on comes first."`
	Constraints []string `json:"constraints" jsonschema:"The rules and decisions that bind the work."`
	Risks       []string `json:"risks" jsonschema:"Dependents, other sessions and known pitfalls."`
	Checks      []string `json:"checks" jsonschema:"What to run before finishing."`
	Notice      string   `json:"notice,omitempty" jsonschema:"Whether a language model worded the steps, or why it could not."`
}

// Step is the work in one element.
type Step struct {
	Element string   `json:"element"`
	Action  string   `json:"action"`
	Files   []string `json:"files" jsonschema:"Where to start."`
	After   []string `json:"after" jsonschema:"The elements of earlier steps that this one depends on."`
}

const (
	mostSteps       = 6
	mostConstraints = 8 // rules, and as many decisions
)

// For plans a task.
func For(ctx context.Context, p *project.Project, task string) (Plan, error) {
	rec, err := p.RequireRecord()
	if err != nil {
		return Plan{}, err
	}
	places, err := locate.Task(ctx, p, task)
	if err != nil {
		return Plan{}, err
	}
	g, err := p.Graph(ctx)
	if err != nil {
		return Plan{}, err
	}
	relations := relation.Of(rec.Model, g)
	elements := dependenciesFirst(concerned(places, task), relations)

	plan := Plan{Checks: checks(rec, relations, elements)}
	for i, e := range elements {
		plan.Steps = append(plan.Steps, step(rec.Model, e, places.Files, used(e, elements[:i], relations)))
	}
	if plan.Constraints, err = constraints(p, rec, elements, task); err != nil {
		return Plan{}, err
	}
	plan.reword(ctx, p, task)
	plan.Risks, err = risks(ctx, p, elements, relations)
	return plan, err
}

// concerned returns the elements that fit nearly as well as the best, or that
// fit and that the task mentions, without those around another of them.
func concerned(places locate.Places, task string) []*model.Element {
	const nearBest = 0.5
	var near []*model.Element
	for i, place := range places.Elements {
		fits := place.Score >= nearBest*places.Elements[0].Score || i < mostSteps && mentions(task, place.Element)
		if fits && place.Element.Kind != model.Person && len(near) < mostSteps {
			near = append(near, place.Element)
		}
	}
	return slices.DeleteFunc(slices.Clone(near), func(outer *model.Element) bool {
		return slices.ContainsFunc(near, func(e *model.Element) bool { return e != outer && model.Within(e.ID, outer.ID) })
	})
}

// mentions reports whether the task has the element's title as words of its own, in the singular or the plural.
func mentions(task string, e *model.Element) bool {
	words := func(s string) string {
		fields := strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		return strings.ReplaceAll(" "+strings.Join(fields, " ")+" ", "s ", " ")
	}
	return strings.Contains(words(task), words(e.Title()))
}

func step(m *model.Model, e *model.Element, likely []string, after []*model.Element) Step {
	s := Step{Element: e.ID, After: model.IDs(after), Action: "Make the part of the change that belongs in " + e.Title()}
	if e.Description != "" {
		s.Action += " (" + strings.TrimSuffix(text.Clip(text.Line(e.Description), 120), ".") + ")"
	}
	for _, file := range likely {
		if owner := m.OwnerOf(file); owner != nil && model.Within(owner.ID, e.ID) && len(s.Files) < 3 {
			s.Files = append(s.Files, file)
		}
	}
	if len(s.Files) == 0 {
		s.Files = e.Code[:min(len(e.Code), 3)]
	}
	return s
}

func constraints(p *project.Project, rec *record.Record, elements []*model.Element, task string) ([]string, error) {
	decisions, err := binding.Decisions(p, elements, task)
	if err != nil {
		return nil, err
	}
	rules := text.Strings(binding.Rules(rec, elements))
	return slices.Concat(text.Few(rules, mostConstraints, "rule"), text.Few(text.Strings(decisions), mostConstraints, "decision")), nil
}

// Markdown words the plan.
func (p Plan) Markdown() string {
	var page text.Page
	if len(p.Steps) == 0 {
		page.Paragraph("Nothing in the model fits this task, so there are no steps. Say it in the project's own terms.")
	} else {
		var steps strings.Builder
		for i, s := range p.Steps {
			fmt.Fprintf(&steps, "%d. %s\n", i+1, text.Line(s.String()))
		}
		page.Append("## Steps\n" + steps.String())
	}
	page.List("Constraints (binding)", p.Constraints)
	page.List("Risks", p.Risks)
	page.List("Checks", p.Checks)
	if p.Notice != "" {
		page.Paragraph(p.Notice)
	}
	return page.String()
}

// String gives the step on one line.
func (s Step) String() string {
	line := s.Element + ": " + strings.TrimSuffix(s.Action, ".") + "."
	if len(s.After) > 0 {
		line += " It builds on " + strings.Join(s.After, ", ") + "."
	}
	if len(s.Files) > 0 {
		line += " Start in `" + strings.Join(s.Files, "`, `") + "`."
	}
	return line
}
