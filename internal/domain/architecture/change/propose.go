package change

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"abumi/internal/adapter/store"
	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/domain/project"
	"abumi/internal/domain/project/receipt"
)

const (
	maxOperations = 5000
	maxTitle      = 100 // characters
)

// Draft is a change that somebody asks for.
type Draft struct {
	Title      string      `json:"title,omitempty"` // by default, made from the operations
	Reason     string      `json:"reason"`
	Operations []Operation `json:"operations,omitempty"`
	Source     Source      `json:"source,omitempty" enum:"proposal,session,drift,commits,alerts"` // by default, FromProposal
	Author     string      `json:"-"`
	ByPerson   bool        `json:"-"`
	Session    string      `json:"sessionId,omitempty"`
	Again      bool        `json:"again,omitempty"` // ask also for what a person has rejected

	Rehearsal *Rehearsal `json:"rehearsal,omitempty"` // see [Draft.Rehearse]
}

// Proposed is the answer to a draft.
type Proposed struct {
	Request  *Request `json:"changeRequest,omitempty" jsonschema:"Left out if there was nothing to change."`
	Repeated bool     `json:"repeated,omitempty" jsonschema:"The same was asked before: this is that request, with its verdict if it has one."`
	Notices  []string `json:"notices,omitempty"`
}

// Propose stores a draft for a person to judge. It changes no file.
func Propose(ctx context.Context, p *project.Project, d Draft) (Proposed, error) {
	server, err := p.Server(ctx)
	switch {
	case err != nil:
		return Proposed{}, err
	case server == nil:
		return propose(ctx, p, d)
	}
	d.Rehearse(ctx, p)
	return Proposing.Send(ctx, server.For(d.Author, d.ByPerson), d)
}

func propose(ctx context.Context, p *project.Project, d Draft) (Proposed, error) {
	submit, err := Prepare(ctx, p, d)
	if err != nil {
		return Proposed{}, err
	}
	return submit(ctx)
}

// Prepare does the slow half of [Propose]: it checks the draft against the
// record and the code. submit stores it, and may be part of a transaction.
func Prepare(ctx context.Context, p *project.Project, d Draft) (submit func(context.Context) (Proposed, error), err error) {
	d.Source = cmp.Or(d.Source, FromProposal)
	if err := d.clean(); err != nil {
		return nil, err
	}
	r, err := open(ctx, p)
	if err != nil {
		return nil, err
	}
	var answer Proposed
	if d.Source.computed() && !d.Again {
		if answer, err = r.leaveOutRejected(ctx, &d); err != nil {
			return nil, err
		}
	}
	var request *Request
	if len(d.Operations) > 0 {
		if request, err = d.request(ctx, p); err != nil {
			return nil, err
		}
		if request.diff == "" {
			answer.Notices = append(answer.Notices, aheadNotice)
		}
	}
	return func(ctx context.Context) (Proposed, error) {
		return receipt.Once(ctx, r.Project, func(ctx context.Context) (Proposed, error) {
			err := r.submit(ctx, p, d, request, &answer)
			return answer, err
		})
	}, nil
}

func (d *Draft) clean() (err error) {
	if len(d.Operations) > maxOperations {
		return fault.Invalid.Errorf("a change request holds at most %d operations: make several", maxOperations)
	}
	if len(d.Operations) == 0 && !d.Source.computed() {
		return fault.Invalid.Errorf("there is nothing to propose: give operations, or the title and text of a decision")
	}
	for _, field := range []*string{&d.Title, &d.Reason, &d.Author} {
		if *field, err = cleanText("reason", *field); err != nil {
			return err
		}
	}
	if d.Reason = strings.TrimSpace(d.Reason); d.Reason == "" {
		return fault.Invalid.Errorf("the reason is empty: tell the reviewer why the record should change")
	}
	d.Operations = slices.Clone(d.Operations)
	for i := range d.Operations {
		if err := d.Operations[i].clean(); err != nil {
			return inOperation(i, d.Operations[i], err)
		}
	}
	if d.Rehearsal != nil {
		return d.Rehearsal.take(d.Operations)
	}
	return nil
}

// request plays the draft on the record, and keeps what it found there.
func (d *Draft) request(ctx context.Context, p *project.Project) (*Request, error) {
	rec, err := p.RequireRecord()
	if err != nil {
		return nil, err
	}
	_, head := p.Whereabouts(ctx)
	r := &Request{
		ID: store.NewID(idPrefix), Status: Open, Reason: d.Reason, Source: d.Source, Session: d.Session,
		Author: text.Clip(text.Line(d.Author), maxTitle), Head: head, CreatedAt: now(p), Operations: slices.Clone(d.Operations),
	}
	e, err := play(rec, r.Operations, r.CreatedAt, false)
	if err != nil && d.Rehearsal != nil {
		r.Operations = d.Operations
		r.Title, r.premises, r.Warnings = d.title(r.Operations), d.Rehearsal.premisesOf(r.Operations), d.Rehearsal.Warnings
		return r, nil
	}
	if err != nil {
		return nil, err
	}
	if len(e.files) == 0 {
		return nil, fault.Invalid.Errorf("the record says this already, so there is nothing to propose")
	}
	if _, err := e.destinations(p); err != nil {
		return nil, err
	}
	r.Title, r.premises, r.diff = d.title(r.Operations), e.premises, e.diff()
	r.Warnings, err = warnings(ctx, p, e.after, r.Operations)
	return r, err
}

func (d *Draft) title(operations []Operation) string {
	return text.Clip(text.Line(cmp.Or(d.Title, titleFor(operations))), maxTitle)
}

func titleFor(operations []Operation) string {
	if more := len(operations) - 1; more > 0 {
		return text.Clip(operations[0].String(), maxTitle-25) + ", and " + text.Count(more, "more edit")
	}
	return operations[0].String()
}
