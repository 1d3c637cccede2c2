package phase

import "context"

type runKey struct{}

// InRun marks the calls of an agent that works in a run, so that it need not name the run.
func InRun(ctx context.Context, run string) context.Context {
	return context.WithValue(ctx, runKey{}, run)
}

// RunOf returns the run that ctx was marked with, or "".
func RunOf(ctx context.Context) string {
	run, _ := ctx.Value(runKey{}).(string)
	return run
}
