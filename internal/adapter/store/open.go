package store

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"abumi/internal/base/fault"
)

const (
	writerPatience = 30 * time.Second // the longest wait for another writer
	poolSize       = 8                // connections for reading, and on PostgreSQL as many for writing
	lockRetry      = 50 * time.Millisecond
)

// Options says where the store is and how long to wait for it.
type Options struct {
	Home string // the folder of the SQLite database and its key file
	URL  string // of a PostgreSQL database to use instead
	Key  string // the encryption key in base64; empty to use the key file
	// NewKey is the key that [Rotate] moves the store to. It is tried if the other does not open the store.
	NewKey string
	// Hurry, if set, is the longest wait for another writer to SQLite. Commits then do not
	// wait for the disk either: they survive a killed process but not a power cut.
	Hurry time.Duration
}

// Open opens the store, and makes or migrates it if need be.
func Open(ctx context.Context, o Options) (*Store, error) {
	s, err := connect(ctx, o, false)
	if err != nil {
		return nil, err
	}
	if err := s.prepare(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// connect reaches the database without reading it. If alone, no other process may be using it.
func connect(ctx context.Context, o Options, alone bool) (*Store, error) {
	switch {
	case o.URL == "":
		return connectSQLite(ctx, o, alone)
	case o.Key == "":
		return nil, fault.Invalid.Errorf("a store on PostgreSQL needs ABUMI_ENCRYPTION_KEY, the same on every replica: " +
			"make one with `openssl rand -base64 32`, and keep a copy")
	default:
		return connectPostgres(ctx, o, alone)
	}
}

// ExistsIn reports whether a folder holds a store.
func ExistsIn(home string) bool {
	_, err := os.Stat(filepath.Join(home, databaseFile))
	return err == nil
}

// NeedsGivenKey reports whether a folder holds a store without a key file.
func NeedsGivenKey(home string) bool {
	_, err := os.Stat(filepath.Join(home, keyFile))
	return err != nil && ExistsIn(home)
}

// Dialect is a kind of database.
type Dialect string

// The dialects.
const (
	SQLite     Dialect = "sqlite"
	PostgreSQL Dialect = "postgres"
)

// Address returns what another library needs to reach the database: the path
// of the file, or the URL with its password. For messages, use [Store.Where].
func (s *Store) Address() (Dialect, string) { return s.engine.address() }

// Exclusively runs fn while no other process runs one under the same name, which must be
// fit for a file's name. It starts no Write, so fn may use the database by other means.
func (s *Store) Exclusively(ctx context.Context, name string, fn func() error) error {
	return s.engine.exclusively(ctx, name, fn)
}
