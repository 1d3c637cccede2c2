package conduct

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"abumi/internal/adapter/durable"
	"abumi/internal/adapter/trace"
	"abumi/internal/base/fault"
	"abumi/internal/core/team"
	"abumi/internal/domain/harness/alert"
	"abumi/internal/domain/loop/traces"
	"abumi/internal/domain/oversight/checkpoint"
	"abumi/internal/domain/oversight/question"
	"abumi/internal/domain/project"
	"abumi/internal/domain/teamwork/agent"
	"abumi/internal/domain/teamwork/run"
	"abumi/internal/domain/teamwork/run/worktree"
)

// move takes one lane to its next stage. It changes its own lane at will, and leaves all else for [conductor.apply].
type move struct {
	setting
	run   *run.State // a copy
	index int
	lane  *run.Lane
	step  *team.Step // nil in the lane of the whole
	key   string     // the same in every attempt

	journal *durable.Journal
	post    *checkpoint.Post // for all that agents and commands add to the run's state
	git     worktree.Git

	spent  agent.Spent
	said   []run.Entry
	alerts []alert.Alert
	asks   *question.Question
	cause  run.Cause // of the question, if it is an escalation
	then   []func(*run.State)
	ends   run.Status
	reason string
	err    error
}

// errCutShort ends a move whose turn did not reach its end. The lane stays at its stage, and tries it again.
var errCutShort = errors.New("the turn was cut short")

func (c *conductor) newMove(lane int) (*move, error) {
	m := &move{setting: c.setting, index: lane, post: checkpoint.For(c.p, "", nil)}
	data, err := json.Marshal(c.state)
	if err == nil {
		err = json.Unmarshal(data, &m.run)
	}
	if err != nil {
		return nil, err
	}
	m.lane = &m.run.Lanes[lane]
	m.key = fmt.Sprintf("%s/%d/%d", m.run.ID, lane, m.lane.Move)
	if lane < len(c.team.Steps) {
		m.step = &c.team.Steps[lane]
	}
	return m, nil
}

func (m *move) play(ctx context.Context) {
	began := time.Now()
	ctx, done := traces.Record(ctx, m.p, m.run.ID)
	defer done()
	ctx, span := trace.Await(ctx, m.layer(), m.lane.Name()+": "+string(m.lane.Stage), m.key, m.lane.String())
	m.err = m.engine.Run(m.key, func(journal *durable.Journal) (err error) {
		defer func() { // a server must not die of one run, and again at each takeover
			if crash := recover(); crash != nil {
				err = fault.Internal.Errorf("abumi has a fault of its own: %v", crash)
			}
		}()
		m.journal = journal
		if err = m.enter(ctx); err == nil {
			err = m.act(ctx)
		}
		return err
	})
	if errors.Is(m.err, errCutShort) {
		m.err = nil
	}
	if m.err != nil || m.ends == run.Failed {
		m.noteLeft(ctx)
	}
	m.lane.Move++
	m.lane.Cost.Add(m.spent)
	m.lane.Cost.Seconds += time.Since(began).Seconds()
	if m.err == nil { // or else a later attempt ends it
		span.End(m.lane.String(), nil)
	}
}

func (m *move) layer() trace.Layer {
	switch m.lane.Stage {
	case run.Gating, run.Reviewing, run.Confirming, run.Triaging, run.Reporting, run.Inspecting, run.Deciding:
		return trace.Moderation
	case run.Joining, run.Offering, run.Merging:
		return trace.Collection
	case run.Closing:
		return trace.Keeping
	default:
		return trace.Dispatch
	}
}

// enter readies the lane's worktree: its own if other steps may work beside it, or else the run's.
func (m *move) enter(ctx context.Context) error {
	own := ""
	if len(m.order.beside(m.index)) > 0 {
		own = m.lane.ID
	}
	if m.step == nil || m.lane.Stage == run.Pending {
		m.lane.Commit = m.run.Tip
	}
	dir, branch := m.run.Place(m.p.Host, own)
	w, err := worktree.Of(m.p.Git).Ensure(ctx, dir, branch, m.lane.Commit)
	m.git = w.As(m.lane.Agent)
	return err
}

// here returns the lane's worktree as it is now.
func (m *move) here() *project.Project { return m.p.In(m.git.Repo) }

func (m *move) act(ctx context.Context) error {
	if m.lane.Question != "" {
		return m.heed(ctx)
	}
	stages := map[run.Stage]func(context.Context) error{
		run.Pending: m.begin, run.Debating: m.argue, run.Working: m.work, run.Gating: m.gate, run.Reviewing: m.review,
		run.Confirming: m.confirm, run.Triaging: m.triage, run.Reporting: m.report, run.Joining: m.join,
		run.Inspecting: m.inspect, run.Deciding: m.decide, run.Offering: m.offer, run.Merging: m.merge, run.Closing: m.finish,
	}
	if act := stages[m.lane.Stage]; act != nil {
		return act(ctx)
	}
	return fault.Conflict.Errorf("a newer abumi has brought the run to the stage %q: use that one", m.lane.Stage)
}

// do is the move's [agent.Journal].
func (m *move) do(ctx context.Context, name string, do func(context.Context) ([]byte, error)) ([]byte, error) {
	return m.journal.Do(ctx, name, func(ctx context.Context) ([]byte, error) {
		if err := m.pulse.check(ctx); err != nil {
			return nil, err
		}
		return do(ctx)
	})
}

// once returns what do returned in the first attempt that got this far.
func once[T any](ctx context.Context, m *move, name string, do func(context.Context) (T, error)) (value T, _ error) {
	data, err := m.do(ctx, name, func(ctx context.Context) ([]byte, error) {
		value, err := do(ctx)
		if err != nil {
			return nil, err
		}
		return json.Marshal(value)
	})
	if err == nil {
		err = json.Unmarshal(data, &value)
	}
	return value, err
}

func (m *move) say(kind run.Kind, from, subject, text string) {
	m.said = append(m.said, run.Entry{Kind: kind, From: from, Step: m.lane.ID, Subject: subject, Text: text})
}

func (m *move) notice(format string, args ...any) {
	m.say(run.Notice, "", "", fmt.Sprintf(format, args...))
}

// end stops the run, once the move is saved.
func (m *move) end(status run.Status, format string, args ...any) {
	m.ends, m.reason = status, fmt.Sprintf(format, args...)
}

func (m *move) stoppedAt(stage run.Stage, err error) error {
	return fmt.Errorf("%s stopped at the stage %s: %w", m.title(), stage, err)
}

// title names the lane in a sentence.
func (m *move) title() string {
	if m.step == nil {
		return "the run"
	}
	return "step " + m.lane.ID
}

func sentence(s string) string {
	if s = strings.TrimSuffix(strings.TrimSpace(s), "."); s != "" && 'a' <= s[0] && s[0] <= 'z' {
		s = strings.ToUpper(s[:1]) + s[1:]
	}
	return s + "."
}
