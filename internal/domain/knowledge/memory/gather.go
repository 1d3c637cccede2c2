package memory

import (
	"cmp"
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"abumi/internal/adapter/store"
)

// picking is one memory on its way through [gather].
type picking[T any] struct {
	id      string
	created int64
	sealed  []byte
	value   T
	picked  bool
}

// gather returns what pick makes of every memory, newest first. It reads the store once from end
// to end, and decodes on all cores: as rows, or only as memories. pick must not query the store.
func gather[R row | Memory, T any](ctx context.Context, s shelf, pick func(*R) (T, bool)) ([]T, error) {
	var (
		all     []*picking[T]
		handed  int // how many of all the workers have been given
		workers errgroup.Group
	)
	workers.SetLimit(runtime.GOMAXPROCS(0))
	handOn := func() {
		page := all[handed:]
		handed = len(all)
		workers.Go(func() error {
			for _, m := range page {
				r := new(R)
				if err := s.db.Unseal(m.sealed, r); err != nil {
					return err
				}
				m.sealed = nil
				m.value, m.picked = pick(r)
			}
			return nil
		})
	}
	err := s.db.Each(ctx, func(scan store.Scan) error {
		m := new(picking[T])
		err := scan(&m.id, &m.created, &m.sealed)
		if all = append(all, m); len(all)-handed == pageSize {
			handOn()
		}
		return err
	}, `SELECT id, created, sealed FROM memories WHERE project = $1 ORDER BY created`, s.db.ID)
	handOn()
	if err := cmp.Or(err, workers.Wait()); err != nil {
		return nil, err
	}
	all = slices.DeleteFunc(all, func(m *picking[T]) bool { return !m.picked })
	slices.SortFunc(all, func(a, b *picking[T]) int { return cmp.Or(cmp.Compare(b.created, a.created), cmp.Compare(a.id, b.id)) })
	values := make([]T, len(all))
	for i, m := range all {
		values[i] = m.value
	}
	return values, nil
}
