package session

import (
	"context"
	"math"
	"slices"
	"time"

	"abumi/internal/adapter/store"
	"abumi/internal/domain/project"
)

// MostConflicts is where a list of conflicts is cut, though never before its last exclusive one.
const MostConflicts = 50

// Conflicts returns the leases of others that overlap any of the elements: exclusive ones first, and then the oldest.
func Conflicts(ctx context.Context, p *project.Project, elements []string, self Self) ([]Conflict, error) {
	r, err := open(ctx, p)
	if err != nil {
		return nil, err
	}
	found, err := r.overlapping(ctx, overlap{elements: elements, self: self, after: r.cutoff()})
	if err != nil {
		return nil, err
	}
	return r.described(ctx, slices.DeleteFunc(found, r.lapsed))
}

func (r rows) lapsed(l lease) bool { return l.heartbeat <= r.cutoff() || r.ahead(l.heartbeat) }

// contenders is [Conflicts] for one who holds the project's lock and is about to take leases. It passes over
// no lease that has only run out: it first records the expiry, after which no heartbeat and no clock revives it.
func (r rows) contenders(ctx context.Context, elements []string, self Self) ([]Conflict, error) {
	for {
		found, err := r.overlapping(ctx, overlap{elements: elements, self: self, after: math.MinInt64})
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(found, r.lapsed) {
			return r.described(ctx, found)
		}
		if err := r.expire(ctx); err != nil {
			return nil, err
		}
	}
}

func (r rows) described(ctx context.Context, leases []lease) (conflicts []Conflict, err error) {
	for _, l := range leases {
		var holder []byte
		switch {
		case len(l.holder) > 0:
			holder, err = r.UnsealBytes(l.holder)
		case l.heartbeat == 0:
			holder = []byte("a session that has been pruned")
		default: // an earlier version started it
			var s Session
			s, err = r.get(ctx, l.session)
			holder = s.holder()
		}
		if err != nil {
			return nil, err
		}
		c := Conflict{Element: l.element, Session: l.session, Exclusive: l.exclusive, HeartbeatAt: time.UnixMilli(l.heartbeat).UTC()}
		c.describe(holder)
		conflicts = append(conflicts, c)
	}
	return conflicts, nil
}

// Closure is an element that somebody holds exclusively.
type Closure struct {
	Element string `json:"element"`
	Seconds int64  `json:"seconds"` // until the lease runs out, if its session is not heard from again
}

// Closures returns up to a hundred exclusive leases of all but one client.
func Closures(ctx context.Context, p *project.Project, client string) ([]Closure, error) {
	r, err := open(ctx, p)
	if err != nil {
		return nil, err
	}
	return store.Collect(store.Light(ctx), r.Store, func(scan store.Scan) (c Closure, err error) {
		var heartbeat int64
		err = scan(&c.Element, &heartbeat)
		c.Seconds = (heartbeat - r.cutoff()) / 1000
		return c, err
	}, `SELECT l.element, s.heartbeat_at FROM leases l JOIN sessions s ON s.id = l.session
		WHERE l.project = $1 AND l.exclusive AND `+beating("$2")+` AND (s.client <> $3 OR s.owner <> $4) LIMIT 100`, r.ID, r.cutoff(), client, r.owner)
}
