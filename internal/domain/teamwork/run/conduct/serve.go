package conduct

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"abumi/internal/base/fault"
	"abumi/internal/base/parallel"
	"abumi/internal/domain/project"
	"abumi/internal/domain/teamwork/agent"
	"abumi/internal/domain/teamwork/run"
)

const (
	mostAtOnce = 32              // runs on one replica; more stay queued
	setBack    = 3 * time.Second // before a run that could not be taken is tried again
	tidyEvery  = 10 * time.Minute
)

// Serve carries out the runs of a server's projects until ctx ends: those that are queued, and those whose replica has gone.
func Serve(ctx context.Context, host *project.Host, projects project.Directory, tools []agent.Tool) {
	var (
		working sync.WaitGroup
		taken   sync.Map // the ids of the runs that are at work here
		places  = make(chan struct{}, mostAtOnce)
	)
	defer working.Wait()
	working.Go(func() { keepTidy(ctx, host, projects) })
	for parallel.Pause(ctx, beat) {
		due, _ := run.Unattended(ctx, host) // the server's health tells of a store that is away
		for _, d := range due {
			if _, busy := taken.Load(d.Run); busy || len(places) == mostAtOnce {
				continue
			}
			taken.Store(d.Run, true)
			places <- struct{}{}
			working.Go(func() {
				defer taken.Delete(d.Run)
				err := attend(ctx, projects, d, func(ctx context.Context, p *project.Project) error { return CarryOut(ctx, p, d.Run, tools) })
				if <-places; err != nil && ctx.Err() == nil {
					slog.Warn("a run cannot go on here", "run", d.Run, "error", err)
					parallel.Pause(ctx, setBack)
				}
			})
		}
	}
}

// keepTidy removes the worktrees that runs have left on this replica, until ctx ends.
func keepTidy(ctx context.Context, host *project.Host, projects project.Directory) {
	for wait := beat; parallel.Pause(ctx, wait); wait = tidyEvery {
		untidy, _ := run.Untidy(ctx, host) // the server's health tells of a store that is away
		for _, d := range untidy {
			err := attend(ctx, projects, d, func(ctx context.Context, p *project.Project) error {
				s, err := run.Load(ctx, p, d.Run)
				if err != nil {
					return err
				}
				return s.Tidy(ctx, s.Checkout(ctx, p), &run.Cleaned{})
			})
			if err != nil && ctx.Err() == nil {
				slog.Warn("a run's worktree cannot be removed", "run", d.Run, "error", err)
			}
		}
	}
}

// attend does some work in the project of a run.
func attend(ctx context.Context, projects project.Directory, d run.Due, work func(context.Context, *project.Project) error) error {
	const longest = 365 * 24 * time.Hour // a hosted project's files stay until the context ends
	ctx, cancel := context.WithTimeout(ctx, longest)
	defer cancel()
	p, err := holder(ctx, projects, d)
	if err != nil {
		return err
	}
	return work(ctx, p)
}

// holder finds the project that a run belongs to.
func holder(ctx context.Context, projects project.Directory, d run.Due) (*project.Project, error) {
	ids, err := projects.IDs(ctx)
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		p, err := projects.Open(ctx, id)
		if err != nil {
			continue // one project's trouble must not hold up another's runs
		}
		if db, err := p.Store(ctx); err == nil && db.ID == d.Project {
			return p, nil
		}
	}
	return nil, fault.NotFound.Errorf("its project is not served, or cannot be opened: see `abumi project list`")
}
