package memory

import (
	"context"
	"slices"
	"strings"

	"abumi/internal/base/fault"
	"abumi/internal/domain/project"
)

// Answer replies to one of a memory's doubts. They are numbered from 1, objections first.
type Answer struct {
	Doubt  int    `json:"doubt" jsonschema:"The doubt's number: objections first, then what is unverified, from 1."`
	Answer string `json:"answer"`
}

// Support adds to a memory's grounds and answers its doubts. However many agents do so,
// it stays unverified; a new doubt or scope ends a verification that it had.
func Support(ctx context.Context, p *project.Project, ref string, more Grounds, answers []Answer, by Actor) (Changed, error) {
	return amend(ctx, p, ref, func(_ context.Context, s shelf, r *row) (*Event, error) {
		return s.event(by, "added to its grounds"), r.support(more, answers)
	})
}

func (r *row) support(more Grounds, answers []Answer) error {
	if err := r.mustBeActive(); err != nil {
		return err
	}
	g := &r.Grounds
	for _, a := range answers {
		if err := within("answer", a.Answer, maxGround); err != nil {
			return err
		}
		var point *Point
		switch n := a.Doubt - 1; {
		case n < 0 || n >= len(g.Objections)+len(g.Unverified):
			return fault.Invalid.Errorf("memory %s has no doubt %d: `abumi memory show %s` numbers them", r.ID, a.Doubt, r.ID)
		case n < len(g.Objections):
			point = &g.Objections[n]
		default:
			point = &g.Unverified[n-len(g.Objections)]
		}
		if answer := cleanLine(a.Answer); answer != point.Answer {
			point.Answer, r.Verified = answer, nil
		}
	}
	doubted, err := g.add(more)
	if doubted {
		r.Verified = nil
	}
	return err
}

// Verify promotes a memory on a person's word, once its grounds, with those given here, are complete.
// A verified memory ranks a little higher and still does not bind.
func Verify(ctx context.Context, p *project.Project, ref string, more Grounds, answers []Answer, by Actor) (Changed, error) {
	if !by.Person {
		return Changed{}, fault.Denied.Errorf("only a person can verify a memory: ask the user")
	}
	return amend(ctx, p, ref, func(ctx context.Context, s shelf, r *row) (*Event, error) {
		if err := r.support(more, answers); err != nil {
			return nil, err
		}
		if missing := r.Grounds.Missing(); len(missing) > 0 {
			return nil, fault.Invalid.Errorf("memory %s cannot be verified without %s: give --evidence, --source, --applies-to or --answer",
				r.ID, strings.Join(missing, "; "))
		}
		r.Verified = &Stamp{By: by.Name, At: s.now()}
		return s.event(by, "verified"), s.confirm(ctx, r, by, nil)
	})
}

// doubts returns the objections and then what is unverified, as answers number them.
func (g Grounds) doubts() []Point { return slices.Concat(g.Objections, g.Unverified) }
