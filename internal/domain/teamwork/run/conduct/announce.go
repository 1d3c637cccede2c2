package conduct

import (
	"context"

	"abumi/internal/adapter/webhook"
	"abumi/internal/base/yamlfile"
	"abumi/internal/core/policy"
	"abumi/internal/domain/oversight/checkpoint"
	"abumi/internal/domain/oversight/question"
	"abumi/internal/domain/oversight/settings"
	"abumi/internal/domain/project"
)

// announcement is what a webhook is sent. The question's context, which holds the work itself, stays behind.
type announcement struct {
	Text     string            `json:"text"` // what chat services show
	Question question.Question `json:"question"`
}

func webhooksOf(p *project.Project) yamlfile.Map[settings.Endpoint] {
	home, err := p.Home()
	if err != nil {
		return nil
	}
	set, _ := settings.Load(home) // while they have mistakes, policy lets nothing out and says why
	return set.Webhooks
}

// announce tells each webhook of a question. It is a move like any other, so after
// a crash it is made again. What fails is noted in the run, which waits all the same.
func (m *move) announce(ctx context.Context, q question.Question) error {
	for _, hook := range m.webhooks {
		if err := tell(ctx, m.p, hook.Key.Text, hook.Value, q); err != nil {
			m.notice("The webhook %s was not told of question %s: %s", hook.Key.Text, q.ID, err)
		}
	}
	m.lane.Announced = q.ID
	return context.Cause(ctx)
}

func tell(ctx context.Context, p *project.Project, name string, to settings.Endpoint, q question.Question) error {
	q.Context = ""
	message := announcement{Text: (&question.Waiting{Question: q}).Error(), Question: q}
	// Policy is not asked to ask: a question about announcing a question would reach nobody sooner.
	v := checkpoint.For(p, "", nil).JudgeValue(policy.Action{Checkpoint: policy.Egress, Endpoint: "webhooks:" + name}, &message)
	if v.Effect == policy.Deny || v.Effect == policy.Ask {
		return &checkpoint.Refusal{Checkpoint: policy.Egress, Ruling: v.Ruling}
	}
	return webhook.Post(ctx, to.URL, p.Getenv(to.KeyEnv), message)
}
