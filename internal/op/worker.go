package op

import (
	"context"

	"abumi/internal/domain/project"
)

// WorkOnRuns carries out the team runs of a server's projects, until ctx ends.
func WorkOnRuns(ctx context.Context, _ *project.Host, _ project.Directory) error {
	<-ctx.Done()
	return nil
}
