package change

import (
	"context"
	"slices"

	"abumi/internal/base/fault"
	"abumi/internal/core/conformance"
	"abumi/internal/core/record"
	"abumi/internal/domain/project"
)

// Review is a change request with all that a person needs to judge it.
type Review struct {
	Request Request `json:"changeRequest"`
	Diff    string  `json:"diff" jsonschema:"For an open draft, against the record as it is now; otherwise as it was."`
	Stale   string  `json:"stale,omitempty" jsonschema:"Why the draft no longer fits the record, and cannot be approved."`
	Check   *Effect `json:"check,omitempty" jsonschema:"What approval would do to the findings of a check."`
}

// Effect is how a check differs under a changed record. A finding whose severity changes is in both lists.
type Effect struct {
	ErrorsBefore int                   `json:"errorsBefore"`
	ErrorsAfter  int                   `json:"errorsAfter"`
	Added        []conformance.Finding `json:"added"`
	Removed      []conformance.Finding `json:"removed"`
}

// Show returns a request, and for an open one what approving it here would do.
func Show(ctx context.Context, p *project.Project, id string) (Review, error) {
	request, err := Get(ctx, p, id)
	review := Review{Request: request, Diff: request.diff}
	if err != nil || request.Status != Open {
		return review, err
	}
	rec, err := p.RequireRecord()
	if err != nil {
		return review, err
	}
	e, err := request.replay(rec)
	if err != nil {
		review.Stale = err.Error()
		return review, nil //nolint:nilerr // being stale is what there is to show
	}
	review.Diff = e.diff()
	if review.Request.Warnings, err = warnings(ctx, p, e.after, request.Operations); err != nil {
		return review, err
	}
	review.Check, err = e.effect(ctx, p)
	return review, err
}

// replay plays a stored request on a record. It fails if the record has moved under it.
func (r *Request) replay(rec *record.Record) (*edit, error) {
	e, err := play(rec, slices.Clone(r.Operations), r.CreatedAt, true)
	if err != nil {
		return nil, err
	}
	for i, premise := range e.premises {
		if premise != r.premises[i] {
			return nil, inOperation(i, r.Operations[i], fault.Conflict.Errorf("what it would change has been edited since (%s)", r.Operations[i]))
		}
	}
	if len(e.files) == 0 {
		return nil, fault.Conflict.Errorf("the record says all of it already")
	}
	return e, nil
}

func (e *edit) effect(ctx context.Context, p *project.Project) (*Effect, error) {
	options := conformance.Options{Now: p.Now()}
	after, err := conformance.Check(ctx, e.after, p.Scanner(), options)
	if err != nil {
		return nil, err
	}
	// The real record goes last, since a check leaves a summary behind for the guard.
	before, err := conformance.Check(ctx, e.before, p.Scanner(), options)
	if err != nil {
		return nil, err
	}
	return &Effect{
		ErrorsBefore: before.Errors(), ErrorsAfter: after.Errors(),
		Added: beyond(after.Findings, before.Findings), Removed: beyond(before.Findings, after.Findings),
	}, nil
}

// beyond returns the findings that have no match among the others.
func beyond(findings, others []conformance.Finding) []conformance.Finding {
	identity := func(f conformance.Finding) [3]any { return [3]any{f.Rule, f.Severity, f.Place()} }
	matches := map[[3]any]int{}
	for _, f := range others {
		matches[identity(f)]++
	}
	return slices.DeleteFunc(slices.Clone(findings), func(f conformance.Finding) bool {
		matches[identity(f)]--
		return matches[identity(f)] >= 0
	})
}

// Records returns the record as it is, and as approving an open request would leave it.
func Records(ctx context.Context, p *project.Project, id string) (before, after *record.Record, err error) {
	request, err := Get(ctx, p, id)
	if err != nil {
		return nil, nil, err
	}
	if request.Status != Open {
		return nil, nil, fault.Conflict.Errorf("change request %s is %s: only an open one can be tried on the record", request.ID, request.Status)
	}
	rec, err := p.RequireRecord()
	if err != nil {
		return nil, nil, err
	}
	e, err := request.replay(rec)
	if err != nil {
		return nil, nil, err
	}
	return e.before, e.after, nil
}
