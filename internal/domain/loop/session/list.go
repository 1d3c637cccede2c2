package session

import (
	"context"
	"time"

	"abumi/internal/adapter/store"
	"abumi/internal/domain/project"
)

// mostLive is the most sessions that [Live] returns.
const mostLive = 5000

// Get returns a session by its id.
func Get(ctx context.Context, p *project.Project, id string) (Session, error) {
	r, err := open(ctx, p)
	if err != nil {
		return Session{}, err
	}
	return r.get(ctx, id)
}

// Live returns the live sessions, the newest first, up to some thousands.
func Live(ctx context.Context, p *project.Project) ([]Session, error) {
	r, err := open(ctx, p)
	if err != nil {
		return nil, err
	}
	return r.find(ctx, `status = 'active' AND `+beating("$2")+` ORDER BY started_at + 0 DESC, id LIMIT $3`, r.cutoff(), mostLive)
}

// Recent returns the sessions that ended, the newest first.
func Recent(ctx context.Context, p *project.Project, limit int) ([]Session, error) {
	r, err := open(ctx, p)
	if err != nil {
		return nil, err
	}
	return r.find(ctx, `(status <> 'active' OR NOT `+beating("$2")+`) ORDER BY started_at DESC, id LIMIT $3`, r.cutoff(), limit)
}

// FinishedSince returns the sessions that finished at a time or after it, the last first.
func FinishedSince(ctx context.Context, p *project.Project, since time.Time, limit int) ([]Session, error) {
	r, err := open(ctx, p)
	if err != nil {
		return nil, err
	}
	return r.find(store.Light(ctx), `status = 'finished' AND ended_at >= $2 ORDER BY ended_at DESC, id LIMIT $3`, since.UnixMilli(), limit)
}

// Files returns the files that a session is known to have written, in byte order.
func Files(ctx context.Context, p *project.Project, id string) ([]string, error) {
	r, err := open(ctx, p)
	if err != nil {
		return nil, err
	}
	return store.Collect(store.Light(ctx), r.Store, store.Column[string],
		`SELECT path FROM session_files WHERE session = (SELECT id FROM sessions WHERE `+byID+`) ORDER BY path`, r.ID, id)
}

// OfOwners returns the sessions of some conversations and MCP connections that have been heard from since a time.
func OfOwners(ctx context.Context, p *project.Project, since time.Time, owners ...string) ([]Session, error) {
	r, err := open(ctx, p)
	if err != nil || len(owners) == 0 {
		return nil, err
	}
	args := store.Arguments{r.ID, since.UnixMilli()}
	list := store.List(&args, owners)
	return r.find(ctx, `heartbeat_at >= $2 AND (client IN `+list+` OR connection IN `+list+`)`, args[1:]...)
}
