package session

import (
	"context"

	"abumi/internal/adapter/store"
	"abumi/internal/domain/project"
)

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
