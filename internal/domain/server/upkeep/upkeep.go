// Package upkeep drops what has been kept for as long as the settings ask. Memory is never dropped.
package upkeep

import (
	"cmp"
	"context"
	"log/slog"
	"time"

	"abumi/internal/adapter/store"
	"abumi/internal/domain/harness/alert"
	"abumi/internal/domain/loop/session"
	"abumi/internal/domain/project"
	"abumi/internal/domain/teamwork/run"
)

const (
	analyzeEvery = 3 * time.Second
	expireEvery  = time.Minute
	pruneEvery   = time.Hour
	// batch is how many rows go in one transaction, so that no writer waits for long.
	batch = 500
)

// Pruned counts what was dropped, by kind.
type Pruned map[Kind]int64

// Serve does the upkeep now and then, until ctx ends. Any number of replicas may.
func Serve(ctx context.Context, host *project.Host) error {
	db, err := host.Store(ctx)
	if err != nil {
		return err
	}
	round := func() {
		if err := cmp.Or(expire(ctx, db, host.Now()), IfDue(ctx, host)); err != nil && ctx.Err() == nil {
			slog.WarnContext(ctx, "upkeep failed, and will be tried again", "error", err)
		}
	}
	round()
	for rounds, analyses := time.Tick(expireEvery), time.Tick(analyzeEvery); ; {
		select {
		case <-ctx.Done():
			return nil
		case <-rounds:
			round()
		case <-analyses:
			_ = db.Analyze(ctx) // it only makes queries faster
		}
	}
}

// IfDue prunes the store, unless the host has not opened it or some process has pruned it
// within the hour. That costs one small query, so any command can call it as it ends.
func IfDue(ctx context.Context, host *project.Host) error {
	if !host.StoreIsOpen() {
		return nil
	}
	db, err := host.Store(ctx)
	if err != nil {
		return err
	}
	now := host.Now()
	due, err := store.Collect(ctx, db, store.Column[string], `SELECT kind FROM retention WHERE pruned_at <= $1`, now.Add(db.Skew()-pruneEvery).UnixMilli())
	if err == nil && len(due) > 0 {
		_, err = Prune(ctx, db, now)
	}
	return err
}

// Prune drops what is past its [Retention], in every project.
func Prune(ctx context.Context, db *store.Store, now time.Time) (Pruned, error) {
	retention, err := Settings(ctx, db)
	if err != nil {
		return nil, err
	}
	if err := expire(ctx, db, now); err != nil {
		return nil, err
	}
	projects, err := db.Projects(ctx)
	if err != nil {
		return nil, err
	}
	now = now.Add(db.Skew())
	pruned := Pruned{Sessions: 0, Alerts: 0, Runs: 0}
	for kind, prune := range map[Kind]pruner{Sessions: session.Prune, Alerts: alert.Prune, Runs: run.Prune} {
		if retention[kind] == Forever {
			continue
		}
		for _, p := range projects {
			for n := int64(batch); n == batch; pruned[kind] += n {
				if n, err = prune(ctx, p, now.AddDate(0, 0, -int(retention[kind])), batch); err != nil {
					return nil, err
				}
			}
		}
	}
	_, err = db.Exec(ctx, `UPDATE retention SET pruned_at = $1`, now.UnixMilli())
	return pruned, err
}

type pruner func(ctx context.Context, db store.Project, before time.Time, limit int) (int64, error)

func expire(ctx context.Context, db *store.Store, now time.Time) error {
	projects, err := db.Projects(ctx)
	for _, p := range projects {
		if err == nil {
			err = session.Expire(ctx, p, now)
		}
	}
	return err
}
