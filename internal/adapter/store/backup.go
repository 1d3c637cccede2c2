package store

import (
	"context"
	"database/sql"
	"encoding/gob"
	"io"
	"slices"
	"strings"
	"time"
)

// Inside its envelope a backup is a gob stream: a manifest, and then pages.
type (
	manifest struct {
		TakenAt    time.Time
		Migrations []string
		DataKey    []byte // the secrets of the keyring
	}
	page struct {
		Table   string
		Columns []string
		Values  []any // row after row: nil, string, int64, bool or []byte
	}
)

// A page is restored by one statement, and so kept small.
const pageValues, pageBytes = 256, 1 << 20

// Copied says what a backup holds.
type Copied struct {
	Store   string           `json:"store"`
	TakenAt time.Time        `json:"takenAt"`
	Rows    map[string]int64 `json:"rows"` // by table
	Key     KeyInfo          `json:"key"`  // after a backup, the key that restores it; after a restore, the store's
}

// bookkeeping reports whether a table is one that the store fills by itself when it is made.
func bookkeeping(table string) bool { return table == "migrations" || table == "keyring" }

// Backup writes all of the store as it is at one moment, encrypted under the user's key. It holds up no writer.
func (s *Store) Backup(ctx context.Context, out io.Writer, now time.Time) (Copied, error) {
	tx, err := s.engine.snapshot(ctx)
	if err != nil {
		return Copied{}, s.failed(err)
	}
	defer tx.end()
	ctx = context.WithValue(ctx, writeKey{}, &write{statements: tx, store: s})

	if err := s.unlock(ctx); err != nil { // the key may have been rotated since the store was opened
		return Copied{}, err
	}
	keys := s.keys.Load()
	about := manifest{TakenAt: now.UTC().Truncate(time.Second), DataKey: keys.secrets}
	if about.Migrations, err = Collect(ctx, s, Column[string], `SELECT name FROM migrations ORDER BY name`); err != nil {
		return Copied{}, err
	}
	tables, err := s.tables(ctx)
	if err != nil {
		return Copied{}, err
	}
	envelope, err := newSealer(out, keys.user)
	if err != nil {
		return Copied{}, err
	}
	encoder := gob.NewEncoder(envelope)
	if err := encoder.Encode(about); err != nil {
		return Copied{}, err
	}
	copied := Copied{Store: s.where, TakenAt: about.TakenAt, Rows: map[string]int64{}, Key: keys.user.info()}
	for _, t := range slices.DeleteFunc(tables, func(t table) bool { return bookkeeping(t.name) }) {
		if copied.Rows[t.name], err = s.dump(ctx, t, encoder); err != nil {
			return Copied{}, err
		}
	}
	return copied, envelope.Close()
}

func (s *Store) dump(ctx context.Context, t table, encoder *gob.Encoder) (rows int64, err error) {
	next, size := page{Table: t.name}, 0
	cells := make([]any, len(t.columns))
	for i, c := range t.columns {
		next.Columns, cells[i] = append(next.Columns, c.name), cellFor(c.kind)
	}
	flush := func() error {
		err := encoder.Encode(next)
		next.Values, size = next.Values[:0], 0
		return err
	}
	err = s.Each(ctx, func(scan Scan) error {
		if err := scan(cells...); err != nil {
			return err
		}
		for _, cell := range cells {
			value, bytes := valueOf(cell)
			next.Values, size = append(next.Values, value), size+bytes
		}
		if rows++; len(next.Values) < pageValues && size < pageBytes {
			return nil
		}
		return flush()
	}, `SELECT `+quotedList(next.Columns)+` FROM `+quoted(t.name))
	if err == nil && len(next.Values) > 0 {
		err = flush()
	}
	return rows, err
}

// cellFor returns what to scan a column into, so that its value is the same from either database.
func cellFor(kind string) any {
	switch kind {
	case "BOOLEAN":
		return new(sql.Null[bool])
	case "TEXT":
		return new(sql.Null[string])
	case "BYTEA":
		return new(sql.Null[[]byte])
	default:
		return new(any)
	}
}

func valueOf(cell any) (value any, bytes int) {
	var valid bool
	switch c := cell.(type) {
	case *sql.Null[bool]:
		value, valid = c.V, c.Valid
	case *sql.Null[string]:
		value, valid, bytes = c.V, c.Valid, len(c.V)
	case *sql.Null[[]byte]:
		value, valid, bytes = c.V, c.Valid, len(c.V)
	case *any:
		value, valid = *c, true
	}
	if !valid {
		return nil, 0
	}
	return value, bytes
}

func quotedList(names []string) string {
	list := make([]string, len(names))
	for i, name := range names {
		list[i] = quoted(name)
	}
	return strings.Join(list, ", ")
}
