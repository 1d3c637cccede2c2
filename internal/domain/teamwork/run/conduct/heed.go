package conduct

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"abumi/internal/adapter/trace"
	"abumi/internal/core/team"
	"abumi/internal/domain/oversight/question"
	"abumi/internal/domain/teamwork/run"
)

// The options of a run's questions.
const (
	retry, accept, stop     = "retry", "accept", "stop"
	reply, extend           = "reply", "extend"
	passIt, failIt          = "pass", "fail"
	approve, revise, reject = "approve", "revise", "reject"
)

// heed acts on the answer to the lane's question, or announces one that has none yet.
func (m *move) heed(ctx context.Context) error {
	l, asked := m.lane, m.lane.Asked
	q, err := question.Get(ctx, m.p, l.Question)
	if err != nil {
		return err
	}
	if q.Status == question.Open {
		return m.announce(ctx, q)
	}
	l.Question, l.Asked = "", ""
	if q.Answer == nil { // it was withdrawn, and is asked again if it still stands
		return nil
	}
	a := *q.Answer
	if asked != run.AskedByPolicy {
		_, span := trace.Resume(ctx, q.ID)
		span.Mark(trace.Produced, a.At)
		span.End(a, nil)
	}
	m.say(run.Answer, a.By, "Answer to "+q.ID, strings.TrimSpace(a.Option+"\n"+a.Note))
	if m.step != nil {
		if err := m.takeEdits(ctx); err != nil {
			return err
		}
	}
	if a.Option == stop {
		m.end(run.Cancelled, "Stopped by %s. Its work stays on the branch %s.", a.By, m.git.Head(ctx).Branch)
		return nil
	}
	if asked == run.AskedByAgent || asked == run.AskedByPolicy || a.Note != "" && asked != run.AskedToMerge {
		m.then = append(m.then, func(s *run.State) { s.Decisions = append(s.Decisions, decision(q)) })
	}
	return m.obey(ctx, asked, a)
}

func decision(q question.Question) string {
	chosen := q.Answer.Option
	if i := slices.IndexFunc(q.Options, func(o question.Option) bool { return o.Name == chosen }); i >= 0 {
		chosen = q.Options[i].Meaning
	}
	return strings.TrimSpace(fmt.Sprintf("A person was asked: %s\nThey decided: %s\n%s", q.Title, chosen, q.Answer.Note))
}

func (m *move) obey(ctx context.Context, asked run.Asked, a question.Answer) error {
	more := run.LimitsOf(m.team)
	switch asked {
	case run.AskedForTime:
		m.then = append(m.then, func(s *run.State) { s.Limits.Seconds = int(math.Ceil(s.Cost.Seconds)) + more.Seconds })
	case run.AskedForBudget:
		m.then = append(m.then, func(s *run.State) {
			s.Limits.Tokens, s.Limits.ToolCalls = s.Cost.Tokens()+more.Tokens, s.Cost.ToolCalls+more.ToolCalls
		})
	case run.AskedToCheck:
		i := slices.IndexFunc(m.lane.Gate, func(c run.Check) bool { return c.Result == run.Unchecked && !mechanical(c) })
		m.mark(i, verdict{Pass: a.Option == passIt}.result(), a.By+": "+a.Option+"\n"+a.Note)
	case run.AskedToSettle:
		m.settle(a)
	case run.AskedToMerge:
		return m.settleMerge(ctx, a)
	case run.AskedByAgent, run.AskedByPolicy: // the lane tries its stage again, knowing the answer
	}
	return nil
}

// settle ends a trouble as a person has decided.
func (m *move) settle(a question.Answer) {
	l, trouble := m.lane, m.lane.Trouble
	l.Trouble, l.Stage = nil, trouble.From
	switch {
	case a.Option == accept:
		m.overlook(trouble.From)
	case trouble.Cause == run.Unreadable && m.step == nil:
		l.Stage = run.Inspecting
	case trouble.Cause == run.Unreadable:
		uncheck(l, func(c run.Check) bool { return c.Result == run.Illegible })
	case m.step == nil:
		m.sendLastBack(run.Remark{By: m.team.Producer().Name, Severity: team.Block, Text: strings.Join(trouble.Views, "\n")}, "")
	default:
		l.Stage, l.Fixes, l.Reviews = run.Working, 0, 0
		for _, view := range trouble.Views {
			by, advice, _ := strings.Cut(view, ": ")
			l.Feedback = append(l.Feedback, run.Remark{By: by, Severity: team.Suggest, Text: advice})
		}
	}
}

// overlook lets the lane past the stage at which it failed.
func (m *move) overlook(stage run.Stage) {
	l := m.lane
	l.Feedback, l.Warnings, l.Conflicts = nil, nil, nil
	switch stage {
	case run.Working:
		l.Stage, l.Stopped = run.Gating, false
	case run.Gating:
		for i, c := range l.Gate {
			if c.Result == run.Fell || c.Result == run.Illegible {
				l.Gate[i].Result = run.Accepted
			}
		}
	case run.Reviewing, run.Confirming:
		l.Reviewed, l.Vetoed, l.Blocked = true, false, false
		m.onward()
	default:
		l.Stage = run.Offering
	}
}

// sendLastBack gives the last step something more to do, after merging a commit into it if there is one.
func (m *move) sendLastBack(remark run.Remark, commit string) {
	m.lane.Stage = run.Deciding
	m.then = append(m.then, func(s *run.State) {
		last := &s.Lanes[len(s.Steps())-1]
		sendBack(last, remark)
		s.Offer, last.Bring = "", commit
	})
}
