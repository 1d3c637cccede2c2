package alert

import (
	"context"

	"abumi/internal/base/text"
	"abumi/internal/domain/project"
)

// Saving is the errand that stores alerts. Sending one again changes nothing.
var Saving = project.Errand[Batch, struct{}]{Name: "relay_alerts", Reads: true, Do: func(ctx context.Context, p *project.Project, b Batch) (struct{}, error) {
	return struct{}{}, b.Store(ctx, p)
}}

// Batch is new alerts, and what came of known ones.
type Batch struct {
	Alerts []Alert `json:"alerts,omitempty"`
}

// BatchSize is how many alerts are sent at a time.
const BatchSize = 200

// tidied cuts a guest's alert to size. Refusing it would leave it waiting on that machine for good.
func (a Alert) tidied(p *project.Project) Alert {
	for _, field := range []*string{&a.ID, &a.Rule, &a.Severity, &a.Operation, &a.Phase, &a.Client, &a.Session, &a.Branch, &a.Element, &a.File} {
		*field = text.Clip(text.Visible(*field), 400)
	}
	if a.Action != Blocked {
		a.Action = Warned
	}
	if a.At.After(p.Now()) {
		a.At = p.Now()
	}
	return a
}
