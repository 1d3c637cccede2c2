package session

import (
	"context"

	"abumi/internal/adapter/store"
	"abumi/internal/domain/project"
)

// CountFinished returns how many sessions have finished, which tells cheaply whether [LastFinished] has news.
func CountFinished(ctx context.Context, p *project.Project) (int, error) {
	r, err := open(ctx, p)
	if err != nil {
		return 0, err
	}
	counts, err := store.Collect(ctx, r.Store, store.Column[int], `SELECT COUNT(*) FROM sessions WHERE project = $1 AND status = $2`, r.ID, string(Finished))
	if err != nil {
		return 0, err
	}
	return counts[0], nil
}

// LastFinished returns the sessions that finished, the last first.
func LastFinished(ctx context.Context, p *project.Project, limit int) ([]Session, error) {
	r, err := open(ctx, p)
	if err != nil {
		return nil, err
	}
	return r.find(ctx, `status = $2 ORDER BY heartbeat_at DESC, id LIMIT $3`, string(Finished), limit)
}
