package conduct

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"abumi/internal/base/text"
	"abumi/internal/core/team"
	"abumi/internal/domain/teamwork/agent"
	"abumi/internal/domain/teamwork/run"
)

const maxSpeech = 8000 // characters

// argue is one speech of a debate.
func (m *move) argue(ctx context.Context) error {
	l, d := m.lane, m.step.Debate
	round, speaker := len(l.Speeches)/2+1, m.team.Agent(d.Between[len(l.Speeches)%2].Text)
	outcome, err := m.converse(ctx, call{agent: speaker, subject: m.transcript, instruction: fmt.Sprintf(
		"Argue your side, in round %d of %d. Answer the other side's strongest point, give your evidence, and say what you cannot verify.", round, d.Rounds)})
	if err != nil {
		return err
	}
	subject := fmt.Sprintf("Step %s, round %d", l.ID, round)
	m.say(run.Message, speaker.Name, subject, words(outcome))
	l.Speeches = append(l.Speeches, run.Entry{Kind: run.Message, From: speaker.Name, Subject: subject, Text: text.Clip(words(outcome), maxSpeech)}.String())
	if len(l.Speeches) == 2*d.Rounds {
		l.Stage = run.Working
	}
	return nil
}

func (m *move) transcript(context.Context, *team.Agent) (string, error) {
	return strings.Join(m.lane.Speeches, "\n"), nil
}

// moderate has the step's agent conclude the debate.
func (m *move) moderate(ctx context.Context) (agent.Outcome, error) {
	conclusion, outcome, err := consult[run.Conclusion](ctx, m, call{agent: m.owner(), subject: m.transcript, instruction: "Conclude the debate: " +
		"give the conclusion, its reasons, the objections to it, the options that were rejected, and the open points. That both sides agree is no evidence. Heed any feedback."})
	if errors.Is(err, agent.ErrUnreadable) {
		m.lane.Output = text.Clip(words(outcome), maxShown)
		return outcome, m.unreadable(m.owner(), outcome)
	}
	if err == nil {
		m.lane.Conclusion, outcome.Text = &conclusion, conclusion.String()
	}
	return outcome, err
}
