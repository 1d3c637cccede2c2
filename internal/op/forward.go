package op

import "context"

// forward hands a shared operation to the team server, if there is one.
func forward(ctx context.Context, _ *invocation, next proceed) error { return next(ctx) }
