// Package store keeps live state and memory in a database, with their text sealed.
//
// The store offers transactions, sealing and migrations. Each domain package
// writes its own SQL, in the subset that SQLite and PostgreSQL share: $1
// parameters, ON CONFLICT, RETURNING, and columns of TEXT, BIGINT, BOOLEAN and
// BYTEA. Times are Unix milliseconds. A table names its project in a column
// called project, and keeps all text that people and agents wrote in one called sealed.
//
// On both databases TEXT sorts in byte order, and a NUL or a byte that is not
// UTF-8 in a string argument becomes U+FFFD. On PostgreSQL alone, a statement
// that fails spoils its Write, and only a Write of the same project is kept out.
package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"abumi/internal/base/fault"
)

// Store is an open database. It is safe for concurrent use, also by many processes.
type Store struct {
	engine         engine
	reader, writer *sql.DB
	where          string // for messages
	user           userKey
	keys           keys
	hurry          time.Duration // see [Options]
	known          sync.Map      // the projects of checkouts that have an id, which never change
}

// engine is what SQLite and PostgreSQL do differently.
type engine interface {
	// begin starts a transaction that holds the named lock, and lock adds one to the transaction in ctx.
	begin(ctx context.Context, lock string) (transaction, error)
	lock(ctx context.Context, name string) error
	// snapshot starts a transaction that only reads, and sees no later commit.
	snapshot(ctx context.Context) (transaction, error)
	exclusively(ctx context.Context, name string, fn func() error) error
	// share reports whether it has run a [Light] statement.
	share(ctx context.Context, st *statement) bool

	// ddl adapts a migration. columns lists every table's columns, in order.
	ddl(script string) string
	columns(ctx context.Context) ([]column, error)
	hasTable(ctx context.Context, name string) (bool, error)
	size(ctx context.Context) (bytes int64, err error)
	// scrub rewrites at least the named tables.
	scrub(ctx context.Context, tables []string) error

	publish(events []Event)
	watch(ctx context.Context, hear func(Event))

	address() (Dialect, string)
	skew() time.Duration
	close()
}

// Close releases the database.
func (s *Store) Close() error {
	s.engine.close()
	return errors.Join(s.reader.Close(), s.writer.Close())
}

// Where names the database, without its password.
func (s *Store) Where() string { return s.where }

// Ping checks that the database answers.
func (s *Store) Ping(ctx context.Context) error {
	_, err := Collect(ctx, s, Column[int], `SELECT id FROM keyring`)
	return err
}

// Skew is what to add to this machine's time to get the database's, by which all replicas judge leases.
func (s *Store) Skew() time.Duration { return s.engine.skew() }

// Project is the store as one project sees it. Every query must match ID in the project column.
type Project struct {
	*Store
	ID string
}

type querier interface {
	ExecContext(context.Context, string, ...any) (sql.Result, error)
	QueryContext(context.Context, string, ...any) (*sql.Rows, error)
}

// Exec runs a statement and returns the number of rows that it changed. Outside a Write it commits at once.
func (s *Store) Exec(ctx context.Context, query string, args ...any) (int64, error) {
	if st := s.shared(ctx, true, query, args); st != nil {
		return st.changed, nil
	}
	var on querier = s.writer
	if w := s.writeIn(ctx); w != nil {
		defer w.use()()
		on = w
	}
	result, err := on.ExecContext(s.bounded(ctx), query, storable(args)...)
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
	var (
		rows *sql.Rows
		err  error
	)
	switch w := s.writeIn(ctx); {
	case w != nil:
		defer w.use()()
		rows, err = w.QueryContext(s.bounded(ctx), query, storable(args)...)
	case strings.HasPrefix(query, "SELECT"):
		if st := s.shared(ctx, false, query, args); st != nil {
			return st.each(row)
		}
		rows, err = reconnecting(func() (*sql.Rows, error) { return s.reader.QueryContext(s.bounded(ctx), query, storable(args)...) })
	default:
		rows, err = s.reader.QueryContext(s.bounded(ctx), query, storable(args)...)
	}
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
	if kind := fault.KindOf(err); kind != fault.Internal {
		return kind.Errorf("store %s: %w", s.where, err)
	}
	if tooLong(err) {
		return fault.Invalid.Errorf("store %s: a name or a path is too long to keep: use a shorter one", s.where)
	}
	if remedy := cmp.Or(sqliteRemedy(err), postgresRemedy(err)); remedy != "" {
		err = fmt.Errorf("%w: %s", err, remedy)
	}
	return fault.Unavailable.Errorf("store %s: %w", s.where, err)
}
