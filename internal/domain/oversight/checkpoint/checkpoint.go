// Package checkpoint applies policy where something crosses: it records the verdict, and asks a person where that is the verdict.
package checkpoint

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"abumi/internal/adapter/trace"
	"abumi/internal/base/fault"
	"abumi/internal/core/policy"
	"abumi/internal/domain/project"
)

// AnyAgent is the name of an agent that gives none.
const AnyAgent = "agent"

// Post checks the crossings of one agent, or of the user. It reads policy once, as
// its project reads files. Set the exported fields before first use. It is safe for concurrent use.
type Post struct {
	// Endpoint names, in the settings, what the agent's prompts go to: models:NAME, agents:NAME, or
	// model for that of the environment. By default it is agents: and the agent's name.
	// Unless that is marked local, the agent is kept from confidential content.
	Endpoint string
	// Run is the team run that asks. What a person allows holds for that run; without one, for a day.
	Run string
	// Conversation narrows what a person allows to one conversation of a client.
	Conversation string

	project *project.Project
	agent   string
	layers  func() *layers
	prints  func() (*prints, error)
}

// For returns the post for an agent of a project, or for the user if agent is "". own is the agent's layer, or nil.
func For(p *project.Project, agent string, own *policy.Layer) *Post {
	c := &Post{project: p, agent: agent, Endpoint: "agents:" + agent}
	c.layers = sync.OnceValue(func() *layers {
		if own == nil && p.Hosted() {
			return hostedLayers(p)
		}
		return load(p, own)
	})
	c.prints = sync.OnceValues(func() (*prints, error) { return fingerprint(p, c.layers().policy) })
	return c
}

type postKey struct{}

// With returns a context in which abumi's own operations are checked by this post, and not by one for their caller.
func With(ctx context.Context, post *Post) context.Context {
	return context.WithValue(ctx, postKey{}, post)
}

// In returns the post that [With] put in a context, or nil.
func In(ctx context.Context) *Post {
	post, _ := ctx.Value(postKey{}).(*Post)
	return post
}

// Policy returns the layers in force.
func (c *Post) Policy() policy.Policy { return c.layers().policy }

// Judge gives the verdict on an action and does nothing else: it asks nobody, records no span and leaves the store alone.
func (c *Post) Judge(action policy.Action) policy.Verdict {
	return c.JudgeValue(action, nil)
}

// JudgeValue is [Post.Judge] for all the texts in what value points to, which it replaces with what may cross.
// It changes nothing that the value shares with others. If value is nil, the action's own text is judged.
func (c *Post) JudgeValue(action policy.Action, value any) policy.Verdict {
	return c.judge(c.facts(action, c.parse(action)), value)
}

func (c *Post) judge(facts policy.Facts, value any) policy.Verdict {
	verdict := merged(c.judgeText(facts), c.keepKeys(facts))
	if value == nil || c.Policy().Empty() && facts.Checkpoint != policy.Egress && facts.Checkpoint != policy.Save {
		return verdict
	}
	rewrite(value, func(s string) string {
		facts.Text = s
		next := c.judgeText(facts)
		verdict = merged(verdict, next)
		return next.Text
	})
	return verdict
}

func (c *Post) judgeText(facts policy.Facts) policy.Verdict {
	if facts.Text != "" && facts.Checkpoint != policy.Tool && facts.Exposes() && c.Policy().Confides() {
		prints, err := c.prints()
		if err != nil {
			return policy.Verdict{Ruling: policy.Ruling{Effect: policy.Deny, Rule: policy.ConfidentialRule, Layer: policy.Default,
				Reason: "the text cannot be compared with the confidential files: " + err.Error()}}
		}
		if facts.Quoted = prints.find(facts.Text); len(facts.Quoted) > 0 && c.isName(facts.Text) {
			facts.Quoted = nil
		}
	}
	return c.Policy().Judge(facts)
}

// merged is the verdict on two texts of one crossing.
func merged(a, b policy.Verdict) policy.Verdict {
	if b.Effect.Compare(policy.Allow) <= 0 {
		return a
	}
	all := slices.Concat([]policy.Ruling{a.Ruling}, a.Others, []policy.Ruling{b.Ruling}, b.Others)
	slices.SortStableFunc(all, func(x, y policy.Ruling) int { return y.Effect.Compare(x.Effect) })
	a.Ruling, a.Others, a.Asked = all[0], nil, append(a.Asked, b.Asked...)
	for _, r := range all[1:] {
		if r.Effect != policy.Allow && r != a.Ruling && !slices.Contains(a.Others, r) {
			a.Others = append(a.Others, r)
		}
	}
	return a
}

// Pass returns the action's text as it may cross. A denial is a [*Refusal], of kind Denied.
// While a person has yet to answer, the error is a *question.Waiting; the same action passes once they allow it.
func (c *Post) Pass(ctx context.Context, action policy.Action) (string, error) {
	verdict, err := c.pass(ctx, action, nil)
	if err != nil {
		return "", err
	}
	return verdict.Text, nil
}

// PassValue is [Post.Pass] for all the texts in what value points to, as one crossing. After an error, the value is not to be used.
func (c *Post) PassValue(ctx context.Context, action policy.Action, value any) error {
	_, err := c.pass(ctx, action, value)
	return err
}

func (c *Post) pass(ctx context.Context, action policy.Action, value any) (policy.Verdict, error) {
	verdict := c.Decide(ctx, func() policy.Verdict { return c.JudgeValue(action, value) }, action.Checkpoint)
	return verdict, c.EnforceValue(ctx, action, verdict, value)
}

// Decide records a judgement as a span. Where there is no policy, only one that changes something is worth it.
func (c *Post) Decide(ctx context.Context, judge func() policy.Verdict, at policy.Checkpoint) policy.Verdict {
	var span *trace.Span
	start := func() { _, span = trace.Start(ctx, trace.Policy, "policy "+string(at), string(at)) }
	if !c.Policy().Empty() {
		start()
	}
	verdict := judge()
	if span == nil && verdict.Effect != policy.Allow {
		start()
	}
	if span != nil {
		span.End(fmt.Sprintf("%s: %s", verdict.Effect, verdict.Ruling), nil)
	}
	return verdict
}

// Enforce returns the error that [Post.Pass] gives for a verdict.
func (c *Post) Enforce(ctx context.Context, action policy.Action, verdict policy.Verdict) error {
	switch verdict.Effect {
	case policy.Deny:
		return &Refusal{Checkpoint: action.Checkpoint, Ruling: verdict.Ruling}
	case policy.Ask:
		return c.ask(ctx, action, verdict)
	default:
		return nil
	}
}

// EnforceValue is [Post.Enforce] for a verdict on a value, which a person who is asked then sees.
func (c *Post) EnforceValue(ctx context.Context, action policy.Action, verdict policy.Verdict, value any) error {
	if verdict.Effect == policy.Ask && value != nil {
		shown, _ := json.Marshal(value) // what crosses is sent as JSON
		action.Text, verdict.Text = string(shown), string(shown)
	}
	return c.Enforce(ctx, action, verdict)
}

// Refusal is the error of an action that may not cross.
type Refusal struct {
	Checkpoint policy.Checkpoint
	policy.Ruling
}

func (r *Refusal) Error() string {
	return fmt.Sprintf("refused at the %s checkpoint by %s", r.Checkpoint, r.Ruling)
}

// Kind is [fault.Denied].
func (*Refusal) Kind() fault.Kind { return fault.Denied }
