package session

import (
	"context"
	"time"

	"abumi/internal/adapter/store"
)

// Expire records the end of a project's sessions that have run out. Nothing waits
// for it, since readers work expiry out themselves; it keeps their reading short.
func Expire(ctx context.Context, db store.Project, now time.Time) error {
	return db.Write(ctx, rows{Project: db, now: now.Add(db.Skew())}.expire)
}

func (r rows) expire(ctx context.Context) error {
	expired, err := r.Exec(ctx, `UPDATE sessions SET status = 'expired', told = NULL,
		ended_at = CASE WHEN heartbeat_at <= $2 THEN heartbeat_at ELSE $2 END + $3
		WHERE project = $1 AND status = 'active' AND NOT `+beating("$2"), r.ID, r.cutoff(), Timeout.Milliseconds())
	if err != nil {
		return err
	}
	_, err = r.Exec(ctx, `DELETE FROM leases WHERE project = $1 AND (SELECT status FROM sessions WHERE id = leases.session) <> 'active'`, r.ID)
	if err != nil || expired == 0 {
		return err
	}
	return r.Announce(ctx, store.Sessions, "")
}

// Prune deletes up to limit of a project's sessions that ended before a time, and returns how many.
// What they left in memory stays.
func Prune(ctx context.Context, db store.Project, before time.Time, limit int) (pruned int64, err error) {
	err = db.Write(ctx, func(ctx context.Context) error {
		pruned, err = db.Exec(ctx, `DELETE FROM sessions WHERE id IN (SELECT id FROM sessions
			WHERE project = $1 AND status IN ('finished', 'cancelled', 'expired', 'released', 'denied') AND ended_at < $2 LIMIT $3)`,
			db.ID, before.UnixMilli(), limit)
		if err != nil || pruned == 0 {
			return err
		}
		return db.Announce(ctx, store.Sessions, "")
	})
	return pruned, err
}
