package checkpoint

import (
	"context"
	"slices"

	"abumi/internal/core/policy"
	"abumi/internal/core/team"
	"abumi/internal/domain/oversight/question"
	"abumi/internal/domain/oversight/settings"
	"abumi/internal/domain/project"
)

// ForMember returns the post for an agent of a team.
func ForMember(p *project.Project, a *team.Agent) *Post {
	post := For(p, a.Name, &a.Policy)
	switch {
	case a.Runner != team.Model:
		post.Endpoint = "agents:" + string(a.Runner)
	case a.Model != "":
		post.Endpoint = "models:" + a.Model
	default:
		post.Endpoint = settings.Model
	}
	return post
}

// Kept returns a text as the save checkpoint lets it be stored. It is for what is
// written for a person to read, and must not fail: it asks nobody, and a denial leaves a placeholder.
func (c *Post) Kept(text string) string {
	if text == "" {
		return ""
	}
	verdict := c.Judge(policy.Action{Checkpoint: policy.Save, Text: text})
	if verdict.Effect == policy.Deny {
		return "[withheld by the rule " + verdict.Rule + "]"
	}
	return verdict.Text
}

// KeepValue is [Post.Kept] for each text in what value points to.
func (c *Post) KeepValue(value any) { rewrite(value, c.Kept) }

// Pose is [question.Ask], with the question's words as they may be kept.
func (c *Post) Pose(ctx context.Context, key string, q question.Question) (question.Question, error) {
	q.Title, q.Context, q.Options = c.Kept(q.Title), c.Kept(q.Context), slices.Clone(q.Options)
	for i := range q.Options {
		q.Options[i].Meaning = c.Kept(q.Options[i].Meaning)
	}
	return question.Ask(ctx, c.project, key, q)
}
