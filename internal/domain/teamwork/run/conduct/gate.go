package conduct

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"abumi/internal/base/text"
	"abumi/internal/core/team"
	"abumi/internal/domain/harness/alert"
	"abumi/internal/domain/teamwork/run"
)

// The limits of the feedback loops. Loop C is held once.
const (
	mostFixes   = 3 // loop A
	mostReviews = 2 // loop B
)

// theGate is the author of what checks have against the work.
const theGate = "the gate"

// gate runs the next check of a step, and after the last, decides where the step goes.
func (m *move) gate(ctx context.Context) error {
	l := m.lane
	if l.Stopped { // a check has stopped the run, and a person has resumed it
		l.Stopped = false
		uncheck(l, func(c run.Check) bool { return c.Result == run.Fell })
	}
	if marked := m.git.Marked(l.Conflicts); len(l.Feedback) > 0 || len(marked) > 0 {
		if len(l.Feedback) == 0 {
			l.Feedback = []run.Remark{conflictRemark(marked)}
		}
		l.Blocked = true
		m.fix("its work still conflicts with that of others")
		return nil
	}
	if i := m.nextCheck(); i >= 0 {
		if err := m.check(ctx, i); err != nil || m.nextCheck() >= 0 {
			return err
		}
	}
	return m.conclude(ctx)
}

func mechanical(c run.Check) bool { return c.Kind == "command" || c.Kind == "conformance" }

// nextCheck returns the check to run, or -1. No model and no person is troubled with work that has to be fixed anyway.
func (m *move) nextCheck() int {
	failed := slices.ContainsFunc(m.lane.Gate, func(c run.Check) bool { return c.Result == run.Fell && c.Severity != team.Suggest })
	if i := slices.IndexFunc(m.lane.Gate, func(c run.Check) bool { return c.Result == run.Unchecked && mechanical(c) }); i >= 0 || failed {
		return i
	}
	return slices.IndexFunc(m.lane.Gate, func(c run.Check) bool { return c.Result == run.Unchecked })
}

// uncheck has checks run again, but for those whose failure a person has accepted.
func uncheck(l *run.Lane, which func(run.Check) bool) {
	for i, c := range l.Gate {
		if c.Result != run.Accepted && which(c) {
			l.Gate[i].Result = run.Unchecked
		}
	}
}

// mark records what came of a check.
func (m *move) mark(i int, result run.Result, detail string) {
	c := &m.lane.Gate[i]
	c.Result, c.Detail, c.Commit = result, text.Clip(strings.TrimSpace(detail), maxShown), m.lane.Commit
	c.Runs++
	m.say(run.Gate, "", c.Check, c.String())
	if result == run.Passed {
		return
	}
	c.Failures++
	a := alert.Alert{
		ID: alert.NewID(), At: m.p.Now(), Rule: alert.OfGate(m.run.Team, m.lane.ID, c.Check), Severity: string(c.Severity), Action: alert.Warned,
		Operation: c.Kind, Phase: m.lane.Phase, Client: "team", Session: m.run.Session, Branch: m.run.Branch,
	}
	if c.Severity == team.Block {
		a.Action = alert.Blocked
	}
	m.alerts, m.lane.Alerts = append(m.alerts, a), append(m.lane.Alerts, a)
}

// conclude acts on the results of all the checks.
func (m *move) conclude(ctx context.Context) error {
	l := m.lane
	var (
		failures []run.Remark
		names    []string
		serious  bool
	)
	for i, c := range l.Gate {
		if c.Result != run.Fell {
			continue
		}
		if m.step.Gate[i].OnFailure == team.Stop {
			l.Stopped = true
			m.end(run.Failed, "step %s failed the check %q, which stops the run. Its work stays in %s", l.ID, c.Check, m.git.Root)
			return nil
		}
		failures = append(failures, run.Remark{By: theGate, Severity: c.Severity, Text: fmt.Sprintf("The check %q failed.\n%s", c.Check, c.Detail)})
		names, serious = append(names, text.Quote(c.Check)), serious || m.step.Gate[i].OnFailure == team.Escalate
	}
	switch what := "it fails " + text.Some(names, 3); {
	case serious:
		criticise(l, failures)
		m.raise(run.Serious, what, run.Triaging)
	case grave(failures):
		criticise(l, failures)
		m.fix(what)
	case len(failures) > 0 && !l.Suggested:
		criticise(l, failures)
		l.Suggested, l.Stage = true, run.Working
	default:
		return m.pass(ctx, len(failures) == 0)
	}
	return nil
}

// pass lets the step through its gate, unless a live update has come since its agent's last reasoning step.
func (m *move) pass(ctx context.Context, clean bool) error {
	l := m.lane
	updates, err := desk{p: m.p, run: m.run.ID, agent: l.Agent}.updates(ctx)
	if err != nil {
		return err
	}
	if len(updates) > l.Heard {
		l.Stage = run.Working
		return nil
	}
	if clean && !slices.ContainsFunc(l.Gate, func(c run.Check) bool { return c.Result == run.Accepted }) {
		for i := range l.Alerts {
			l.Alerts[i].Resolved = true
		}
	}
	m.alerts, l.Alerts, l.Conflicts, l.Blocked = append(m.alerts, l.Alerts...), nil, nil, l.Vetoed
	m.onward()
	return nil
}

// onward takes a step that has passed its gate to whatever is left.
func (m *move) onward() {
	switch l := m.lane; {
	case m.step.Review.Text != "" && !l.Reviewed:
		l.Stage = run.Reviewing
	case len(l.Warnings) > 0:
		l.Stage = run.Confirming
	default:
		l.Stage = run.Joining
	}
}

// fix is loop A: it gives the step's agent another turn, if the loop has one left.
func (m *move) fix(what string) {
	l := m.lane
	if l.Fixes >= mostFixes {
		m.raise(run.LoopSpent, fmt.Sprintf("after %d fixes %s", mostFixes, what), run.Triaging)
		return
	}
	l.Fixes++
	l.Loops.A++
	l.Stage, l.Trouble = run.Working, nil
	m.notice("Loop A: %s mends step %s (%d of %d).", l.Agent, l.ID, l.Fixes, mostFixes)
}

// criticise gives remarks their effect on a step.
func criticise(l *run.Lane, remarks []run.Remark) {
	l.Feedback = append(l.Feedback, remarks...)
	for _, r := range remarks {
		r.Text = text.Clip(r.Text, 2000)
		switch {
		case r.Severity == team.Block:
			l.Blocked = true
		case r.Severity == team.Warn && !slices.Contains(l.Warnings, r):
			l.Warnings = append(l.Warnings, r)
		}
		if r.By != theGate || r.Severity == team.Suggest {
			l.Remarks = append(l.Remarks, r)
		}
	}
}

func grave(remarks []run.Remark) bool {
	return slices.ContainsFunc(remarks, func(r run.Remark) bool { return r.Severity != team.Suggest })
}
