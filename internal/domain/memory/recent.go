package memory

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"abumi/internal/adapter/store"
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
	var ids []string
	for _, n := range latest {
		if !n.created.After(since) || len(ids) == most {
			break
		}
		if nearnessOf(n.elements, elements) > 0 && !slices.Contains(known, n.id) {
			ids = append(ids, n.id)
		}
	}
	rows, err := s.byIDs(ctx, ids...)
	return s.reader().readAll(ctx, rows), err
}

// recent is where a project's latest memories are pinned. With it a server unseals each
// once, and not once for every session's heartbeat.
type recent struct {
	mu    sync.Mutex
	clock clock
	from  time.Time // it has those written after this, or the newest thousand of them
	pins  []pin     // newest first; replaced, never changed
}

type pin struct {
	id       string
	created  time.Time
	elements []string
}

// latest returns the active memories that were written after a time, and perhaps some before.
func (s shelf) latest(ctx context.Context, since time.Time) ([]pin, error) {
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
	var (
		rows []*row
		pins []pin
	)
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
		if rows, err = s.query(ctx, `SELECT m.sealed FROM memory_cards c CROSS JOIN memories m WHERE c.project = $1 AND c.seq > $2 AND m.id = c.memory`, k.clock.seq); err != nil {
			return nil, err
		}
		changed := IDs(s.plain(rows))
		pins = slices.DeleteFunc(slices.Clone(k.pins), func(n pin) bool { return slices.Contains(changed, n.id) })
	default:
		return k.pins, nil
	}
	for _, r := range rows {
		if r.State == Active {
			pins = append(pins, pin{r.ID, r.Created, r.Elements})
		}
	}
	slices.SortFunc(pins, func(a, b pin) int { return cmp.Or(b.created.Compare(a.created), cmp.Compare(a.id, b.id)) })
	k.clock, k.pins = now, first(pins, most)
	return k.pins, nil
}
