package checkpoint

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"abumi/internal/base/text"
	"abumi/internal/core/policy"
	"abumi/internal/domain/question"
)

// AskName is the operation by which a question reaches a team server.
const AskName = "relay_policy_question"

// answerHolds is how long an answer stands outside a run. After that the same action is asked about anew.
const answerHolds = 24 * time.Hour

// ask leaves a question about an action, or applies the answer that it has been given.
func (c *Post) ask(ctx context.Context, action policy.Action, verdict policy.Verdict) error {
	key, asked := c.questionKey(action, verdict), c.question(action, verdict)
	for round := 0; ; round++ {
		q, err := question.Ask(ctx, c.project, fmt.Sprint(key, round), asked)
		switch {
		case err != nil:
			return &Refusal{action.Checkpoint, because(verdict.Ruling, "a person must allow this, and cannot be asked: "+err.Error())}
		case q.Status == question.Open:
			return &question.Waiting{Question: q}
		case q.Status == question.Withdrawn, c.Run == "" && c.project.Now().Sub(q.Answer.At) > answerHolds:
		case q.Answer.Option == string(policy.Allow):
			return nil
		default:
			return &Refusal{action.Checkpoint, because(verdict.Ruling, strings.TrimSpace(text.Line(q.Answer.By+" was asked, and refused. "+q.Answer.Note)))}
		}
	}
}

func because(r policy.Ruling, reason string) policy.Ruling {
	r.Effect, r.Reason = policy.Deny, reason
	return r
}

// questionKey is equal for the actions that one answer covers. A conversation with a model
// grows with each turn, so at egress only the parts of the text that rules ask about count.
func (c *Post) questionKey(action policy.Action, verdict policy.Verdict) string {
	var rules []string
	for _, r := range append([]policy.Ruling{verdict.Ruling}, verdict.Others...) {
		if r.Effect == policy.Ask {
			rules = append(rules, string(r.Layer)+" "+r.Rule)
		}
	}
	if action.Checkpoint == policy.Egress {
		action.Text = ""
	}
	return fmt.Sprintf("policy %q %q %q %q %q %q", c.Run, c.Conversation, c.agent, rules, action, distinct(verdict.Asked))
}

func distinct(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }

func (c *Post) question(action policy.Action, verdict policy.Verdict) question.Question {
	var lines []string
	add := func(label string, values ...string) {
		if joined := strings.Join(values, ", "); joined != "" {
			lines = append(lines, label+": "+joined)
		}
	}
	add("Rule", verdict.Ruling.String())
	add("Tool", action.Tool)
	add("Command", action.Command)
	add("Reads", action.Reads...)
	add("Writes", action.Writes...)
	add("Endpoint", action.Endpoint)
	add("Matching text", distinct(verdict.Asked)...)
	if action.Checkpoint != policy.Egress {
		add("Text", verdict.Text)
	}
	kept := func(s string) string { return c.Judge(policy.Action{Checkpoint: policy.Save, Text: s}).Text }
	subject := cmp.Or(action.Command, strings.TrimSpace(action.Tool+" "+text.Some(slices.Concat(action.Writes, action.Reads), 3)), action.Endpoint, string(action.Checkpoint))
	asker := cmp.Or(c.agent, "abumi")
	return question.Question{
		Kind: question.Policy, Run: c.Run, Asker: asker, Context: kept(strings.Join(lines, "\n")),
		Title: fmt.Sprintf("The rule %s holds up %s for %s", verdict.Rule, text.Quote(text.Clip(kept(subject), 200)), asker),
		Options: []question.Option{
			{Name: string(policy.Allow), Meaning: "Let this action pass."},
			{Name: string(policy.Deny), Meaning: "Refuse it."},
		},
	}
}
