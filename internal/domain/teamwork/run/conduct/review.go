package conduct

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"abumi/internal/base/text"
	"abumi/internal/core/team"
	"abumi/internal/domain/teamwork/agent"
	"abumi/internal/domain/teamwork/run"
)

// critique is a reviewer's answer.
type critique struct {
	Summary string   `json:"summary" jsonschema:"Your view of the work, in a sentence or two."`
	Remarks []remark `json:"remarks" jsonschema:"Empty if you have none."`
}

type remark struct {
	Step     string        `json:"step,omitempty" jsonschema:"The id of the step whose agent must act."`
	Severity team.Severity `json:"severity" enum:"block,warn,suggest"`
	Text     string        `json:"text" jsonschema:"What is wrong, where, and how to mend it."`
}

const severities = " Weigh each remark: block if the work cannot stand as it is, warn if its quality is at risk, suggest if it could be better."

// weighed returns the remark with its author. A severity that is not known is the gravest.
func (r remark) weighed(by string) run.Remark {
	severity := team.Severity(strings.ToLower(string(r.Severity)))
	if severity != team.Warn && severity != team.Suggest {
		severity = team.Block
	}
	return run.Remark{By: by, Severity: severity, Text: r.Text}
}

// publish says a critique, and returns its remarks.
func (m *move) publish(by, subject string, c critique) []run.Remark {
	remarks, lines := make([]run.Remark, len(c.Remarks)), []string{c.Summary}
	for i, r := range c.Remarks {
		remarks[i] = r.weighed(by)
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s %s", strings.ToUpper(string(remarks[i].Severity)), r.Step))+": "+r.Text)
	}
	m.say(run.Message, by, subject, strings.Join(lines, "\n"))
	return remarks
}

// review is loop B.
func (m *move) review(ctx context.Context) error {
	l, peer := m.lane, m.team.Agent(m.step.Review.Text)
	c, outcome, err := consult[critique](ctx, m, call{agent: peer, subject: m.stepWork,
		instruction: "Review the step's work from your own field. Repeat an earlier remark only if it still holds." + severities})
	if errors.Is(err, agent.ErrUnreadable) {
		return m.unreadable(peer, outcome)
	} else if err != nil {
		return err
	}
	l.Reviews++
	l.Loops.B++
	remarks := m.publish(peer.Name, fmt.Sprintf("Review of step %s (loop B, %d of %d)", l.ID, l.Reviews, mostReviews), c)
	l.Vetoed = slices.ContainsFunc(remarks, func(r run.Remark) bool { return r.Severity == team.Block })
	l.Blocked, l.Reviewed = l.Vetoed, !grave(remarks)
	criticise(l, remarks)
	switch {
	case len(remarks) == 0:
		m.onward()
	case !l.Reviewed && l.Reviews >= mostReviews:
		m.raise(run.LoopSpent, fmt.Sprintf("%s still objects after %d reviews", peer.Name, mostReviews), run.Reporting)
	default:
		l.Stage, l.Fixes = run.Working, 0
	}
	return nil
}

// confirm has the inspector say whether each WARN is fixed.
func (m *move) confirm(ctx context.Context) error {
	l, inspector := m.lane, m.team.Inspector()
	v, outcome, err := consult[verdict](ctx, m, call{agent: inspector, instruction: "Confirm that each of the warnings has been fixed. Judge nothing else.",
		subject: func(ctx context.Context, reader *team.Agent) (string, error) {
			work, err := m.stepWork(ctx, reader)
			return "Warnings:\n" + bullets(text.Strings(l.Warnings)) + "\n" + work, err
		}})
	if errors.Is(err, agent.ErrUnreadable) {
		return m.unreadable(inspector, outcome)
	} else if err != nil {
		return err
	}
	if subject := "The warnings on step " + l.ID; v.Pass {
		m.say(run.Message, inspector.Name, subject, "They are fixed. "+v.Reasons)
		l.Warnings = nil
		m.onward()
	} else {
		m.say(run.Message, inspector.Name, subject, "They are not fixed. "+v.Reasons)
		l.Feedback = append(slices.Clone(l.Warnings), run.Remark{By: inspector.Name, Severity: team.Warn, Text: v.Reasons})
		m.fix("a warning still stands")
	}
	return nil
}
