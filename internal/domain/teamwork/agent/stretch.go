package agent

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"

	"abumi/internal/adapter/acp"
	"abumi/internal/base/fault"
)

// stretch is a part of a coding agent's turn, as the journal has it. Its calls of its
// model are its own, so a stretch ends with a call of a tool, once what that wrote has been judged.
type stretch struct {
	Outcome Outcome    `json:"outcome"`
	Failure string     `json:"failure,omitempty"` // kept with the outcome, since tokens were spent and files written
	Kind    fault.Kind `json:"kind,omitempty"`

	Midway  bool     `json:"midway,omitempty"`  // more follow
	Session string   `json:"session,omitempty"` // the agent's own name for its conversation
	Calls   []string `json:"calls,omitempty"`
}

// errUnrecorded stops an agent whose work the journal no longer takes.
var errUnrecorded = errors.New("the turn was interrupted")

// driveCodingAgent replays the stretches that the journal has, and starts the agent only for the rest.
func (s *sitting) driveCodingAgent(ctx context.Context) error {
	if s.tokensLeft() <= 0 {
		return s.exhausted()
	}
	if err := s.picture(ctx); err != nil {
		return err
	}
	c := &shift{sitting: s, loans: make(chan loanCall), over: make(chan struct{}), counted: map[string]bool{}}
	next, stop := iter.Pull2(func(yield func(stretch, error) bool) {
		c.record = func(part stretch) bool { return yield(part, nil) }
		yield(c.work(ctx))
	})
	defer stop()
	for {
		part, err := keep(ctx, s, string(s.Agent.Runner), func(context.Context) (stretch, error) {
			part, err, _ := next() // none is asked for after the last
			return part, err
		})
		switch replayed := c.record == nil; {
		case err != nil && !errors.Is(err, errStopped):
			return err
		case !part.Midway:
			return s.endShift(part)
		case replayed:
			s.out.Spent, c.earlier.Session, c.earlier.Calls = part.Outcome.Spent, part.Session, append(c.earlier.Calls, part.Calls...)
		}
	}
}

func (s *sitting) endShift(end stretch) error {
	end.Outcome.Files, end.Outcome.Waiting = s.out.Files, s.out.Waiting
	switch s.out = end.Outcome; {
	case end.Failure != "":
		return end.Kind.Errorf("%s", end.Failure)
	case s.form == nil || s.out.Exhausted || s.out.Escalation != nil || s.out.Waiting != "":
		return nil
	}
	if err := s.form.fit(s.out.Text); err != nil {
		return fmt.Errorf("%w: %w", ErrUnreadable, err)
	}
	return nil
}

// endStretch journals the calls that have ended. An agent tells its tokens only at the end of a prompt, so until then they are estimated.
func (c *shift) endStretch(activity acp.Activity) error {
	if len(activity.Ended) == 0 || c.stopping {
		return nil
	}
	part := stretch{Outcome: Outcome{Spent: c.out.Spent}, Midway: true, Session: c.session.ID()}
	part.Outcome.Spent.InputTokens += activity.Growth
	part.Outcome.Spent.OutputTokens += activity.Bytes / bytesInToken
	for _, call := range activity.Ended {
		part.Calls = append(part.Calls, outcomeOf(call))
	}
	if !c.record(part) {
		return errUnrecorded
	}
	return nil
}

// recap tells an agent that was interrupted how far it had come, since it may not be able to load its conversation.
func (c *shift) recap() string {
	const most = 100
	calls := c.earlier.Calls[max(len(c.earlier.Calls)-most, 0):]
	if len(calls) == 0 {
		return ""
	}
	return paragraphs("# You were interrupted",
		"The files hold what you had written up to the last of these calls, and nothing later. Go on from there, and do none of it again.",
		asData(c.veil.mask(strings.Join(calls, "\n"))))
}
