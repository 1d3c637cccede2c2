package store

import (
	"context"
	"database/sql"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	// How long statements gather after a convoy that had several callers. A lone caller never waits.
	readGap  = 4 * time.Millisecond
	writeGap = 8 * time.Millisecond // longer, since each of these convoys also goes to the disk

	longestConvoy = 256
)

// road carries [Light] statements to the database, one convoy at a time. Most of
// what such a statement costs alone is the waking of a process at either end.
type road struct {
	mu      sync.Mutex
	waiting []*convoy
	busy    bool
}

// convoy is statements that are sent together, and run in one transaction.
type convoy struct {
	statements []*statement
	callers    int
	done       chan struct{}
	err        error
}

func (p *postgres) share(ctx context.Context, st *statement) *statement {
	r, pool := &p.reads, p.reader
	if st.writes {
		r, pool = &p.writes, p.writer
	}
	c, st := r.join(st, pool)
	select {
	case <-c.done:
		if c.err == nil { // else each is run alone, and meets its own error or none
			return st
		}
	case <-ctx.Done():
	}
	return nil
}

// join returns the convoy that has yet to leave, and the statement in it that answers st. Equal reads are one.
func (r *road) join(st *statement, pool *sql.DB) (*convoy, *statement) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if n := len(r.waiting); n == 0 || len(r.waiting[n-1].statements) == longestConvoy {
		r.waiting = append(r.waiting, &convoy{done: make(chan struct{})})
	}
	c := r.waiting[len(r.waiting)-1]
	c.callers++
	if i := slices.IndexFunc(c.statements, st.readsAs); i >= 0 {
		return c, c.statements[i]
	}
	if c.statements = append(c.statements, st); !r.busy {
		r.busy = true
		go r.drive(pool)
	}
	return c, st
}

func (r *road) drive(pool *sql.DB) {
	for c := r.next(); c != nil; c = r.next() {
		began := time.Now()
		c.err = c.send(pool)
		close(c.done)
		if c.callers > 1 {
			time.Sleep(c.gap() - time.Since(began))
		}
	}
}

func (r *road) next() *convoy {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.busy = len(r.waiting) > 0; !r.busy {
		return nil
	}
	c := r.waiting[0]
	r.waiting = r.waiting[1:]
	return c
}

func (c *convoy) gap() time.Duration {
	if c.statements[0].writes {
		return writeGap
	}
	return readGap
}

func (c *convoy) send(pool *sql.DB) error {
	ctx, cancel := context.WithTimeout(context.Background(), silenceLimit)
	defer cancel()
	var batch pgx.Batch
	if c.statements[0].writes {
		// It gives way to a transaction that holds one of its rows, which may want another, or belong to a paused replica.
		batch.Queue(`SELECT set_config('lock_timeout', '20ms', TRUE)`)
	}
	for _, st := range c.statements {
		batch.Queue(st.query, st.args...).Query(st.read)
	}
	conn, err := pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	return sendBatch(ctx, conn, &batch)
}

func (st *statement) read(rows pgx.Rows) (err error) {
	st.rows, err = pgx.CollectRows(rows, func(row pgx.CollectableRow) ([]any, error) { return row.Values() })
	st.changed = rows.CommandTag().RowsAffected()
	return err
}
