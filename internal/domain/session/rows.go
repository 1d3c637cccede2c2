package session

import (
	"context"
	"time"

	"abumi/internal/adapter/store"
	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/domain/project"
)

// rows is the sessions of one project at one moment.
type rows struct {
	store.Project
	now time.Time
}

func open(ctx context.Context, p *project.Project) (rows, error) {
	db, err := p.Store(ctx)
	return rows{db, p.Now().UTC().Truncate(time.Millisecond)}, err
}

// write runs fn under the project's lock, with the time read once the lock is held.
func write(ctx context.Context, p *project.Project, fn func(context.Context, rows) error) error {
	db, err := p.Store(ctx)
	if err != nil {
		return err
	}
	return db.Write(ctx, func(ctx context.Context) error {
		r, err := open(ctx, p)
		if err != nil {
			return err
		}
		// Nothing waits for this, since readers work expiry out themselves. It is
		// recorded so that a clock set back cannot revive a lease that another has taken.
		_, err = r.Exec(ctx, `UPDATE sessions SET status = 'expired' WHERE project = $1 AND status = 'active' AND heartbeat_at <= $2`, r.ID, r.cutoff())
		if err != nil {
			return err
		}
		return fn(ctx, r)
	})
}

// cutoff is the time at or before which a last heartbeat has run out.
func (r rows) cutoff() int64 { return r.now.Add(-Timeout).UnixMilli() }

// sealed is the part of a row that is encrypted. The columns beside it have the last word.
type sealed struct {
	Session
	Told Told `json:"told"`
}

// find returns the sessions that a condition picks. In it, $1 is the project and $2 the first of args.
func (r rows) find(ctx context.Context, condition string, args ...any) ([]Session, error) {
	return store.Collect(ctx, r.Store, r.read,
		`SELECT status, client, connection, heartbeat_at, sealed FROM sessions WHERE project = $1 AND `+condition,
		append([]any{r.ID}, args...)...)
}

func (r rows) read(scan store.Scan) (Session, error) {
	var (
		row       sealed
		status    Status
		heartbeat int64
		data      []byte
	)
	if err := scan(&status, &row.Client, &row.Connection, &heartbeat, &data); err != nil {
		return Session{}, err
	}
	if err := r.Unseal(data, &row); err != nil {
		return Session{}, err
	}
	s := row.Session
	s.Told, s.HeartbeatAt = row.Told, time.UnixMilli(heartbeat).UTC()
	if status == Expired || heartbeat <= r.cutoff() {
		s.end(Expired, s.HeartbeatAt.Add(Timeout))
	}
	return s, nil
}

func (r rows) get(ctx context.Context, id string) (Session, error) {
	found, err := r.find(ctx, `id = $2`, id)
	if err != nil {
		return Session{}, err
	}
	if len(found) == 0 {
		return Session{}, fault.NotFound.Errorf("this project has no session %q: use the sessionId that start_work_session returned", text.Clip(id, 80))
	}
	return found[0], nil
}

func (r rows) save(ctx context.Context, s *Session) error {
	data, err := r.Seal(sealed{*s, s.Told})
	if err != nil {
		return err
	}
	_, err = r.Exec(ctx, `
		INSERT INTO sessions (id, project, status, client, connection, started_at, heartbeat_at, sealed)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
		ON CONFLICT (id) DO UPDATE SET status = $3, client = $4, connection = $5, heartbeat_at = $7, sealed = $8`,
		s.ID, r.ID, string(s.Status), s.Client, s.Connection, s.StartedAt.UnixMilli(), s.HeartbeatAt.UnixMilli(), data)
	if err == nil && !s.Live() {
		_, err = r.Exec(ctx, `DELETE FROM leases WHERE session = $1`, s.ID)
	}
	return err
}

// Get returns a session by its id.
func Get(ctx context.Context, p *project.Project, id string) (Session, error) {
	r, err := open(ctx, p)
	if err != nil {
		return Session{}, err
	}
	return r.get(ctx, id)
}

// Live returns the live sessions, the newest first.
func Live(ctx context.Context, p *project.Project) ([]Session, error) {
	r, err := open(ctx, p)
	if err != nil {
		return nil, err
	}
	return r.find(ctx, `status = 'active' AND heartbeat_at > $2 ORDER BY started_at DESC, id`, r.cutoff())
}

// Recent returns the sessions that ended, the newest first.
func Recent(ctx context.Context, p *project.Project, limit int) ([]Session, error) {
	r, err := open(ctx, p)
	if err != nil {
		return nil, err
	}
	return r.find(ctx, `(status <> 'active' OR heartbeat_at <= $2) ORDER BY started_at DESC, id LIMIT $3`, r.cutoff(), limit)
}

// Files returns the files that a session is known to have written, in byte order.
func Files(ctx context.Context, p *project.Project, id string) ([]string, error) {
	r, err := open(ctx, p)
	if err != nil {
		return nil, err
	}
	return store.Collect(ctx, r.Store, store.Column[string], `
		SELECT f.path FROM session_files f JOIN sessions s ON s.id = f.session WHERE s.project = $1 AND s.id = $2 ORDER BY f.path`, r.ID, id)
}
