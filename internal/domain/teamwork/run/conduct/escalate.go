package conduct

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"abumi/internal/base/text"
	"abumi/internal/core/team"
	"abumi/internal/domain/oversight/question"
	"abumi/internal/domain/teamwork/agent"
	"abumi/internal/domain/teamwork/run"
)

// raise starts a failure on its way up: to the inspector, the producer, and then a person.
func (m *move) raise(cause run.Cause, what string, first run.Stage) {
	l := m.lane
	l.Trouble = &run.Trouble{Cause: cause, From: l.Stage, Title: sentence(m.title() + " cannot go on: " + what)}
	l.Stage = first
	m.notice("%s", l.Trouble.Title)
}

// assessment is the inspector's answer about a failure.
type assessment struct {
	Grave  bool   `json:"grave" jsonschema:"False only if the step's agent can mend it alone."`
	Advice string `json:"advice" jsonschema:"The cause, and what to do."`
}

// triage has the inspector weigh a failure. Only one that is light, in a loop with a turn left, goes back to its agent.
func (m *move) triage(ctx context.Context) error {
	l, inspector := m.lane, m.team.Inspector()
	a, outcome, err := consult[assessment](ctx, m, call{agent: inspector, subject: m.troubled, instruction: "Assess this failure: is it grave, or can the step's agent mend it?"})
	if errors.Is(err, agent.ErrUnreadable) {
		a = assessment{Grave: true, Advice: words(outcome)}
	} else if err != nil {
		return err
	}
	m.say(run.Message, inspector.Name, "The failure of step "+l.ID, a.Advice)
	if !a.Grave && l.Trouble.Cause == run.Serious && l.Fixes < mostFixes {
		l.Feedback = append(l.Feedback, run.Remark{By: inspector.Name, Severity: team.Block, Text: a.Advice})
		m.fix("")
		return nil
	}
	l.Trouble.Views, l.Stage = append(l.Trouble.Views, inspector.Name+": "+a.Advice), run.Reporting
	return nil
}

// report has the producer step in, and put the failure to a person.
func (m *move) report(ctx context.Context) error {
	producer := m.team.Producer()
	outcome, err := m.converse(ctx, call{agent: producer, subject: m.troubled, instruction: "Report this failure to the person who must decide, in a few sentences: " +
		"who is right, and whether to try again (and how), to accept the work as it is, or to stop. They will be asked as soon as you have answered."})
	if err != nil {
		return err
	}
	m.say(run.Message, producer.Name, "The failure of step "+m.lane.ID, words(outcome))
	m.lane.Trouble.Views = append(m.lane.Trouble.Views, producer.Name+": "+words(outcome))
	m.askToSettle()
	return nil
}

func (m *move) troubled(ctx context.Context, reader *team.Agent) (string, error) {
	work, err := m.stepWork(ctx, reader)
	return m.lane.Trouble.Title + "\n\n" + m.grounds() + "\n\n" + work, err
}

func (m *move) grounds() string {
	return strings.Join(slices.Concat(m.lane.Trouble.Views, text.Strings(m.lane.Feedback)), "\n\n")
}

// unreadable puts to a person an answer that is no verdict, since it can never count as a pass.
func (m *move) unreadable(by *team.Agent, outcome agent.Outcome) error {
	m.raise(run.Unreadable, "the verdict of "+by.Name+" cannot be read", m.lane.Stage)
	m.lane.Trouble.Views = []string{by.Name + ": " + words(outcome)}
	m.askToSettle()
	return errCutShort
}

func (m *move) askToSettle() {
	again := "Give the team another round. Your note goes to the agents."
	if m.lane.Trouble.Cause == run.Unreadable {
		again = "Ask for the verdict again."
	}
	m.escalate(run.AskedToSettle, m.lane.Trouble.Cause, m.lane.Trouble.Title, m.grounds(),
		question.Option{Name: retry, Meaning: again}, question.Option{Name: accept, Meaning: "Let the work go on as it is. Nothing is merged before you approve it."})
}

func (m *move) askForAgent(a *team.Agent, e agent.Escalation) {
	const most = 9
	var options []question.Option
	for i, meaning := range e.Options[:min(len(e.Options), most)] {
		options = append(options, question.Option{Name: strconv.Itoa(i + 1), Meaning: text.Clip(meaning, 1000)})
	}
	cause := run.Cause(e.Condition)
	if !slices.Contains([]run.Cause{run.Design, run.Schedule, run.Budget, "goal", "personal-data"}, cause) {
		cause = "other"
	}
	m.escalate(run.AskedByAgent, cause, e.Question, fmt.Sprintf("Asked by %s in %s, about: %s\n\n%s", a.Name, m.title(), cause, e.Context),
		append(options, question.Option{Name: reply, Meaning: "Go on as your note says."})...)
	m.asks.Asker = a.Name
}

func (m *move) askForBudget() {
	cost, more := m.run.Cost, run.LimitsOf(m.team)
	cost.Add(m.spent)
	m.escalate(run.AskedForBudget, run.Budget, "The run has used up its tokens or its tool calls.",
		fmt.Sprintf("Used: %s\nLimits: %d tokens, %d tool calls", cost, m.run.Limits.Tokens, m.run.Limits.ToolCalls),
		question.Option{Name: extend, Meaning: fmt.Sprintf("Allow %d tokens and %d tool calls from here.", more.Tokens, more.ToolCalls)})
}

func (m *move) askForTime() {
	m.escalate(run.AskedForTime, run.Schedule, "The run has used up its time.", "Limit: "+text.Count(m.run.Limits.Seconds/60, "minute")+" of work",
		question.Option{Name: extend, Meaning: "Allow " + text.Count(m.team.Limits.Minutes, "minute") + " from here."})
}

func (m *move) waitForPolicy(id string) {
	m.lane.Question, m.lane.Asked = id, run.AskedByPolicy
	m.notice("Policy holds up %s until question %s is answered.", m.title(), id)
}

// escalate asks a person how to go on, who thereby steps in on the failures that stand. They can always stop the run.
func (m *move) escalate(asked run.Asked, cause run.Cause, title, grounds string, options ...question.Option) {
	for i := range m.lane.Alerts {
		m.lane.Alerts[i].Person = true
	}
	m.alerts = append(m.alerts, m.lane.Alerts...)
	m.ask(asked, cause, question.Question{
		Kind: question.Escalation, Asker: m.team.Producer().Name, Title: title,
		Context: fmt.Sprintf("Team %s, on the task: %s\n\n%s", m.run.Team, text.Clip(m.run.Task, 1000), grounds),
		Options: append(options, question.Option{Name: stop, Meaning: "End the run. Its work stays on its branch."}),
	})
}

func (m *move) ask(asked run.Asked, cause run.Cause, q question.Question) {
	m.lane.Asked, m.cause, m.asks = asked, cause, &q
}
