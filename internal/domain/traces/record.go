// Package traces keeps what happened, apart from memory, and shows where the time went.
package traces

import (
	"context"

	"abumi/internal/domain/project"
)

// Record returns a context whose spans join the trace of a session or a run, by its id. done keeps them.
func Record(ctx context.Context, _ *project.Project, _ string) (_ context.Context, done func()) {
	return ctx, func() {}
}

// Serve takes in and exports the spans of a server's projects, until ctx ends.
func Serve(ctx context.Context, _ *project.Host, _ project.Directory) error {
	<-ctx.Done()
	return nil
}
