// Package store keeps live state and memory in a database, with their text sealed.
//
// The store offers transactions, sealing and migrations. Each domain package
// writes its own SQL, in the subset that SQLite and PostgreSQL share: $1
// parameters, ON CONFLICT, RETURNING, and columns of TEXT, BIGINT, BOOLEAN and
// BYTEA. Times are Unix milliseconds. A table names its project in a column
// called project, and keeps all text that people and agents wrote in one called sealed.
package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"

	"abumi/internal/base/fault"
)

// Store is an open database. It is safe for concurrent use, also by many processes.
type Store struct {
	reader, writer *sql.DB
	where          string // for messages
	keys           keys
	hurry          time.Duration // see [Options]
}

// Close releases the database.
func (s *Store) Close() error { return errors.Join(s.reader.Close(), s.writer.Close()) }

// Where names the database.
func (s *Store) Where() string { return s.where }

// Project is the store as one project sees it. Every query must match ID in the project column.
type Project struct {
	*Store
	ID string
}

// Write runs fn in a transaction that excludes every other writer of the
// project, and commits it if fn returns nil. Queries take part through the
// context that fn is given, and so does a nested Write.
func (p Project) Write(ctx context.Context, fn func(ctx context.Context) error) error {
	return p.transact(ctx, fn)
}

type txKey struct{}

// Writing reports whether ctx is inside a Write, whose rows may yet be rolled back.
func Writing(ctx context.Context) bool { return ctx.Value(txKey{}) != nil }

func (s *Store) transact(ctx context.Context, fn func(ctx context.Context) error) error {
	if Writing(ctx) {
		return fn(ctx)
	}
	tx, err := s.writer.BeginTx(ctx, nil)
	if err != nil {
		return s.failed(err)
	}
	defer func() { _ = tx.Rollback() }() // fails only after a commit, or with an error already on its way
	if err := fn(context.WithValue(ctx, txKey{}, tx)); err != nil {
		return err
	}
	if err = tx.Commit(); err == nil && s.hurry != 0 {
		s.trimJournal(ctx)
	}
	return s.failed(err)
}

type querier interface {
	ExecContext(context.Context, string, ...any) (sql.Result, error)
	QueryContext(context.Context, string, ...any) (*sql.Rows, error)
}

func within(ctx context.Context, otherwise *sql.DB) querier {
	if tx, ok := ctx.Value(txKey{}).(*sql.Tx); ok {
		return tx
	}
	return otherwise
}

// Exec runs a statement and returns the number of rows that it changed.
func (s *Store) Exec(ctx context.Context, query string, args ...any) (int64, error) {
	result, err := within(ctx, s.writer).ExecContext(s.bounded(ctx), query, args...)
	if err != nil {
		return 0, s.failed(err)
	}
	n, err := result.RowsAffected()
	return n, s.failed(err)
}

// Scan copies the columns of the current row, as [sql.Rows.Scan] does.
type Scan func(dest ...any) error

// Each calls row for every row of a query. row must not start another query.
func (s *Store) Each(ctx context.Context, row func(Scan) error, query string, args ...any) error {
	rows, err := within(ctx, s.reader).QueryContext(s.bounded(ctx), query, args...)
	if err != nil {
		return s.failed(err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := row(rows.Scan); err != nil {
			return err
		}
	}
	return s.failed(rows.Err())
}

// Collect returns what read makes of every row of a query.
func Collect[T any](ctx context.Context, s *Store, read func(Scan) (T, error), query string, args ...any) ([]T, error) {
	var all []T
	err := s.Each(ctx, func(scan Scan) error {
		value, err := read(scan)
		all = append(all, value)
		return err
	}, query, args...)
	return all, err
}

// Column reads a row of one column, for [Collect].
func Column[T any](scan Scan) (T, error) {
	var value T
	err := scan(&value)
	return value, err
}

// NewID returns a random id that starts with prefix, short enough for an agent to copy.
func NewID(prefix string) string {
	const length = 12 // 60 bits
	return prefix + strings.ToLower(rand.Text()[:length])
}

func (s *Store) failed(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, context.Canceled):
		return err
	}
	if remedy := remedyFor(err); remedy != "" {
		err = fmt.Errorf("%w: %s", err, remedy)
	}
	return fault.Unavailable.Errorf("store %s: %w", s.where, err)
}
