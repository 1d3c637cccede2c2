package conduct

import (
	"context"
	"fmt"

	"abumi/internal/adapter/webhook"
	"abumi/internal/core/policy"
	"abumi/internal/domain/checkpoint"
	"abumi/internal/domain/project"
	"abumi/internal/domain/question"
	"abumi/internal/domain/run"
	"abumi/internal/domain/settings"
)

// announcement is what a webhook is sent. The question's context, which holds the work itself, stays behind.
type announcement struct {
	Text     string            `json:"text"` // what chat services show
	Question question.Question `json:"question"`
}

// announce tells each webhook of a question. What fails is noted in the run, which waits all the same.
func announce(ctx context.Context, p *project.Project, id, asked string) {
	home, err := p.Home()
	if err != nil {
		return
	}
	set, _ := settings.Load(home) // while they have mistakes, policy lets nothing out and says why
	for _, hook := range set.Webhooks {
		if err := tell(ctx, p, hook.Key.Text, hook.Value, asked); err != nil {
			problem := fmt.Sprintf("The webhook %s was not told of question %s: %s", hook.Key.Text, asked, err)
			_ = run.Post(ctx, p, id, asked+" "+hook.Key.Text, run.Entry{Kind: run.Notice, Text: problem}) // there is nowhere else to say it
		}
	}
}

func tell(ctx context.Context, p *project.Project, name string, to settings.Endpoint, asked string) error {
	q, err := question.Get(ctx, p, asked)
	if err != nil {
		return err
	}
	q.Context = ""
	message := announcement{Text: (&question.Waiting{Question: q}).Error(), Question: q}
	// Policy is not asked to ask: a question about announcing a question would reach nobody sooner.
	v := checkpoint.For(p, "", nil).JudgeValue(policy.Action{Checkpoint: policy.Egress, Endpoint: "webhooks:" + name}, &message)
	if v.Effect == policy.Deny || v.Effect == policy.Ask {
		return &checkpoint.Refusal{Checkpoint: policy.Egress, Ruling: v.Ruling}
	}
	return webhook.Post(ctx, to.URL, p.Getenv(to.KeyEnv), message)
}
