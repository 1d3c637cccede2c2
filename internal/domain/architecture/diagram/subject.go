package diagram

import (
	"context"

	"abumi/internal/base/diag"
	"abumi/internal/core/conformance"
	"abumi/internal/core/model"
	"abumi/internal/core/owners"
	"abumi/internal/core/record"
	"abumi/internal/core/relation"
	"abumi/internal/domain/architecture/drift"
	"abumi/internal/domain/project"
)

// subject is a model, and all that the code says of it.
type subject struct {
	record    *record.Record
	relations *relation.Map
	owners    *owners.Roster
	findings  []conformance.Finding
	broken    map[diag.Place][]string // the rules that each line breaks
	drift     []drift.Finding
}

func study(ctx context.Context, p *project.Project, rec *record.Record) (*subject, error) {
	g, err := p.Graph(ctx)
	if err != nil {
		return nil, err
	}
	s := &subject{record: rec, relations: relation.Of(rec.Model, g), broken: map[diag.Place][]string{}}
	if s.owners, err = owners.NewRoster(rec.Tree, rec.Model); err != nil {
		return nil, err
	}
	report, err := conformance.Check(ctx, rec, p.Scanner(), conformance.Options{Now: p.Now()})
	if err != nil {
		return nil, err
	}
	s.findings = report.Findings
	for _, f := range s.findings {
		at := diag.Place{File: f.File, Line: f.Line}
		s.broken[at] = append(s.broken[at], f.Rule)
	}
	return s, nil
}

func studyRecord(ctx context.Context, p *project.Project) (*subject, error) {
	rec, err := p.Record()
	if err != nil {
		return nil, err
	}
	return study(ctx, p, rec)
}

// Draw lays out a view of the project. Drift is measured only if asked for, and moves nothing.
func Draw(ctx context.Context, p *project.Project, request Request, withDrift bool) (View, error) {
	s, err := studyRecord(ctx, p)
	if err != nil {
		return View{}, err
	}
	if withDrift && p.HasRecord() {
		report, err := drift.Measure(ctx, p)
		if err != nil {
			return View{}, err
		}
		s.drift = report.Findings
	}
	return s.view(request)
}

func (s *subject) view(request Request) (View, error) {
	focus, reveal, err := s.focus(request)
	if err != nil {
		return View{}, err
	}
	v := s.gather(focus)
	if err := v.narrow(request.Around); err != nil {
		return View{}, err
	}
	v.fold(request.Page, reveal)
	err = v.finish()
	return *v, err
}

// focus returns the element to look into, which is nil at the top, and the id of the box that must not be folded.
func (s *subject) focus(request Request) (focus *model.Element, reveal string, err error) {
	m := s.record.Model
	switch {
	case request.Reveal != "":
		e, err := m.Find(request.Reveal)
		if err != nil {
			return nil, "", err
		}
		return e.Parent, e.ID, nil
	case request.Inside == Top:
		return nil, "", nil
	case request.Inside != "":
		focus, err = m.Find(request.Inside)
		return focus, "", err
	}
	for level := m.Roots(); len(level) == 1 && len(level[0].Children) > 0; level = focus.Children {
		focus = level[0]
	}
	return focus, "", nil
}

// finish chooses the links, and lays out and draws the view.
func (v *View) finish() error {
	v.line()
	v.thin()
	v.rank()
	v.measure()
	if err := v.place(); err != nil {
		return err
	}
	v.draw()
	return nil
}
