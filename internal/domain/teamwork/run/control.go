package run

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"abumi/internal/adapter/store"
	"abumi/internal/adapter/trace"
	"abumi/internal/base/diag"
	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/core/team"
	"abumi/internal/domain/loop/session"
	"abumi/internal/domain/loop/traces"
	"abumi/internal/domain/oversight/checkpoint"
	"abumi/internal/domain/oversight/question"
	"abumi/internal/domain/project"
)

// Steer leaves a live update for one agent of a run, or for all if to is "".
func Steer(ctx context.Context, p *project.Project, id, by, to, message string) (Summary, error) {
	message, err := session.Clean("message", message)
	if err != nil {
		return Summary{}, err
	}
	r, err := amend(ctx, p, id, func(ctx context.Context, r *row) error {
		if r.Status.Over() || r.ending() {
			return fault.Conflict.Errorf("run %s is past steering: start another with what you want changed", id)
		}
		if err := r.hasAgent(to); err != nil {
			return err
		}
		subject := "Live update for everyone"
		if to != "" {
			subject = "Live update for " + to
		}
		err := Post(ctx, p, id, store.NewID("steer "), Entry{Kind: Steering, From: by, To: to, Subject: subject, Text: message})
		if err != nil || r.Status != Waiting || r.Whole().Asked != AskedToMerge {
			return err
		}
		// What is on offer was made without it, so nobody may approve that any more.
		if err := question.Withdraw(ctx, p, id); err != nil {
			return err
		}
		return r.queue(ctx, p)
	})
	return r.Summary, err
}

func (s *State) hasAgent(name string) error {
	if name == "" {
		return nil
	}
	t, err := team.Parse(s.Source)
	if err != nil || t.Agent(name) != nil {
		return err
	}
	return fault.NotFound.Errorf("the team %s has no agent %q: %s", s.Team, text.Clip(name, 80), diag.Suggest(name, t.Agents.Keys()))
}

// queue lets a run go on. It goes on where the person who asks is: on the server, or in their own process.
func (s *State) queue(ctx context.Context, p *project.Project) error {
	s.Status, s.Reason, s.EndedAt = Queued, "", time.Time{}
	s.Served = s.Root == "" || p.Guest != nil
	return save(ctx, p, s, "")
}

// Resume queues a run that has failed or was interrupted. Any other stays as it is.
func Resume(ctx context.Context, p *project.Project, id string) (Summary, error) {
	r, err := amend(ctx, p, id, func(ctx context.Context, r *row) error {
		if r.Status != Failed && r.Status != Interrupted && r.Status != Queued {
			return nil
		}
		return r.queue(ctx, p)
	})
	return r.Summary, err
}

// Answered is a question after its answer, and the runs that waited for it.
type Answered struct {
	Question question.Question `json:"question"`
	Runs     []Summary         `json:"runs"`
}

// Decide answers a question, and queues the runs that it held up.
func Decide(ctx context.Context, p *project.Project, id string, answer question.Answer) (a Answered, err error) {
	db, err := p.Store(ctx)
	if err != nil {
		return Answered{}, err
	}
	err = db.Write(ctx, func(ctx context.Context) error {
		a = Answered{}
		if a.Question, err = question.Decide(ctx, p, id, answer); err != nil {
			return err
		}
		held, err := rows(ctx, p, `awaits LIKE $2`, "%"+a.Question.ID+"%")
		for i := 0; i < len(held) && err == nil; i++ {
			if held[i].Status == Waiting {
				err = held[i].queue(ctx, p)
			}
			a.Runs = append(a.Runs, held[i].Summary)
		}
		return err
	})
	return a, err
}

// Cancel ends a run. Its owner, if it has one, stops its agents within a second. All its work stays.
func Cancel(ctx context.Context, p *project.Project, id, by string) (Summary, error) {
	r, err := amend(ctx, p, id, func(ctx context.Context, r *row) error {
		switch {
		case r.Status == Cancelled:
			return nil
		case r.Status.Over():
			return fault.Conflict.Errorf("run %s has already ended: it is %s", id, r.Status)
		case r.ending() && r.Status != Failed:
			return fault.Conflict.Errorf("run %s has been approved, and may be merged already: let it end, with `abumi run --resume %[1]s` if it has stopped", id)
		}
		if err := r.End(ctx, p, Cancelled, fmt.Sprintf("Cancelled by %s. Its work stays on the branch %s.", by, r.Branch)); err != nil {
			return err
		}
		return save(ctx, p, &r.State, "")
	})
	return r.Summary, err
}

// End gives a run its last status, or that of a failure, and frees what it held. Call it in the Write that saves the run.
func (s *State) End(ctx context.Context, p *project.Project, status Status, reason string) error {
	db, err := p.Store(ctx)
	if err != nil {
		return err
	}
	s.Status, s.Reason, s.EndedAt = status, checkpoint.For(p, "", nil).Kept(strings.TrimSpace(reason)), p.Now().UTC()
	if err := s.freeLeases(ctx, p); err != nil {
		return err
	}
	if err := Post(ctx, p, s.ID, store.NewID("end "), Entry{Kind: Notice, Text: s.Reason}); err != nil || !status.Over() {
		return err
	}
	for i := range s.Lanes {
		s.Lanes[i].Question, s.Lanes[i].Asked = "", ""
	}
	s.endTrace(ctx, p)
	if _, err := db.Exec(ctx, `DELETE FROM run_entries WHERE project = $1 AND run = $2 AND kind = $3`, db.ID, s.ID, Note); err != nil {
		return err
	}
	if s.Merged != "" { // the repository has its commits now
		if _, err := db.Exec(ctx, `DELETE FROM run_packs WHERE project = $1 AND run = $2`, db.ID, s.ID); err != nil {
			return err
		}
	}
	return question.Withdraw(ctx, p, s.ID)
}

func (s *State) freeLeases(ctx context.Context, p *project.Project) error {
	if s.Session == "" {
		return nil
	}
	held, err := session.Get(ctx, p, s.Session)
	if err == nil && held.Live() {
		_, err = session.Cancel(ctx, p, s.Session)
	}
	if slices.Contains([]fault.Kind{fault.NotFound, fault.Conflict}, fault.KindOf(err)) {
		return nil
	}
	return err
}

func (s *State) endTrace(ctx context.Context, p *project.Project) {
	ctx, done := traces.Record(trace.Without(ctx), p, s.ID)
	defer done()
	var err error
	if s.Status != Done {
		err = errors.New(string(s.Status))
	}
	_, span := trace.Resume(ctx, s.ID)
	span.End(s.Reason, err)
}
