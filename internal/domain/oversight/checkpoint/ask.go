package checkpoint

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"abumi/internal/base/lists"
	"abumi/internal/base/text"
	"abumi/internal/core/policy"
	"abumi/internal/domain/oversight/question"
	"abumi/internal/domain/project"
)

// AskName is the operation by which a question reaches a team server.
const AskName = "relay_policy_question"

// answerHolds is how long an answer stands outside a run. After that the same action is asked about anew.
const answerHolds = 24 * time.Hour

// ask leaves a question about an action, or applies the answer that it has been given.
func (c *Post) ask(ctx context.Context, action policy.Action, verdict policy.Verdict) error {
	key, asked := c.questionKey(action, verdict), c.petition(action, verdict)
	for round := 0; ; round++ {
		asked.Key = fmt.Sprintf("%x %d", sha256.Sum256([]byte(key)), round)
		q, err := c.leave(ctx, asked)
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

// AllowedLately reports whether a person's leave for some action that the verdict's rule held up still stands.
// A server goes by it for its part of a call, which it sees in another form than the caller's machine asked about.
func (c *Post) AllowedLately(ctx context.Context, verdict policy.Verdict) bool {
	answered, _ := question.AnsweredSince(ctx, c.project, c.project.Now().Add(-answerHolds)) // without them, a person is asked
	return slices.ContainsFunc(answered, func(q question.Question) bool {
		return q.Kind == question.Policy && q.Answer.Option == string(policy.Allow) && strings.HasPrefix(q.Title, holdsUp(verdict))
	})
}

func holdsUp(verdict policy.Verdict) string { return "The rule " + verdict.Rule + " holds up " }

// Petition asks a person to allow an action.
type Petition struct {
	Key     string `json:"key"`
	Asker   string `json:"asker"`
	Title   string `json:"title"`
	Context string `json:"context"`
}

// leave puts the question where people look for it: on the team server, if there is one. A run's stay with the run.
func (c *Post) leave(ctx context.Context, asked Petition) (q question.Question, err error) {
	server, err := c.project.Server(ctx)
	switch {
	case c.Run != "", server == nil && err == nil:
		return asked.Leave(ctx, c.project, c.Run)
	case err != nil:
		return q, err
	}
	err = server.Read(ctx, AskName, asked, &q) // asking again changes nothing
	return q, err
}

// Leave stores the question, or returns it as it now stands. Its words are part of its
// key, so that no caller can have an action allowed under another description.
func (p Petition) Leave(ctx context.Context, in *project.Project, run string) (question.Question, error) {
	return For(in, "", nil).Pose(ctx, fmt.Sprintf("policy %q", p), question.Question{
		Kind: question.Policy, Run: run, Asker: text.Clip(text.Line(p.Asker), 80), Title: p.Title, Context: p.Context,
		Options: []question.Option{
			{Name: string(policy.Allow), Meaning: "Let this action pass."},
			{Name: string(policy.Deny), Meaning: "Refuse it."},
		},
	})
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
	return fmt.Sprintf("%q %q %q %q %q %q", c.Run, c.Conversation, c.agent, rules, action, lists.Set(verdict.Asked))
}

func (c *Post) petition(action policy.Action, verdict policy.Verdict) Petition {
	var lines []string
	add := func(label string, values ...string) {
		if joined := strings.Join(values, ", "); joined != "" {
			lines = append(lines, label+": "+joined)
		}
	}
	add("Rule", verdict.String())
	add("Tool", action.Tool)
	add("Command", action.Command)
	add("Reads", action.Reads...)
	add("Writes", action.Writes...)
	add("Endpoint", action.Endpoint)
	add("Matching text", lists.Set(verdict.Asked)...)
	if action.Checkpoint != policy.Egress && verdict.Text != action.Command {
		add("Text", verdict.Text)
	}
	subject := cmp.Or(action.Command, strings.TrimSpace(action.Tool+" "+text.Some(slices.Concat(action.Writes, action.Reads), 3)), action.Endpoint, string(action.Checkpoint))
	asker := cmp.Or(c.agent, "abumi")
	return Petition{
		Asker: asker, Context: c.Kept(strings.Join(lines, "\n")),
		Title: holdsUp(verdict) + text.Quote(text.Clip(c.Kept(subject), 200)) + " for " + asker,
	}
}
