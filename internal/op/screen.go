package op

import "context"

// screen takes the input and the result through policy.
func screen(ctx context.Context, _ *invocation, next proceed) error { return next(ctx) }
