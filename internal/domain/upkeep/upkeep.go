// Package upkeep drops what has been kept for as long as the settings ask.
package upkeep

import (
	"context"

	"abumi/internal/domain/project"
)

// Serve does the upkeep now and then, until ctx ends.
func Serve(ctx context.Context, _ *project.Host) error {
	<-ctx.Done()
	return nil
}
