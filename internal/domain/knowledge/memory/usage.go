package memory

import (
	"context"
	"fmt"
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
	rows, err := s.keptIndex().warm(ctx, s, ids) // the search that found them has just followed the store
	if err != nil {
		return err
	}
	return Shown(ctx, p, session, s.plain(rows))
}

// Shown is [Served] for memories that have just been read. It takes the project's lock only to sink one.
func Shown(ctx context.Context, p *project.Project, session string, memories []Memory) error {
	ids := IDs(slices.DeleteFunc(slices.Clone(memories), func(m Memory) bool { return !m.maySink() }))
	if len(ids) == 0 {
		return nil
	}
	s, err := open(ctx, p)
	if err != nil {
		return err
	}
	due, err := s.serve(store.Light(ctx), session, ids)
	if len(due) == 0 || err != nil {
		return err
	}
	return s.db.Write(ctx, func(ctx context.Context) error {
		rows, err := s.byIDs(ctx, due...)
		for i := 0; i < len(rows) && err == nil; i++ {
			if r := rows[i]; r.maySink() {
				r.Ignored = true
				err = s.save(ctx, r, nil)
			}
		}
		return err
	})
}

func (m *Memory) maySink() bool { return m.State == Active && m.Citations == 0 && !m.Ignored }

// serve counts the memories for a session, and returns those that have been passed over often enough.
func (s shelf) serve(ctx context.Context, session string, ids []string) (due []string, err error) {
	args := store.Arguments{s.db.ID}
	list := store.List(&args, ids)
	_, err = s.db.Exec(ctx, fmt.Sprintf(`INSERT INTO memory_uses (memory, session, project, cited)
		SELECT id, CAST($%d AS TEXT), project, FALSE FROM memories WHERE project || '' = $1 AND id IN %s ON CONFLICT DO NOTHING`, len(args)+1, list),
		append(args, session)...)
	if err != nil {
		return nil, err
	}
	return store.Collect(ctx, s.db.Store, store.Column[string],
		fmt.Sprintf(`SELECT memory FROM memory_uses WHERE project || '' = $1 AND memory IN %s GROUP BY memory HAVING COUNT(*) >= %d`, list, ignoredAfter), args...)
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
