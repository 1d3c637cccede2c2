package upload

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"abumi/internal/base/fault"
	"abumi/internal/domain/architecture/change"
	"abumi/internal/domain/harness/alert"
	"abumi/internal/domain/knowledge/memory"
	"abumi/internal/domain/project"
)

// Send uploads the project's memories, open change requests and alerts, in an agent's name or for "" in a person's.
func Send(ctx context.Context, p *project.Project, agent string) (Report, error) {
	server, err := p.Server(ctx)
	if server == nil || err != nil {
		return Report{}, cmp.Or(err, fault.Invalid.Errorf("this project uses no team server: run `abumi login URL` here first"))
	}
	s := &sender{p: p, server: server.As(agent)}
	for _, step := range []func(context.Context) error{s.memories, s.changes, s.alerts} {
		if err := step(ctx); err != nil {
			return Report{}, fmt.Errorf("the upload stopped, and can be run again: %w", err)
		}
	}
	return s.report, nil
}

type sender struct {
	p      *project.Project
	server *project.Server
	report Report
}

func (s *sender) send(ctx context.Context, parcel Parcel) error {
	part, err := Taking.Send(ctx, s.server, parcel)
	r := &s.report
	r.Memories = Tally{r.Memories.Added + part.Memories.Added, r.Memories.Known + part.Memories.Known}
	r.Changes = Tally{r.Changes.Added + part.Changes.Added, r.Changes.Known + part.Changes.Known}
	r.Lowered, r.Refused = r.Lowered+part.Lowered, append(r.Refused, part.Refused...)
	return err
}

func (s *sender) memories(ctx context.Context) error {
	const mostMemories, mostBytes = 100, 1 << 20
	var (
		parcel Parcel
		size   int
	)
	err := memory.Bundles(ctx, s.p, func(b memory.Bundle) error {
		parcel.Memories, size = append(parcel.Memories, b), size+len(b.Memory.Content)
		for _, e := range b.History {
			size += len(e.Content)
		}
		if len(parcel.Memories) < mostMemories && size < mostBytes {
			return nil
		}
		full := parcel
		parcel, size = Parcel{}, 0
		return s.send(ctx, full)
	})
	if err != nil || len(parcel.Memories) == 0 {
		return err
	}
	return s.send(ctx, parcel)
}

func (s *sender) changes(ctx context.Context) error {
	bundles, err := change.Bundles(ctx, s.p)
	for i := 0; i < len(bundles) && err == nil; i++ {
		err = s.send(ctx, Parcel{Changes: bundles[i : i+1]})
	}
	return err
}

func (s *sender) alerts(ctx context.Context) error {
	alerts, err := localAlerts(ctx, s.p)
	if err != nil {
		return err
	}
	for batch := range slices.Chunk(alerts, alert.BatchSize) {
		if _, err := alert.Saving.Send(ctx, s.server, alert.Batch{Alerts: batch}); err != nil {
			return err
		}
		s.report.Alerts += len(batch)
	}
	return nil
}

func localAlerts(ctx context.Context, p *project.Project) ([]alert.Alert, error) {
	return alert.Between(ctx, p, time.Unix(0, 0), p.Now().AddDate(1, 0, 0))
}

// Waiting reports whether the local store has anything of the project's to upload, or that was uploaded.
func Waiting(ctx context.Context, p *project.Project) bool {
	found := false
	_ = memory.Bundles(ctx, p, func(memory.Bundle) error { // a store that cannot be read has nothing to offer
		found = true
		return context.Canceled
	})
	changes, _ := change.Bundles(ctx, p)
	alerts, _ := localAlerts(ctx, p)
	return found || len(changes)+len(alerts) > 0
}
