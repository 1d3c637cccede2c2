package conduct

import (
	"context"
	"errors"
	"slices"
	"strings"

	"abumi/internal/core/team"
	"abumi/internal/domain/teamwork/agent"
	"abumi/internal/domain/teamwork/run"
)

// inspect is loop C: the inspector reviews all outputs together, and each remark goes to the step that it is about.
func (m *move) inspect(ctx context.Context) error {
	l, inspector := m.lane, m.team.Inspector()
	c, outcome, err := consult[critique](ctx, m, call{agent: inspector, subject: m.allWork,
		instruction: "Review all the outputs together, for contradictions, gaps and loss of quality. Give each remark the id of its step." + severities})
	if err != nil && !errors.Is(err, agent.ErrUnreadable) {
		return err
	}
	l.Stage = run.Deciding
	l.Loops.C++
	if err != nil {
		m.say(run.Message, inspector.Name, "Review of the whole (loop C)", words(outcome))
		l.Trouble = &run.Trouble{Cause: run.Unreadable, From: run.Deciding, Title: "The verdict of " + inspector.Name + " on the whole cannot be read, so the work has not passed.",
			Views: []string{inspector.Name + ": " + words(outcome)}}
		return nil //nolint:nilerr // a person is asked instead
	}
	remarks := m.publish(inspector.Name, "Review of the whole (loop C)", c)
	l.Remarks = append(l.Remarks, remarks...)
	m.then = append(m.then, func(s *run.State) {
		for i, r := range c.Remarks {
			sendBack(stepNamed(s, r.Step), remarks[i])
		}
	})
	return nil
}

// stepNamed returns the step that an agent means. What fits none goes to the last.
func stepNamed(s *run.State, name string) *run.Lane {
	name = strings.TrimSpace(name)
	if i := slices.IndexFunc(s.Steps(), func(l run.Lane) bool { return strings.EqualFold(l.ID, name) }); i >= 0 {
		return &s.Lanes[i]
	}
	if own := lastStepOf(s, name); own != nil {
		return own
	}
	return &s.Lanes[len(s.Steps())-1]
}

// ruling is the producer's last word.
type ruling struct {
	Approve     bool             `json:"approve" jsonschema:"False if a BLOCK still stands, or the goal is not met."`
	Summary     string           `json:"summary" jsonschema:"What was produced and what remains, for the person who will decide."`
	Overrule    []overruling     `json:"overrule,omitempty" jsonschema:"Each suggestion that an agent should have taken, or should have left."`
	Conclusions []run.Conclusion `json:"conclusions,omitempty" jsonschema:"What later work should know of, if anything: decisions, procedures that worked, and what failed."`
}

type overruling struct {
	Step        string `json:"step"`
	Instruction string `json:"instruction"`
}

// decide has the producer settle what remains. It can overrule once; what it cannot approve goes to a person.
func (m *move) decide(ctx context.Context) error {
	l, producer := m.lane, m.team.Producer()
	r, outcome, err := consult[ruling](ctx, m, call{agent: producer, subject: m.allWork,
		instruction: "Decide what remains, now that the inspector has reviewed the whole and the agents have had their turn to mend it."})
	unreadable := errors.Is(err, agent.ErrUnreadable)
	if unreadable {
		r = ruling{Summary: words(outcome)}
	} else if err != nil {
		return err
	}
	l.Output = r.Summary
	m.say(run.Message, producer.Name, "Decision on the whole", r.Summary)
	m.then = append(m.then, func(s *run.State) { s.Conclusions = r.Conclusions })
	switch {
	case len(r.Overrule) > 0 && !l.Suggested:
		l.Suggested = true
		m.then = append(m.then, func(s *run.State) {
			for _, o := range r.Overrule {
				sendBack(stepNamed(s, o.Step), run.Remark{By: producer.Name, Severity: team.Block, Text: o.Instruction})
			}
		})
		return nil
	case l.Trouble != nil:
	case unreadable:
		m.raise(run.Unreadable, "the verdict of "+producer.Name+" cannot be read", run.Deciding)
	case !r.Approve || len(r.Overrule) > 0:
		m.raise(run.LoopSpent, producer.Name+" does not approve the work, and the review of the whole is over", run.Deciding)
	default:
		l.Stage = run.Offering
		return nil
	}
	l.Trouble.Views = append(l.Trouble.Views, producer.Name+": "+r.Summary)
	m.askToSettle()
	return nil
}
