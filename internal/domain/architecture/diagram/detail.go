package diagram

import (
	"cmp"
	"context"
	"slices"

	"abumi/internal/base/diag"
	"abumi/internal/base/lists"
	"abumi/internal/base/text"
	"abumi/internal/core/conformance"
	"abumi/internal/core/model"
	"abumi/internal/domain/architecture/binding"
	"abumi/internal/domain/project"
)

// mostListed bounds each list of a detail. Its count is given beside it.
const mostListed = 200

// Detail is what stands behind a box.
type Detail struct {
	ID          string                `json:"id"`
	Title       string                `json:"title"`
	Kind        string                `json:"kind"`
	Description string                `json:"description,omitempty"`
	Technology  string                `json:"technology,omitempty"`
	Tags        []string              `json:"tags"`
	Owners      []string              `json:"owners"`
	Code        []string              `json:"code"`
	Children    int                   `json:"children"`
	Decisions   []binding.Decision    `json:"decisions"`
	Rules       []binding.Rule        `json:"rules"`
	Dependents  []Neighbour           `json:"dependents"`
	Uses        []Neighbour           `json:"uses"`
	Findings    []conformance.Finding `json:"findings"`
	Violations  int                   `json:"violations"`
	Files       []string              `json:"files" jsonschema:"Its own, and none of its parts'."`
	FileCount   int                   `json:"fileCount"`
}

// Neighbour is the other end of a link, in the view that has the element.
type Neighbour struct {
	Crumb
	Imports int `json:"imports"`
}

// Describe returns what binds an element, what it touches and what it is made of.
func Describe(ctx context.Context, p *project.Project, ref string) (Detail, error) {
	s, err := studyRecord(ctx, p)
	if err != nil {
		return Detail{}, err
	}
	e, err := s.record.Model.Find(ref)
	if err != nil {
		return Detail{}, err
	}
	d := Detail{
		ID: e.ID, Title: e.Title(), Kind: string(e.Kind), Description: e.Description, Technology: e.Technology, Tags: e.Tags, Code: e.Code,
		Owners: s.owners.OfElement(e), Children: len(e.Children), Rules: binding.Rules(s.record, []*model.Element{e}),
	}
	links := s.gather(e.Parent).Links
	slices.SortStableFunc(links, func(a, b *Link) int { return b.Imports - a.Imports })
	for _, l := range links {
		if l.To == e.ID && len(d.Dependents) < mostListed {
			d.Dependents = append(d.Dependents, Neighbour{Crumb{l.From, l.from.Title}, l.Imports})
		} else if l.From == e.ID && len(d.Uses) < mostListed {
			d.Uses = append(d.Uses, Neighbour{Crumb{l.To, l.to.Title}, l.Imports})
		}
	}
	for _, f := range s.findings {
		if owner := s.record.Model.OwnerOf(f.File); owner != nil && model.Within(owner.ID, e.ID) {
			if d.Violations++; d.Violations <= mostListed {
				d.Findings = append(d.Findings, f)
			}
		}
	}
	files := s.relations.Files(e)
	d.FileCount = len(files)
	for _, file := range files[:min(len(files), mostListed)] {
		d.Files = append(d.Files, file.Path)
	}
	d.Decisions, err = binding.Decisions(p, []*model.Element{e}, "")
	return d, err
}

// Markdown names the element and what binds it.
func (d Detail) Markdown() string {
	var page text.Page
	page.Title(d.ID)
	page.List("Decisions", text.Strings(d.Decisions))
	page.List("Rules", text.Strings(d.Rules))
	return page.String()
}

// Evidence is what stands behind a link.
type Evidence struct {
	From     Crumb    `json:"from"`
	To       Crumb    `json:"to"`
	Declared []string `json:"declared" jsonschema:"The uses that the model declares, each as FROM uses TO."`
	Imports  []Import `json:"imports" jsonschema:"Those that break a rule first."`
	Count    int      `json:"count"`
}

// Import is one line of code.
type Import struct {
	diag.Place
	Import string   `json:"import"`
	Rules  []string `json:"rules" jsonschema:"Those that it breaks."`
}

// Behind returns the imports behind the link between two boxes of the view into an element.
func Behind(ctx context.Context, p *project.Project, inside, from, to string) (Evidence, error) {
	s, err := studyRecord(ctx, p)
	if err != nil {
		return Evidence{}, err
	}
	focus, _, err := s.focus(Request{Inside: inside})
	if err != nil {
		return Evidence{}, err
	}
	e := Evidence{From: Crumb{from, from}, To: Crumb{to, to}}
	for _, r := range s.relations.All() {
		a, b, shown := lift(r, focus)
		if !shown || a.ID != from || b.ID != to {
			continue
		}
		if e.From.Title, e.To.Title = a.Title(), b.Title(); r.Use != nil && len(e.Declared) < mostListed {
			e.Declared = append(e.Declared, r.From.ID+" uses "+r.To.ID+when(r.Use.Description != "", ": "+r.Use.Description))
		}
		for _, edge := range r.Imports {
			at := diag.Place{File: edge.File, Line: edge.Line}
			e.Imports = append(e.Imports, Import{at, edge.Import, s.broken[at]})
		}
	}
	slices.SortFunc(e.Imports, func(a, b Import) int {
		return cmp.Or(lists.TrueFirst(a.Rules != nil, b.Rules != nil), a.Compare(b.Place))
	})
	e.Count, e.Imports = len(e.Imports), e.Imports[:min(len(e.Imports), mostListed)]
	return e, nil
}

// Markdown lists the places.
func (e Evidence) Markdown() string {
	var page text.Page
	page.List(e.From.ID+" uses "+e.To.ID, text.Strings(e.Imports))
	return page.String()
}
