package op

import (
	"context"

	"abumi/internal/domain/project"
)

// errand offers a [project.Errand] to the clients that run it.
func errand[In, Out any](e project.Errand[In, Out], scope Scope, summary string) Operation {
	return errandAs(e, scope, summary, func(context.Context, *Call, *In) error { return nil })
}

// errandAs is [errand] for one whose input says who acts. vouch puts in what the key bears out.
func errandAs[In, Out any](e project.Errand[In, Out], scope Scope, summary string, vouch func(context.Context, *Call, *In) error) Operation {
	spec := Spec{Name: e.Name, Scope: scope, Reach: Shared, Summary: "For abumi's own client. " + summary}
	switch {
	case e.Reads:
		spec.Repeats = Harmless
	case e.OwnReceipt:
		spec.Repeats = OwnReceipt
	}
	return Define(spec, func(ctx context.Context, call *Call, in In) (brought project.Brought[Out], err error) {
		if err = vouch(ctx, call, &in); err == nil {
			brought.Result, err = e.Do(ctx, call.Project, in)
		}
		return brought, err
	}).Operation()
}
