package session

import (
	"context"
	"fmt"
	"time"

	"abumi/internal/adapter/store"
	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/domain/project"
)

// rows is the sessions of one project at one moment, as one caller sees them.
type rows struct {
	store.Project
	now   time.Time // by the database's clock, so that replicas agree on what has expired
	owner string    // the caller, as the column has it
}

func open(ctx context.Context, p *project.Project) (rows, error) {
	db, err := p.Store(ctx)
	if err != nil {
		return rows{}, err
	}
	r := rows{Project: db, now: p.Now().Add(db.Skew()).UTC().Truncate(time.Millisecond)}
	if owner := ownerOf(p); owner != "" {
		r.owner = db.Digest("owner", owner)
	}
	return r, nil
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
		return fn(ctx, r)
	})
}

// cutoff is the time at or before which a last heartbeat has run out.
func (r rows) cutoff() int64 { return r.now.Add(-Timeout).UnixMilli() }

// A heartbeat counts within [Timeout] of now, on either side: one from a clock that was far ahead
// would otherwise hold its leases until that time came. span is twice the timeout, in milliseconds.
const span = int64(2 * Timeout / time.Millisecond)

// ahead reports whether a heartbeat is too far in the future to count.
func (r rows) ahead(heartbeat int64) bool { return heartbeat-span > r.cutoff() }

// beating is the condition that a heartbeat counts, where a parameter is the cutoff.
func beating(cutoff string) string {
	return fmt.Sprintf("(heartbeat_at > %s AND heartbeat_at - %d <= %[1]s)", cutoff, span)
}

const sessionColumns = `status, client, connection, heartbeat_at, sealed`

// byID picks $2 of the project $1. Joining ” keeps a planner from preferring an index on the project to the primary key.
const byID = `id = $2 AND project || '' = $1`

// find returns the sessions that a condition picks. In it, $1 is the project and $2 the first of args.
func (r rows) find(ctx context.Context, condition string, args ...any) ([]Session, error) {
	return store.Collect(ctx, r.Store, func(scan store.Scan) (Session, error) { return r.read(scan) },
		`SELECT `+sessionColumns+` FROM sessions WHERE project = $1 AND `+condition, append([]any{r.ID}, args...)...)
}

// read scans [sessionColumns], and then more. The columns have the last word over what is sealed.
func (r rows) read(scan store.Scan, more ...any) (s Session, err error) {
	var (
		status    Status
		heartbeat int64
		sealed    []byte
	)
	if err := scan(append([]any{&status, &s.Client, &s.Connection, &heartbeat, &sealed}, more...)...); err != nil {
		return Session{}, err
	}
	if err := r.Unseal(sealed, &s); err != nil {
		return Session{}, err
	}
	s.HeartbeatAt = time.UnixMilli(heartbeat).UTC()
	if status == Expired || heartbeat <= r.cutoff() {
		s.end(Expired, s.HeartbeatAt.Add(Timeout))
	} else if r.ahead(heartbeat) {
		s.end(Expired, r.now)
	}
	return s, nil
}

func (r rows) get(ctx context.Context, id string) (Session, error) { return r.getWith(ctx, id, "") }

// getWith also scans more columns, each with a comma before it.
func (r rows) getWith(ctx context.Context, id, columns string, more ...any) (Session, error) {
	found, err := store.Collect(store.Light(ctx), r.Store, func(scan store.Scan) (Session, error) { return r.read(scan, more...) },
		`SELECT `+sessionColumns+columns+` FROM sessions WHERE `+byID, r.ID, id)
	if err != nil {
		return Session{}, err
	}
	if len(found) == 0 {
		return Session{}, fault.NotFound.Errorf("this project has no session %q: use the sessionId that start_work_session returned", text.Clip(id, 80))
	}
	return found[0], nil
}

func (s *Session) endedAt() int64 {
	if s.Live() {
		return 0
	}
	return s.EndedAt.UnixMilli()
}

func (r rows) insert(ctx context.Context, s *Session) error {
	sealed, err := r.Seal(s)
	if err != nil {
		return err
	}
	told, err := r.Seal(s.Told)
	if err != nil {
		return err
	}
	err = r.Queue(ctx, `
		INSERT INTO sessions (id, project, status, owner, client, connection, started_at, heartbeat_at, told_at, ended_at, holder, sealed, told)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $7, $7, $8, $9, $10, $11)`,
		s.ID, r.ID, string(s.Status), r.owner, s.Client, s.Connection, s.StartedAt.UnixMilli(), s.endedAt(), r.SealBytes(s.holder()), sealed, told)
	if err != nil {
		return err
	}
	return r.Announce(ctx, store.Sessions, s.ID)
}

// save writes a session that was read under the project's lock. A heartbeat, which does not take the lock, may have come since.
func (r rows) save(ctx context.Context, s *Session) error {
	sealed, err := r.Seal(s)
	if err != nil {
		return err
	}
	err = r.Queue(ctx, `UPDATE sessions SET heartbeat_at = `+laterHeartbeat+`, status = $3, client = $4, ended_at = $5, sealed = $6,
		told = CASE WHEN $3 = 'active' THEN told END WHERE id = $1`,
		s.ID, s.HeartbeatAt.UnixMilli(), string(s.Status), s.Client, s.endedAt(), sealed)
	if err == nil && !s.Live() {
		err = r.Queue(ctx, `DELETE FROM leases WHERE session = $1`, s.ID)
	}
	if err != nil {
		return err
	}
	return r.Announce(ctx, store.Sessions, s.ID)
}
