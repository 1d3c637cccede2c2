package conduct

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"abumi/internal/base/text"
	"abumi/internal/core/team"
	"abumi/internal/domain/teamwork/agent"
	"abumi/internal/domain/teamwork/run"
)

// maxShown is the most characters of a patch that an agent or a question is shown. Agents can read the files for the rest.
const maxShown = 40_000

// given returns the pieces of context that only the conductor knows.
func (m *move) given(c call) map[string]string {
	given := map[string]string{team.Goal: m.run.Task}
	var constraints, before, after []string
	if m.step != nil {
		constraints = m.step.Constraints
	}
	for i := range m.run.Steps() {
		switch other := &m.run.Lanes[i]; {
		case slices.Contains(m.lane.Needs, other.ID):
			before = append(before, output(other))
		case slices.Contains(other.Needs, m.lane.ID):
			after = append(after, fmt.Sprintf("Step %s, by %s: %s", other.ID, other.Agent, other.Task))
		}
	}
	given[team.HandOver], given[team.Next] = strings.Join(before, "\n"), bullets(after)
	given[team.Constraints] = bullets(constraints)
	// What people have decided is feedback, which reaches every agent.
	feedback := m.run.Decisions
	if c.agent == m.owner() {
		feedback = slices.Concat(feedback, text.Strings(m.lane.Feedback))
	}
	given[team.Feedback] = strings.Join(feedback, "\n\n")
	return given
}

func bullets(items []string) string {
	var page text.Page
	page.List("", items)
	return page.String()
}

// output gives what a step's agent said last, as a message.
func output(l *run.Lane) string {
	return run.Entry{Kind: run.Message, From: l.Agent, Subject: "Step " + l.ID, Text: l.Output}.String()
}

// stepWork is the subject of a turn about the lane's step. The reader is nil for a person.
func (m *move) stepWork(ctx context.Context, reader *team.Agent) (string, error) {
	var page text.Page
	page.Append(output(m.lane))
	page.List("Gate", run.GateResults(m.lane.Step))
	page.List("Earlier remarks", text.Strings(m.lane.Remarks))
	return m.withDiff(ctx, reader, &page, m.lane.Start, m.lane.Commit)
}

// allWork is the subject of a turn about the whole.
func (m *move) allWork(ctx context.Context, reader *team.Agent) (string, error) {
	var page text.Page
	for i := range m.run.Steps() {
		l := &m.run.Lanes[i]
		page.Paragraph(fmt.Sprintf("The task of step %s: %s", l.ID, l.Task))
		page.Append(output(l))
		page.List("Its gate", run.GateResults(l.Step))
		page.List("Remarks made on it, before its agent's last words", text.Strings(l.Remarks))
	}
	return m.withDiff(ctx, reader, &page, m.run.Base, m.run.Tip)
}

func (m *move) withDiff(ctx context.Context, reader *team.Agent, page *text.Page, from, to string) (string, error) {
	diff, err := m.run.Between(ctx, m.p, from, to)
	if err != nil {
		return "", err
	}
	if len(diff.Files) == 0 {
		page.Paragraph("No file has changed.")
		return page.String(), nil
	}
	page.List("Changed files", diff.Stat())
	withheld, err := m.withheld(ctx, reader, diff)
	if err == nil && len(withheld) > 0 {
		page.List("Withheld from you, and so not in the diff", withheld)
		diff, err = m.run.Between(ctx, m.p, from, to, withheld...)
	}
	if err != nil {
		return "", err
	}
	page.Append(text.Fence("diff", text.Clip(diff.Patch, maxShown)))
	return page.String(), nil
}

// withheld returns the files of a diff that an agent may not read.
func (m *move) withheld(ctx context.Context, reader *team.Agent, diff *run.Diff) ([]string, error) {
	if reader == nil {
		return nil, nil
	}
	files := make([]string, len(diff.Files))
	for i, f := range diff.Files {
		files[i] = f.Path
	}
	return agent.Withheld(ctx, agent.Turn{Run: m.run.ID, Team: m.team, Agent: reader, Step: m.step, Project: m.here()}, files)
}
