package store

import (
	"context"
	"slices"

	"abumi/internal/base/fault"
)

// Status describes a store.
type Status struct {
	Store    string           `json:"store"`
	Database Dialect          `json:"database"`
	Bytes    int64            `json:"bytes"`
	Key      KeyInfo          `json:"key"`
	Rows     map[string]int64 `json:"rows"` // by table
}

// Status counts what the store holds.
func (s *Store) Status(ctx context.Context) (Status, error) {
	status := Status{Store: s.where, Key: s.Key(), Rows: map[string]int64{}}
	status.Database, _ = s.Address()
	tables, err := s.tables(ctx)
	if err != nil {
		return Status{}, err
	}
	for _, t := range tables {
		if !bookkeeping(t.name) {
			if status.Rows[t.name], err = s.number(ctx, `SELECT COUNT(*) FROM `+quoted(t.name)); err != nil {
				return Status{}, err
			}
		}
	}
	status.Bytes, err = s.engine.size(ctx)
	return status, err
}

// Examine reports what opening does not show: a store that cannot be written, or a damaged page in its file.
func (s *Store) Examine(ctx context.Context) error {
	if dialect, _ := s.Address(); dialect == SQLite {
		verdict, err := Collect(ctx, s, Column[string], `SELECT quick_check FROM pragma_quick_check LIMIT 1`)
		if err != nil {
			return err
		}
		if !slices.Equal(verdict, []string{"ok"}) {
			return fault.Unavailable.Errorf("store %s: %s", s.where, damagedRemedy)
		}
	}
	_, err := s.Exec(ctx, `UPDATE keyring SET wrapped = wrapped`)
	return err
}

func (s *Store) number(ctx context.Context, query string) (n int64, err error) {
	err = s.Each(ctx, func(scan Scan) error { return scan(&n) }, query)
	return n, err
}

func (s sqliteFile) size(ctx context.Context) (int64, error) {
	return s.number(ctx, `SELECT page_count * page_size FROM pragma_page_count, pragma_page_size`)
}

func (p *postgres) size(ctx context.Context) (int64, error) {
	return p.number(ctx, `SELECT CAST(SUM(pg_total_relation_size(t.oid)) AS BIGINT)
		FROM pg_class t JOIN pg_namespace n ON n.oid = t.relnamespace WHERE n.nspname = current_schema() AND t.relkind = 'r'`)
}

// Projects returns every project that the store has seen.
func (s *Store) Projects(ctx context.Context) ([]Project, error) {
	return Collect(ctx, s, func(scan Scan) (Project, error) {
		id, err := Column[string](scan)
		return Project{s, id}, err
	}, `SELECT project FROM project_names GROUP BY project ORDER BY project`)
}
