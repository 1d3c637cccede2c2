package op

import (
	"context"

	"abumi/internal/domain/harness/alert"
)

func alertOperations() []Operation {
	return []Operation{GetAlerts.Operation(), ProposeFromAlerts.Operation()}
}

// AlertsInput names a month.
type AlertsInput struct {
	Month string `json:"month,omitempty" jsonschema:"YYYY-MM, in UTC. By default, this one."`
}

// GetAlerts sums up the guard's work.
var GetAlerts = Define(Spec{
	Name: "get_alerts", Scope: Read, Profile: Full, Reach: Shared,
	Summary: "Sum up a month of the guard's blocks and warnings, with the most frequent violations and the rules that should be tightened.",
}, func(ctx context.Context, call *Call, in AlertsInput) (alert.Summary, error) {
	return alert.Summarize(ctx, call.Project, in.Month)
})

// ProposeFromAlerts drafts the guard's recommendations.
var ProposeFromAlerts = Define(Spec{
	Name: "propose_from_alerts", Scope: Write, Profile: Full, Reach: Shared, Repeats: Harmless,
	Summary: "Turn a month's recommendations into change requests, once, for a person to approve.",
}, func(ctx context.Context, call *Call, in AlertsInput) (alert.Summary, error) {
	return alert.Propose(ctx, call.Project, in.Month, call.Author(ctx))
})
