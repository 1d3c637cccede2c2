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
	"sync/atomic"
	"time"

	"abumi/internal/base/fault"
)

// Store is an open database. It is safe for concurrent use, also by many processes.
type Store struct {
	engine         engine
	reader, writer *sql.DB
	where          string // for messages
	options        Options
	keys           atomic.Pointer[keyring]
	known          sync.Map // the projects of checkouts that have an id, which never change
}

// engine is what SQLite and PostgreSQL do differently.
type engine interface {
	// begin starts a transaction that holds the named lock, and lock adds one to the transaction in ctx.
	begin(ctx context.Context, lock string) (transaction, error)
	lock(ctx context.Context, name string) error
	// snapshot starts a transaction that only reads, and sees no later commit.
	snapshot(ctx context.Context) (statements, error)
	exclusively(ctx context.Context, name string, fn func() error) error
	// share returns a [Light] statement with its outcome, or nil if it has not run it.
	share(ctx context.Context, st *statement) *statement
	analyze(ctx context.Context) error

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

// Analyze has the database measure the tables that have doubled since it last did. PostgreSQL would
// take a minute or more to notice, and until then keeps the plans that it made for empty ones.
func (s *Store) Analyze(ctx context.Context) error { return s.engine.analyze(ctx) }

// Skew is what to add to this machine's time to get the database's, by which all replicas judge leases.
func (s *Store) Skew() time.Duration { return s.engine.skew() }

// Project is the store as one project sees it. Every query must match ID in the project column.
type Project struct {
	*Store
	ID string
}

// NewID returns a random id that starts with prefix, short enough for an agent to copy.
func NewID(prefix string) string {
	const length = 12 // 60 bits
	return prefix + strings.ToLower(rand.Text()[:length])
}

// IsID reports whether [NewID] could have made an id.
func IsID(prefix, id string) bool {
	rest, ok := strings.CutPrefix(id, prefix)
	return ok && len(id) == len(NewID(prefix)) && strings.Trim(rest, "abcdefghijklmnopqrstuvwxyz234567") == ""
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
