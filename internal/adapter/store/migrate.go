package store

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"slices"

	"abumi/internal/base/fault"
)

// Migrations run in the order of their names. One that has been released never changes.
//
//go:embed migrations/*.sql
var migrations embed.FS

// prepare brings the schema up to date and unlocks the keys. A store that is
// up to date is only read. The key is tried before any migration, so that a
// wrong one changes nothing.
func (s *Store) prepare(ctx context.Context) error {
	pending, fresh, err := s.pending(ctx)
	if err != nil {
		return err
	}
	if !fresh && len(pending) == 0 {
		return s.unlock(ctx)
	}
	return s.Write(ctx, func(ctx context.Context) error {
		// Another process may have got here first.
		pending, fresh, err := s.pending(ctx)
		if err != nil {
			return err
		}
		if !fresh {
			if err := s.unlock(ctx); err != nil {
				return err
			}
		}
		if err := s.apply(ctx, pending); err != nil || !fresh {
			return err
		}
		return s.createKeys(ctx)
	})
}

func migrationNames() (names []string, err error) {
	entries, err := fs.ReadDir(migrations, "migrations")
	for _, e := range entries {
		names = append(names, e.Name())
	}
	return names, err
}

// pending returns the migrations still to run, and whether that is all of them.
func (s *Store) pending(ctx context.Context) (names []string, fresh bool, err error) {
	if names, err = migrationNames(); err != nil {
		return nil, false, err
	}
	if begun, err := s.engine.hasTable(ctx, "migrations"); err != nil || !begun {
		return names, true, err
	}
	applied, err := Collect(ctx, s, Column[string], `SELECT name FROM migrations`)
	if err != nil {
		return nil, false, err
	}
	for _, name := range applied {
		i := slices.Index(names, name)
		if i < 0 {
			return nil, false, fault.Unavailable.Errorf("store %s was written by a newer abumi: upgrade this one", s.where)
		}
		names = slices.Delete(names, i, i+1)
	}
	return names, false, nil
}

func (s *Store) apply(ctx context.Context, names []string) error {
	for _, name := range names {
		script, err := migrations.ReadFile("migrations/" + name)
		if err != nil {
			return err
		}
		if _, err := s.Exec(ctx, s.engine.ddl(string(script))); err != nil {
			return fmt.Errorf("migration %s: %w", name, err)
		}
		if _, err := s.Exec(ctx, `INSERT INTO migrations (name) VALUES ($1)`, name); err != nil {
			return err
		}
	}
	return nil
}
