// Package impact answers what a change would touch, and what governs a file.
package impact

import (
	"context"
	"slices"

	"abumi/internal/core/model"
	"abumi/internal/core/owners"
	"abumi/internal/core/record"
	"abumi/internal/domain/architecture/binding"
	"abumi/internal/domain/loop/session"
	"abumi/internal/domain/project"
)

// Request names what would change. Its parts add up.
type Request struct {
	Element   string   `json:"element,omitempty" jsonschema:"An element's id or name."`
	Files     []string `json:"files,omitempty" jsonschema:"Files or folders, from the project's root. More exact than an element."`
	Base      string   `json:"base,omitempty" jsonschema:"Take the files changed since the work left this branch or commit. HEAD gives what is uncommitted."`
	Branch    string   `json:"branch,omitempty" jsonschema:"Take the files that merging this other branch would change."`
	SessionID string   `json:"sessionId,omitempty" jsonschema:"Your own session, to leave it out."`
}

// Report is what a change would touch.
type Report struct {
	Elements   []string           `json:"elements" jsonschema:"The ids of the elements that change."`
	Files      []string           `json:"files" jsonschema:"The files that change, where files were asked about."`
	Dependents []Dependent        `json:"dependents" jsonschema:"Nearest first."`
	Importers  []string           `json:"importers" jsonschema:"The files, tests aside, that import the changed code themselves."`
	Tests      []string           `json:"tests" jsonschema:"The test files that reach the changed code, nearest first."`
	Owners     []string           `json:"owners" jsonschema:"Those of the changed code, then those of its dependents."`
	Decisions  []binding.Grounded `json:"decisions"`
	Rules      []binding.Rule     `json:"rules"`
	Sessions   []session.Conflict `json:"sessions" jsonschema:"The live leases on the changed elements and their dependents."`
	Omitted    map[string]int     `json:"omitted,omitempty" jsonschema:"How many of each list did not fit."`
	Notices    []string           `json:"notices,omitempty"`
}

// Dependent is an element that the change reaches.
type Dependent struct {
	ID       string   `json:"id"`
	Distance int      `json:"distance" jsonschema:"1 if it uses a changed element itself, 2 if through one other, and so on."`
	Path     []string `json:"path" jsonschema:"The elements from this one to the changed one."`
	Via      []string `json:"via,omitempty" jsonschema:"The imports and declared uses that bear the path out."`
	Owners   []string `json:"owners,omitempty"`
}

// Of returns all that the change would touch. A store that cannot be reached costs it only the sessions.
func Of(ctx context.Context, p *project.Project, request Request) (Report, error) {
	p.ListAhead()
	rec, err := p.Record()
	if err != nil {
		return Report{}, err
	}
	c, err := changeOf(ctx, p, rec, request)
	if err != nil {
		return Report{}, err
	}
	g, err := c.scanner.All(ctx)
	if err != nil {
		return Report{}, err
	}
	roster, err := owners.NewRoster(rec.Tree, rec.Model)
	if err != nil {
		return Report{}, err
	}
	found := spread(rec.Model, g, c)
	r := Report{Elements: model.IDs(c.elements), Files: c.files, Importers: found.importers(), Tests: found.tests(), Notices: c.notices}
	for _, v := range found.dependents {
		r.Dependents = append(r.Dependents, Dependent{
			ID: v.element.ID, Distance: v.distance, Path: v.path(), Via: v.evidence(), Owners: roster.OfElement(v.element),
		})
	}
	r.Owners = r.toTell(roster, c)
	if err := r.addBinding(p, rec, c); err != nil {
		return Report{}, err
	}
	if r.Sessions, err = Meeting.Run(ctx, p, Ground{r.touched(), request.SessionID}); err != nil {
		r.Notices = append(r.Notices, "The sessions at work are missing: "+err.Error())
	}
	if !p.HasRecord() {
		r.Notices = append(r.Notices, "This project has no record, so only files are listed. `abumi init` writes one.")
	}
	return r, nil
}

// Meeting is the errand that finds who is at work on some ground.
var Meeting = project.Errand[Ground, []session.Conflict]{Name: "relay_conflicts", Reads: true, Do: meet}

// Ground is some elements, and the session that asks.
type Ground struct {
	Elements  []string `json:"elements"`
	SessionID string   `json:"sessionId,omitempty"`
}

func meet(ctx context.Context, p *project.Project, g Ground) ([]session.Conflict, error) {
	return session.Conflicts(ctx, p, g.Elements, session.Self{Session: g.SessionID})
}

func (r *Report) toTell(roster *owners.Roster, c *change) []string {
	var all []string
	for _, e := range c.whole {
		all = append(all, roster.OfElement(e)...)
	}
	for _, file := range c.files {
		all = append(all, roster.OfFile(file)...)
	}
	for _, d := range r.Dependents {
		all = append(all, d.Owners...)
	}
	for _, file := range r.Importers {
		all = append(all, roster.OfFile(file)...)
	}
	return distinct(all)
}

func (r *Report) addBinding(p *project.Project, rec *record.Record, c *change) error {
	rules := involvedRules(rec, c)
	for _, involved := range rules {
		r.Rules = append(r.Rules, binding.WholeRule(involved))
	}
	var err error
	r.Decisions, _, err = binding.Grounds(p, rules, c.whole, c.files)
	return err
}

// touched returns the ids of the changed elements and of their dependents.
func (r *Report) touched() []string {
	ids := slices.Clone(r.Elements)
	for _, d := range r.Dependents {
		ids = append(ids, d.ID)
	}
	return ids
}

// distinct keeps the first of each item.
func distinct[T comparable](items []T) []T {
	seen := map[T]bool{}
	return slices.DeleteFunc(items, func(item T) bool {
		known := seen[item]
		seen[item] = true
		return known
	})
}
