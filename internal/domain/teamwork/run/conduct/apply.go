package conduct

import (
	"context"
	"errors"
	"fmt"

	"abumi/internal/adapter/trace"
	"abumi/internal/domain/harness/alert"
	"abumi/internal/domain/loop/traces"
	"abumi/internal/domain/teamwork/run"
)

// apply makes a move's effects the run's. A move that failed has none, and its journal stays for the next attempt.
func (c *conductor) apply(ctx context.Context, m *move) error {
	if m == nil {
		return nil
	}
	if m.err != nil {
		c.state.Lanes[m.index].Left = m.lane.Left
		c.fail(m.stoppedAt(c.state.Lanes[m.index].Stage, m.err))
		return nil //nolint:nilerr // the failure is now the run's state
	}
	if err := c.pose(ctx, m); err != nil {
		return err
	}
	c.state.Lanes[m.index] = *m.lane
	c.state.Cost.Add(m.spent)
	for _, change := range m.then {
		change(c.state)
	}
	for i, entry := range m.said {
		if err := run.Post(ctx, c.p, c.state.ID, fmt.Sprint(m.key, "#", i), entry); err != nil {
			return err
		}
	}
	if len(m.alerts) > 0 {
		if err := alert.Save(ctx, c.p, m.alerts); err != nil {
			return err
		}
	}
	switch m.ends {
	case "":
		return nil
	case run.Failed:
		c.fail(errors.New(m.reason))
		return nil
	default:
		return c.state.End(ctx, c.p, m.ends, m.reason)
	}
}

// fail lets the moves that are under way end, and then stops the run.
func (c *conductor) fail(err error) {
	if c.failure == nil {
		c.failure = err
	}
}

// pose leaves the move's question for a person, if it has one.
func (c *conductor) pose(ctx context.Context, m *move) error {
	if m.asks == nil {
		return nil
	}
	m.asks.Run = c.state.ID
	q, err := m.post.Pose(ctx, m.key, *m.asks)
	if err != nil {
		return err
	}
	m.lane.Question = q.ID
	m.say(run.Asking, q.Asker, "Question "+q.ID, q.Title)
	if m.cause != "" {
		c.state.Escalations = append(c.state.Escalations, run.Escalation{Step: m.lane.ID, Cause: m.cause, Question: q.ID})
	}
	ctx, done := traces.Record(ctx, c.p, c.state.ID)
	defer done()
	trace.Await(ctx, trace.Person, "question", q.ID, q.Title)
	return nil
}
