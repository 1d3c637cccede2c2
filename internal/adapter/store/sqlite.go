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

// Options says where the store is and how long to wait for it.
type Options struct {
	Home string // the folder of the database and its key file
	Key  string // the encryption key in base64; empty to use the key file
	// Hurry, if set, is the longest wait for another writer. Commits then do not wait
	// for the disk either: they survive a killed process but not a power cut.
	Hurry time.Duration
}

// Open opens the SQLite store in a folder, and makes or migrates it if need be.
func Open(ctx context.Context, o Options) (*Store, error) {
	path := filepath.Join(o.Home, "abumi.db")
	if err := createPrivately(path); err != nil {
		return nil, fault.Unavailable.Errorf("open the store: %w: set ABUMI_HOME to a folder that you can write to", err)
	}
	patience := cmp.Or(o.Hurry, 30*time.Second)
	s := &Store{where: path, hurry: o.Hurry}
	var err error
	if s.writer, err = sql.Open("sqlite", dataSource(path, patience, o.Hurry == 0)); err != nil {
		return nil, s.failed(err)
	}
	s.writer.SetMaxOpenConns(1)
	if s.reader = s.writer; o.Hurry == 0 { // a process in a hurry saves the second connection
		if s.reader, err = sql.Open("sqlite", dataSource(path, patience, true)); err != nil {
			return nil, s.failed(err)
		}
	}
	if err := s.useWAL(ctx, patience); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	if err := s.prepare(ctx, keySource{given: o.Key, file: filepath.Join(o.Home, "key")}); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// createPrivately makes the database file for the user alone; SQLite gives its journal the same mode.
// It never opens one that exists: closing any descriptor of a file drops the process's locks on it.
func createPrivately(path string) error {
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
	err = blank.Close()
	// If the link fails, another process won, or this file system has no links and SQLite makes the file.
	_ = os.Link(blank.Name(), path)
	return errors.Join(err, os.Remove(blank.Name()))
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
func (s *Store) useWAL(ctx context.Context, patience time.Duration) error {
	const pause = 5 * time.Millisecond
	for deadline := time.Now().Add(patience); ; time.Sleep(pause) {
		_, err := s.writer.ExecContext(s.bounded(ctx), "PRAGMA journal_mode = WAL")
		if codeOf(err) != codes.SQLITE_BUSY || time.Now().After(deadline) {
			return s.failed(err)
		}
	}
}

// hasTable reports whether the database has a table of this name.
func (s *Store) hasTable(ctx context.Context, name string) (bool, error) {
	found, err := Collect(ctx, s, Column[string], `SELECT name FROM sqlite_master WHERE type = 'table' AND name = $1`, name)
	return len(found) > 0, err
}

// moveProject hands every row of one project to another.
func (s *Store) moveProject(ctx context.Context, from, to string) error {
	tables, err := Collect(ctx, s, Column[string],
		`SELECT t.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table' AND c.name = 'project'`)
	if err != nil {
		return err
	}
	for _, table := range tables {
		if _, err := s.Exec(ctx, `UPDATE OR IGNORE "`+table+`" SET project = $1 WHERE project = $2`, to, from); err != nil {
			return err
		}
	}
	return nil
}

func codeOf(err error) int {
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		return e.Code() & 0xff // without the extended bits
	}
	return codes.SQLITE_OK
}

func remedyFor(err error) string {
	switch codeOf(err) {
	case codes.SQLITE_BUSY:
		return "another process holds it; try again"
	case codes.SQLITE_FULL, codes.SQLITE_IOERR:
		return "check that the disk has room"
	case codes.SQLITE_READONLY, codes.SQLITE_CANTOPEN, codes.SQLITE_PERM:
		return "make it writable, or set ABUMI_HOME to a folder that is"
	case codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB:
		return "the file is damaged; put back a copy of it, or move it away to start with an empty store"
	default:
		return ""
	}
}
