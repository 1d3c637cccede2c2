package memory

import (
	"context"
	"slices"

	"abumi/internal/adapter/store"
	"abumi/internal/base/fault"
	"abumi/internal/domain/project"
)

// ignoredAfter is the number of sessions that may pass over a memory before it sinks.
const ignoredAfter = 5

// Served notes that a session was shown these memories. Showing one twice counts once.
func Served(ctx context.Context, p *project.Project, session string, ids []string) error {
	if session == "" || len(ids) == 0 {
		return nil
	}
	s, err := open(ctx, p)
	if err != nil {
		return err
	}
	rows, err := s.sinkable(ctx, ids) // most are not, and then no lock is needed
	if len(rows) == 0 || err != nil {
		return err
	}
	return s.db.Write(ctx, func(ctx context.Context) error {
		rows, err := s.sinkable(ctx, IDs(s.plain(rows)))
		for i := 0; i < len(rows) && err == nil; i++ {
			err = s.serve(ctx, rows[i], session)
		}
		return err
	})
}

func (s shelf) sinkable(ctx context.Context, ids []string) ([]*row, error) {
	rows, err := s.byIDs(ctx, ids...)
	return slices.DeleteFunc(rows, func(r *row) bool { return r.State != Active || r.Citations > 0 || r.Ignored }), err
}

func (s shelf) serve(ctx context.Context, r *row, session string) error {
	added, err := s.db.Exec(ctx, `INSERT INTO memory_uses (memory, session, project, cited) VALUES ($1, $2, $3, FALSE) ON CONFLICT DO NOTHING`,
		r.ID, session, s.db.ID)
	if err != nil || added == 0 {
		return err
	}
	if n, err := s.timesServed(ctx, r); err != nil || n < ignoredAfter {
		return err
	}
	r.Ignored = true
	return s.save(ctx, r, nil)
}

func (s shelf) timesServed(ctx context.Context, r *row) (n int, err error) {
	err = s.db.Each(ctx, func(scan store.Scan) error { return scan(&n) }, `SELECT COUNT(*) FROM memory_uses WHERE memory = $1`, r.ID)
	return n, err
}

// Cite notes that a session relied on the memories with these ids or titles, which
// keeps them fresh and lets them never sink. It returns the refs that name no one memory.
func Cite(ctx context.Context, p *project.Project, session string, refs []string) (unknown []string, err error) {
	if len(refs) == 0 {
		return nil, nil
	}
	s, err := open(ctx, p)
	if err != nil {
		return nil, err
	}
	err = s.db.Write(ctx, func(ctx context.Context) error {
		for _, ref := range refs {
			r, err := s.find(ctx, ref)
			if kind := fault.KindOf(err); kind == fault.NotFound || kind == fault.Invalid {
				unknown = append(unknown, ref)
				continue
			}
			if err != nil {
				return err
			}
			if err := s.cite(ctx, r, session); err != nil {
				return err
			}
		}
		return nil
	})
	return unknown, err
}

func (s shelf) cite(ctx context.Context, r *row, session string) error {
	changed, err := s.db.Exec(ctx, `INSERT INTO memory_uses (memory, session, project, cited) VALUES ($1, $2, $3, TRUE)
		ON CONFLICT (memory, session) DO UPDATE SET cited = TRUE WHERE NOT memory_uses.cited`, r.ID, session, s.db.ID)
	if err != nil || changed == 0 {
		return err
	}
	r.Cited, r.Ignored = s.now(), false
	r.Citations++
	return s.save(ctx, r, nil)
}
