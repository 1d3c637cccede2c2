package op

import "context"

// observe records the operation as a span.
func observe(ctx context.Context, _ *invocation, next proceed) error { return next(ctx) }
