package store

import (
	"context"

	"abumi/internal/base/fault"
)

// Scrub rewrites the database and empties its journal, so that what was deleted is
// in no file, even for somebody who has the key. It cannot run inside a Write.
func (s *Store) Scrub(ctx context.Context) error {
	if _, err := s.Exec(ctx, "VACUUM"); err != nil {
		return err
	}
	var busy, pages, moved int
	if err := s.writer.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, &pages, &moved); err != nil || busy == 0 {
		return s.failed(err)
	}
	return fault.Unavailable.Errorf("store %s: another process is reading the journal, which is emptied when the last one ends", s.where)
}
