package store

import (
	"context"
	"slices"
	"time"

	"abumi/internal/base/fault"
	"abumi/internal/base/parallel"
)

// Scrub rewrites the database, so that what was deleted is in none of its files, even
// for somebody who has the key. It cannot run inside a Write. PostgreSQL's write-ahead
// log is beyond its reach, and keeps a sealed copy until the server reuses that part.
func (s *Store) Scrub(ctx context.Context) error {
	tables, err := s.tables(ctx)
	if err != nil {
		return err
	}
	var sealed []string
	for _, t := range tables {
		if slices.ContainsFunc(t.columns, func(c column) bool { return c.kind == "BYTEA" }) {
			sealed = append(sealed, t.name)
		}
	}
	return s.engine.scrub(ctx, sealed)
}

func (s sqliteFile) scrub(ctx context.Context, _ []string) error {
	if _, err := s.Exec(ctx, "VACUUM"); err != nil {
		return err
	}
	// A checkpoint waits for readers, but not for another checkpoint, which a journal of this size sets off.
	for deadline := time.Now().Add(5 * time.Second); ; {
		var busy, pages, moved int
		if err := s.writer.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, &pages, &moved); err != nil || busy == 0 {
			return s.failed(err)
		}
		if time.Now().After(deadline) || !parallel.Pause(ctx, 20*time.Millisecond) {
			break
		}
	}
	return fault.Unavailable.Errorf("store %s: another process is reading the journal, which is emptied when the last one ends", s.where)
}

// scrub rewrites one table at a time, which is locked meanwhile.
func (p *postgres) scrub(ctx context.Context, tables []string) error {
	conn, err := p.dial(ctx)
	if err != nil {
		return p.failed(err)
	}
	defer conn.Close(ctx)
	// Whoever waits for a table makes all others wait behind it.
	if _, err := conn.Exec(ctx, `SET lock_timeout = '2s'`); err != nil {
		return p.failed(err)
	}
	for _, table := range tables {
		if _, err := conn.Exec(ctx, `VACUUM FULL `+quoted(table)); err != nil {
			return p.failed(err)
		}
	}
	return nil
}
