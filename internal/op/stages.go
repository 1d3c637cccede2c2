package op

import "context"

// invocation is one run of an operation, as its stages see it.
type invocation struct {
	Spec
	*Call
	in, out any // pointers to the input and to the result
}

// proceed runs the later stages, and then the operation.
type proceed func(context.Context) error

// stage is something that every operation goes through, whichever front end calls it.
type stage func(context.Context, *invocation, proceed) error

// stages lists them, the outermost first.
func stages() []stage { return []stage{admit, observe, screen, forward, once, audit} }

func (inv *invocation) through(ctx context.Context, stages []stage, last proceed) error {
	if len(stages) == 0 {
		return last(ctx)
	}
	return stages[0](ctx, inv, func(ctx context.Context) error { return inv.through(ctx, stages[1:], last) })
}
