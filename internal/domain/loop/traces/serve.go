package traces

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"abumi/internal/adapter/trace"
	"abumi/internal/base/parallel"
	"abumi/internal/domain/project"
)

// Serve takes in, prunes and exports the spans of a server's projects, until ctx ends.
func Serve(ctx context.Context, host *project.Host, projects project.Directory) error {
	collector, err := trace.FromEnv(host.Getenv)
	if err != nil {
		return err
	}
	k := keeperOf(host)
	k.serving.Store(true)
	var exporting sync.WaitGroup
	defer exporting.Wait()
	if collector != nil { // apart, so that a slow one holds up nothing else
		exporting.Go(func() {
			repeat(ctx, projects, "export spans", courierDelay, func(ctx context.Context, p *project.Project) error {
				if _, err := Export(ctx, p, collector, false); !errors.Is(err, ErrExporting) {
					return err
				}
				return nil
			})
		})
	}
	// The spool has what hooks and agents on the server's own machine recorded.
	repeat(ctx, projects, "keep spans", storeDelay, Settle)
	return nil
}

// repeat does a job for each project, again and again. It logs a failure when it first appears.
func repeat(ctx context.Context, projects project.Directory, job string, pause time.Duration, do func(context.Context, *project.Project) error) {
	once := func(id string) error {
		ctx, cancel := context.WithTimeout(ctx, 2*trace.Patience)
		defer cancel()
		p, err := projects.Open(ctx, id)
		if err != nil {
			return err
		}
		return do(ctx, p)
	}
	failing := map[string]bool{}
	for parallel.Pause(ctx, pause) {
		ids, _ := projects.IDs(ctx) // the server's readiness tells of a store that is down
		for _, id := range ids {
			err := once(id)
			if err != nil && !failing[id] && ctx.Err() == nil {
				slog.WarnContext(ctx, "cannot "+job, "project", id, "error", err)
			}
			failing[id] = err != nil
		}
	}
}
