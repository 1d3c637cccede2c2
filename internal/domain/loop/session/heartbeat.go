package session

import (
	"context"
	"time"

	"abumi/internal/adapter/store"
	"abumi/internal/domain/project"
)

// laterHeartbeat is the row's heartbeat or $2, since calls may land out of order.
const laterHeartbeat = `CASE WHEN heartbeat_at > $2 THEN heartbeat_at ELSE $2 END`

// announceEvery is how often the heartbeats of one session are announced.
const announceEvery = 15 * time.Second

// Heartbeat extends a live session, and lets tell bring the rest of its [Told] up to date. An expired one
// stays expired even if nobody took its leases, since others may already have been told that they are free.
//
// It does not take the project's lock. It changes the row only while that says active, and
// nobody is given a lease before the rows in its way say otherwise: see [rows.contenders].
func Heartbeat(ctx context.Context, p *project.Project, id string, tell func(context.Context, *Session, Moves) error) (Session, error) {
	r, err := open(ctx, p)
	if err != nil {
		return Session{}, err
	}
	s, err := r.getTold(ctx, id)
	if err != nil {
		return Session{}, err
	}
	if err := s.renewable(p); err != nil {
		return Session{}, err
	}
	last, before := s.HeartbeatAt, s.Told.clone()
	s.HeartbeatAt = r.now
	moves, err := r.moves(ctx, &s)
	if err != nil {
		return Session{}, err
	}
	if err := tell(ctx, &s, moves); err != nil {
		return Session{}, err
	}
	switch renewed, err := r.beat(ctx, &s, before); {
	case err != nil:
		return Session{}, err
	case !renewed:
		if s, err = r.get(ctx, id); err != nil {
			return Session{}, err
		}
		return Session{}, s.over()
	case last.Truncate(announceEvery).Equal(r.now.Truncate(announceEvery)):
		return s, nil
	}
	return s, r.Announce(ctx, store.Sessions, id)
}

// renewable returns why the caller may not go on with a session, or nil.
func (s *Session) renewable(p *project.Project) error {
	if err := mine(p, s); err != nil || s.Live() {
		return err
	}
	return s.over()
}

func (r rows) getTold(ctx context.Context, id string) (Session, error) {
	var (
		at   int64
		told []byte
	)
	s, err := r.getWith(ctx, id, `, told_at, told`, &at, &told)
	if err == nil && len(told) > 0 {
		err = r.Unseal(told, &s.Told)
	}
	s.Told.At = time.UnixMilli(at).UTC()
	return s, err
}

// beat writes the heartbeat, and what the session was told if that is not as before. It reports whether the session was still live.
func (r rows) beat(ctx context.Context, s *Session, before Told) (live bool, err error) {
	var told []byte
	if !s.Told.same(before) {
		if told, err = r.Seal(s.Told); err != nil {
			return false, err
		}
	}
	changed, err := r.Exec(store.Light(ctx), `UPDATE sessions SET heartbeat_at = `+laterHeartbeat+`, told_at = $3, told = COALESCE($4, told) WHERE id = $1 AND status = 'active'`,
		s.ID, s.HeartbeatAt.UnixMilli(), s.Told.At.UnixMilli(), told)
	return changed == 1, err
}
