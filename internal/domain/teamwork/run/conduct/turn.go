package conduct

import (
	"cmp"
	"context"
	"errors"
	"time"

	"abumi/internal/core/team"
	"abumi/internal/domain/loop/phase"
	"abumi/internal/domain/oversight/question"
	"abumi/internal/domain/teamwork/agent"
	"abumi/internal/domain/teamwork/run"
)

// errOutOfTime is the cause with which the run's limit of time ends a context.
var errOutOfTime = errors.New("the run's time is used up")

// call is a request to one agent.
type call struct {
	agent       *team.Agent
	instruction string
	subject     func(context.Context, *team.Agent) (string, error) // as that agent may see it; nil for none
	writes      bool
}

// terms is what a turn starts from. Other lanes change it, so it is journaled.
type terms struct {
	Budget  agent.Budget
	Shared  bool // the budget is only this lane's share of what is left
	Given   map[string]string
	Subject string
	Updates int // how many there were for the agent
}

// converse has an agent answer in its own words.
func (m *move) converse(ctx context.Context, c call) (agent.Outcome, error) {
	return m.sit(ctx, c, agent.Work)
}

// consult has an agent answer with a T. An answer that cannot be read is [agent.ErrUnreadable].
func consult[T any](ctx context.Context, m *move, c call) (answer T, outcome agent.Outcome, err error) {
	outcome, err = m.sit(ctx, c, func(ctx context.Context, turn agent.Turn) (outcome agent.Outcome, err error) {
		answer, outcome, err = agent.Ask[T](ctx, turn)
		return outcome, err
	})
	m.post.KeepValue(&answer)
	return answer, outcome, err
}

// sit gives an agent one turn within the run's limits. Whatever stops it is put to a person, and the error is then errCutShort.
func (m *move) sit(ctx context.Context, c call, take func(context.Context, agent.Turn) (agent.Outcome, error)) (agent.Outcome, error) {
	desk := desk{m.p, m.run.ID, m.key, m.lane.ID, c.agent.Name}
	t, err := once(ctx, m, "terms", func(ctx context.Context) (terms, error) { return m.terms(ctx, c, desk) })
	if err != nil {
		return agent.Outcome{}, err
	}
	timed, cancel := m.inTime(phase.InRun(ctx, m.run.ID))
	defer cancel()
	replayable := true // the turn's last entry is in the journal, so a replay would end as this attempt does
	journal := func(ctx context.Context, name string, do func(context.Context) ([]byte, error)) ([]byte, error) {
		data, err := m.do(ctx, name, do)
		replayable = err == nil
		return data, err
	}
	outcome, err := take(timed, agent.Turn{
		Run: m.run.ID, Key: m.key, Team: m.team, Agent: c.agent, Step: m.step, Project: m.here(), Session: m.run.Session, Base: m.run.Base,
		Instruction: c.instruction, Given: t.Given, Subject: t.Subject, ReadOnly: !c.writes, Budget: t.Budget,
		Tools: m.tools, Journal: journal, Desk: desk,
	})
	m.spent, outcome.Heard, outcome.Text = outcome.Spent, max(outcome.Heard, t.Updates), m.post.Kept(outcome.Text)
	switch {
	case outcome.Escalation != nil:
		m.askForAgent(c.agent, *outcome.Escalation)
	case outcome.Waiting != "":
		m.waitForPolicy(outcome.Waiting)
	case outcome.Exhausted && t.Shared && outcome.Spent != agent.Spent{}: // it goes on, with its share of the rest
	case outcome.Exhausted:
		m.askForBudget()
	default:
		if err = m.interrupted(timed, err); err == nil || errors.Is(err, agent.ErrUnreadable) {
			m.noteHeard(c.agent.Name, outcome.Heard)
		} else if replayable && !errors.Is(err, errCutShort) { // the move ends, so that resuming gives the agent a new turn
			m.end(run.Failed, "%s", m.stoppedAt(m.lane.Stage, err))
			err = errCutShort
		}
		return outcome, err
	}
	return outcome, errCutShort
}

// inTime returns a context that ends with the run's time.
func (m *move) inTime(ctx context.Context) (context.Context, context.CancelFunc) {
	left := float64(m.run.Limits.Seconds) - m.run.Cost.Seconds
	return context.WithTimeoutCause(ctx, time.Duration(left*float64(time.Second)), errOutOfTime)
}

// interrupted turns the errors that only a person can clear into a question.
func (m *move) interrupted(timed context.Context, err error) error {
	if waiting, ok := errors.AsType[*question.Waiting](err); ok {
		m.waitForPolicy(waiting.Question.ID)
		return errCutShort
	}
	if err != nil && errors.Is(context.Cause(timed), errOutOfTime) {
		m.askForTime()
		return errCutShort
	}
	return err
}

func (m *move) terms(ctx context.Context, c call, d desk) (t terms, err error) {
	sharers := 1
	for _, other := range m.order.beside(m.index) {
		if m.run.Lanes[other].Stage != run.Finished {
			sharers++
		}
	}
	share := func(limit, used int) int { return (max(limit-used, 0) + sharers - 1) / sharers }
	t.Budget = agent.Budget{Tokens: share(m.run.Limits.Tokens, m.run.Cost.Tokens()), ToolCalls: share(m.run.Limits.ToolCalls, m.run.Cost.ToolCalls)}
	t.Shared, t.Given = sharers > 1, m.given(c)
	updates, err := d.updates(ctx)
	if t.Updates = len(updates); err == nil && c.subject != nil {
		t.Subject, err = c.subject(ctx, c.agent)
	}
	return t, err
}

// noteHeard counts live updates as heard. An agent with a step of its own has heard one only in a turn on that step.
func (m *move) noteHeard(name string, heard int) {
	if own := lastStepOf(m.run, name); own != nil && (own != m.lane || m.lane.Stage != run.Working) {
		return
	}
	m.then = append(m.then, func(s *run.State) { setHeard(s, name, heard) })
}

func (m *move) owner() *team.Agent { return m.team.Agent(m.lane.Agent) }

func words(o agent.Outcome) string { return cmp.Or(o.Text, "(It said nothing.)") }
