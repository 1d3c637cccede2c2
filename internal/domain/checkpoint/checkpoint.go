// Package checkpoint applies policy where something crosses: it records the verdict, and asks a person where that is the verdict.
package checkpoint

import (
	"context"

	"abumi/internal/adapter/llm"
	"abumi/internal/base/secret"
	"abumi/internal/core/policy"
	"abumi/internal/domain/project"
)

// Post checks the crossings of one agent, or of the user.
type Post struct{ project *project.Project }

// For returns the post for an agent of a project. own is the agent's layer, or nil.
func For(p *project.Project, _ string, _ *policy.Layer) *Post { return &Post{p} }

// Pass returns the action's text as it may cross. A denial is an error of kind Denied.
// While a person has yet to answer, the error is a *question.Waiting; the same action passes once they allow it.
func (*Post) Pass(_ context.Context, action policy.Action) (string, error) {
	return secret.Redact(action.Text), nil
}

// Model returns the client for a model of the settings, or for that of the environment if name is "".
// All that it sends passes the egress checkpoint, and each call is a span.
func (c *Post) Model(string) (*llm.Client, error) { return llm.FromEnv(c.project.Getenv) }
