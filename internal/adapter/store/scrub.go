package store

import "context"

// Scrub rewrites the database and empties its journal, so that what was deleted is
// in no file, even for somebody who has the key. It cannot run inside a Write.
func (s *Store) Scrub(ctx context.Context) error {
	if _, err := s.Exec(ctx, "VACUUM"); err != nil {
		return err
	}
	_, err := s.Exec(ctx, "PRAGMA wal_checkpoint(TRUNCATE)")
	return err
}
