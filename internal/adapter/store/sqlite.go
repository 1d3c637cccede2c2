package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"abumi/internal/base/fault"
)

const (
	databaseFile  = "abumi.db"
	damagedRemedy = "the file is damaged; move it away with its -wal and -shm files, and restore a backup or start with an empty store"
)

// sqliteFile is the engine of a store on one machine.
type sqliteFile struct{ *Store }

// connectSQLite opens the database in a folder. If alone, it fails while another process has it open, and keeps others out.
func connectSQLite(ctx context.Context, o Options, alone bool) (*Store, error) {
	path := filepath.Join(o.Home, databaseFile)
	// SQLite would take an emptied file for a new store, and delete the journal that is all that is left of it.
	if info, err := os.Stat(path); err == nil && info.Size() == 0 && !NeedsGivenKey(o.Home) {
		return nil, fault.Unavailable.Errorf("store %s is empty: %s", path, damagedRemedy)
	}
	if err := createPrivately(ctx, path); err != nil {
		return nil, fault.Unavailable.Errorf("open the store: %w: set ABUMI_HOME to a folder that you can write to", err)
	}
	patience := cmp.Or(o.Hurry, writerPatience)
	s := &Store{where: path, options: o}
	e := sqliteFile{s}
	s.engine = e
	var err error
	if s.writer, err = sql.Open("sqlite", dataSource(path, patience, o.Hurry == 0)); err != nil {
		return nil, s.failed(err)
	}
	s.writer.SetMaxOpenConns(1)
	if s.reader = s.writer; o.Hurry == 0 && !alone { // a process in a hurry saves the second connection
		if s.reader, err = sql.Open("sqlite", dataSource(path, patience, true)); err != nil {
			return nil, s.failed(err)
		}
		s.reader.SetMaxOpenConns(poolSize)
		s.reader.SetMaxIdleConns(poolSize)
	}
	if err = e.useWAL(ctx, patience); err == nil && alone {
		err = e.keepOthersOut(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s sqliteFile) keepOthersOut(ctx context.Context) error {
	_, err := s.Exec(ctx, "PRAGMA busy_timeout = 2000; PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
	if codeOf(err) == codes.SQLITE_BUSY {
		return fault.Conflict.Errorf("store %s is in use: stop `abumi serve` and close the agents that run `abumi mcp`, then try again", s.where)
	}
	return err
}

// createPrivately makes the database file for the user alone; SQLite gives its journal the same mode.
// It never opens one that exists: closing any descriptor of a file drops the process's locks on it.
func createPrivately(ctx context.Context, path string) error {
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	blank, err := os.CreateTemp(filepath.Dir(path), ".new-*")
	if err != nil {
		return err
	}
	if err = errors.Join(blank.Close(), writeHeader(ctx, blank.Name())); err == nil {
		// If the link fails, another process won, or this file system has no links and SQLite makes the file.
		_ = os.Link(blank.Name(), path)
	}
	return errors.Join(err, os.Remove(blank.Name()))
}

// writeHeader gives a blank database its first page, so that an empty file is never a store at its start.
func writeHeader(ctx context.Context, path string) error {
	db, err := sql.Open("sqlite", dataSource(path, 0, false))
	if err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, "PRAGMA journal_mode = OFF; PRAGMA user_version = 0")
	return errors.Join(err, db.Close())
}

func dataSource(path string, patience time.Duration, durable bool) string {
	settings := url.Values{"_txlock": {"immediate"}, "_busy_timeout": {fmt.Sprint(patience.Milliseconds())}, "_foreign_keys": {"on"}, "_synchronous": {"NORMAL"}}
	if durable {
		settings.Set("_synchronous", "FULL")
	}
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: settings.Encode()}
	return uri.String()
}

// useWAL retries, because switching a new file can fail as busy without waiting.
func (s sqliteFile) useWAL(ctx context.Context, patience time.Duration) error {
	const pause = 5 * time.Millisecond
	for deadline := time.Now().Add(patience); ; time.Sleep(pause) {
		_, err := s.writer.ExecContext(s.bounded(ctx), "PRAGMA journal_mode = WAL")
		if codeOf(err) != codes.SQLITE_BUSY || time.Now().After(deadline) {
			return s.failed(err)
		}
	}
}

func (s sqliteFile) hasTable(ctx context.Context, name string) (bool, error) {
	found, err := Collect(ctx, s.Store, Column[string], `SELECT name FROM sqlite_master WHERE type = 'table' AND name = $1`, name)
	return len(found) > 0, err
}

func (s sqliteFile) columns(ctx context.Context) ([]column, error) {
	return Collect(ctx, s.Store, scanColumn, `SELECT t.name, c.name, upper(c.type), c.pk > 0
		FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table' ORDER BY t.name, c.cid`)
}

func (sqliteFile) ddl(script string) string     { return script }
func (s sqliteFile) address() (Dialect, string) { return SQLite, s.where }
func (sqliteFile) skew() time.Duration          { return 0 }
func (sqliteFile) close()                       {}

func codeOf(err error) int {
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		return e.Code() & 0xff // without the extended bits
	}
	return codes.SQLITE_OK
}

func sqliteRemedy(err error) string {
	switch codeOf(err) {
	case codes.SQLITE_BUSY:
		return "another process holds it; try again"
	case codes.SQLITE_FULL, codes.SQLITE_IOERR:
		return "check that the disk has room"
	case codes.SQLITE_READONLY, codes.SQLITE_CANTOPEN, codes.SQLITE_PERM:
		return "make it writable, or set ABUMI_HOME to a folder that is"
	case codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB:
		return damagedRemedy
	default:
		return ""
	}
}

func (sqliteFile) share(context.Context, *statement) *statement { return nil }

func (sqliteFile) analyze(context.Context) error { return nil }
