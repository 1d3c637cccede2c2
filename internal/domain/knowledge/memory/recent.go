package memory

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"abumi/internal/adapter/store"
	"abumi/internal/base/lists"
	"abumi/internal/domain/project"
)

// Since returns up to twenty memories written after a time on these elements, inside them,
// on what holds them or on the whole project, newest first, leaving out those with the known ids.
func Since(ctx context.Context, p *project.Project, elements []string, since time.Time, known ...string) ([]Memory, error) {
	const most = 20
	s, err := open(ctx, p)
	if err != nil {
		return nil, err
	}
	latest, err := s.latest(ctx, since)
	if err != nil {
		return nil, err
	}
	var rows []*row
	for _, r := range latest {
		if !r.Created.After(since) || len(rows) == most {
			break
		}
		if nearnessOf(r.Elements, elements) > 0 && !slices.Contains(known, r.ID) {
			rows = append(rows, r)
		}
	}
	return s.reader().readAll(ctx, rows), nil
}

// recent is a project's latest memories. With it a server unseals each
// once, and not once for every session's heartbeat.
type recent struct {
	mu    sync.Mutex
	clock clock
	from  time.Time // it has those written after this, or the newest thousand of them
	rows  []*row    // newest first; replaced, never changed
}

// latest returns the active memories that were written after a time, and perhaps some before.
func (s shelf) latest(ctx context.Context, since time.Time) ([]*row, error) {
	const most = 1000
	type key struct{ project string }
	k := new(recent) // what a transaction sees may yet be rolled back
	if !store.Writing(ctx) {
		k = project.Keep(s.p.Host, key{s.db.ID}, func() *recent { return new(recent) })
	}
	now, err := readClock(ctx, s.db)
	if err != nil {
		return nil, err
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	var rows, kept []*row
	switch from := k.from; {
	case from.IsZero() || since.Before(from) || now.joined != k.clock.joined || now.seq > k.clock.seq+most:
		if from.IsZero() || since.Before(from) {
			from = since.Add(-10 * time.Minute) // the next session to ask may have heard a little earlier
		}
		if rows, err = s.rows(ctx, `m.created > $2 AND m.state = $3 ORDER BY m.created DESC, m.id LIMIT $4`, from.UnixMilli(), string(Active), most); err != nil {
			return nil, err
		}
		k.from = from
	case now.seq > k.clock.seq:
		if rows, err = s.query(ctx, `SELECT (SELECT sealed FROM memories WHERE id = c.memory) FROM memory_cards c WHERE c.project = $1 AND c.seq > $2`, k.clock.seq); err != nil {
			return nil, err
		}
		changed := IDs(s.plain(rows))
		kept = slices.DeleteFunc(slices.Clone(k.rows), func(r *row) bool { return slices.Contains(changed, r.ID) })
	default:
		return k.rows, nil
	}
	for _, r := range rows {
		if r.State == Active {
			kept = append(kept, r)
		}
	}
	slices.SortFunc(kept, func(a, b *row) int { return cmp.Or(b.Created.Compare(a.Created), cmp.Compare(a.ID, b.ID)) })
	k.clock, k.rows = now, lists.First(kept, most)
	return k.rows, nil
}
