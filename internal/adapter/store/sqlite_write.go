package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"

	"github.com/gofrs/flock"
)

// maxJournal is the size past which a process in a hurry empties the journal.
const maxJournal = 192 << 10

// trimJournal keeps the journal short for processes that end without closing the
// store. Each of them reads all of it at its start, and forgets how much has been
// copied to the database, so SQLite by itself would never start it afresh.
//
// It waits for nobody. What it cannot do now is done after a later commit.
func (s sqliteFile) trimJournal(ctx context.Context) {
	if info, err := os.Stat(s.where + "-wal"); err == nil && info.Size() > maxJournal {
		// The first checkpoint waits for the disk without keeping other writers out.
		_, _ = s.Exec(ctx, "PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(PASSIVE); PRAGMA wal_checkpoint(TRUNCATE)")
		_, _ = s.Exec(ctx, fmt.Sprint("PRAGMA busy_timeout = ", s.options.Hurry.Milliseconds()))
	}
}

// begin takes SQLite's one lock, which stands for all names.
func (s sqliteFile) begin(ctx context.Context, _ string) (transaction, error) {
	tx, err := s.writer.BeginTx(ctx, nil)
	return sqliteTx{tx, s}, err
}

func (s sqliteFile) snapshot(ctx context.Context) (statements, error) {
	tx, err := s.reader.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	return sqliteTx{tx, s}, err
}

func (sqliteFile) lock(context.Context, string) error { return nil }

func (s sqliteFile) exclusively(ctx context.Context, name string, fn func() error) error {
	lock := flock.New(s.where + "-" + name + ".lock")
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return s.failed(err)
	}
	return errors.Join(fn(), lock.Unlock())
}

type sqliteTx struct {
	*sql.Tx
	file sqliteFile
}

func (sqliteTx) use() (done func()) { return func() {} }

func (tx sqliteTx) commit(ctx context.Context) error {
	err := tx.Commit()
	if err == nil && tx.file.options.Hurry != 0 {
		tx.file.trimJournal(ctx)
	}
	return err
}

// end fails only after a commit, or with an error already on its way.
func (tx sqliteTx) end() { _ = tx.Rollback() }

func (tx sqliteTx) rollBack() error {
	tx.end()
	return nil
}

func (sqliteTx) queue(string, []any) bool { return false }
