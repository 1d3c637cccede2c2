package store

import (
	"context"
	"fmt"
	"os"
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
		_, _ = s.Exec(ctx, fmt.Sprint("PRAGMA busy_timeout = ", s.hurry.Milliseconds()))
	}
}

// bounded spares a process in a hurry the goroutines that watch the context of each query. Its waits are short anyway.
func (s *Store) bounded(ctx context.Context) context.Context {
	if s.hurry == 0 {
		return ctx
	}
	return context.WithoutCancel(ctx)
}
