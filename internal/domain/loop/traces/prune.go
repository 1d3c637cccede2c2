package traces

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"abumi/internal/adapter/store"
	"abumi/internal/base/cachefile"
	"abumi/internal/domain/project"
)

// pruneEvery is the least time between two prunings of a project.
const pruneEvery = time.Minute

// prune removes what is older than the retention limit, and then the oldest until the rest fits the size limit.
func (s shelf) prune(ctx context.Context) error {
	if turn, err := s.takeTurn(ctx, "prune", store.NewID(""), pruneEvery); err != nil || !turn {
		return err
	}
	limits, now := limitsOf(s.p.Host), s.p.Now()
	crowded, err := store.Collect(ctx, s.db.Store, store.Column[int64], `
		SELECT kept_at FROM (SELECT kept_at, SUM(size) OVER (ORDER BY kept_at DESC) AS total FROM trace_pieces WHERE project = $1) newest
		WHERE total > $2 ORDER BY kept_at DESC LIMIT 1`, s.db.ID, limits.bytes)
	if err != nil {
		return err
	}
	cutoff := now.Add(-limits.age).UnixMilli()
	if len(crowded) > 0 {
		cutoff = max(cutoff, crowded[0])
	}
	for _, table := range []string{"trace_pieces", "traces"} {
		const most = 1000 // at a time, so that no other writer waits long
		for removed := int64(most); removed == most; {
			removed, err = s.db.Exec(ctx, `DELETE FROM `+table+` WHERE project = $1 AND id IN (
				SELECT id FROM `+table+` WHERE project = $1 AND kept_at <= $2 LIMIT $3)`, s.db.ID, cutoff, most)
			if err != nil {
				return err
			}
		}
	}
	pruneSpools(s.p, limits.age)
	// What no session has taken by now stays where it is. A laptop may be offline for a day.
	_, err = s.db.Exec(ctx, `UPDATE trace_pieces SET owner = '' WHERE project = $1 AND owner <> '' AND kept_at <= $2`,
		s.db.ID, now.Add(-24*time.Hour).UnixMilli())
	return err
}

// pruneSpools removes the spools of projects that nobody has worked on, or read the traces of, for as long as traces are kept.
func pruneSpools(p *project.Project, age time.Duration) {
	home, _ := p.Home() // without one there are none
	entries, _ := os.ReadDir(filepath.Join(home, "traces"))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > age {
			_ = os.Remove(filepath.Join(home, "traces", entry.Name())) // the next pruning tries again
		}
	}
}

// pruneIsDue reports, once a day, that the project should be pruned though its spool is not full. It does not open the store.
func pruneIsDue(p *project.Project) bool {
	spools, err := spoolsOf(p)
	if err != nil {
		return false
	}
	stamp, now := spools[0]+".pruned", p.Now()
	info, err := os.Stat(stamp)
	if err == nil && now.Sub(info.ModTime()) < 24*time.Hour {
		return false
	}
	return cachefile.Write(stamp, nil) == nil && os.Chtimes(stamp, now, now) == nil && err == nil
}
