package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"sync/atomic"
	"time"
)

// A train takes no more Writes once it is this old or this long, so that other replicas get their turn.
const (
	oldestTrain  = 25 * time.Millisecond
	longestTrain = 32
)

// gate lets one train of this process at a time ask for a lock. Further Writes wait
// without a connection, and a paused replica has no queue of its own in the database.
type gate struct {
	taken    chan struct{} // holds a value while there is a train
	waiting  atomic.Int32
	handover chan *train
}

// train is Writes under one lock that follow each other in one transaction, with a savepoint between them.
// A commit holds the lock while it waits for the disk, so a queue gets through far sooner with one for all.
// None of them returns before that commit, and one that fails takes back only its own statements.
type train struct {
	*postgresTx
	gate  *gate
	began time.Time
	ahead int // Writes that are done, and wait for the commit

	ended chan struct{}
	err   error // of the commit
}

func (p *postgres) begin(ctx context.Context, lock string) (transaction, error) {
	kept, _ := p.gates.LoadOrStore(lock, &gate{taken: make(chan struct{}, 1), handover: make(chan *train)})
	g := kept.(*gate)
	t, err := g.enter(ctx)
	if err != nil {
		return nil, err
	}
	if t == nil {
		tx, err := p.start(ctx, beginWrite+`; `+p.lockStatement(lock))
		if err != nil {
			<-g.taken
			return nil, err
		}
		t = &train{postgresTx: tx, gate: g, began: time.Now(), ended: make(chan struct{})}
	}
	return &carriage{train: t}, nil
}

// enter returns the train to join, or nil if the caller has taken the gate and is to start one.
func (g *gate) enter(ctx context.Context) (*train, error) {
	g.waiting.Add(1)
	defer g.waiting.Add(-1)
	select {
	case t := <-g.handover:
		return t, nil
	case g.taken <- struct{}{}:
		return nil, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-time.After(writerPatience):
		return nil, errors.New("too many writes are waiting; try again")
	}
}

// carriage is one Write of a train.
type carriage struct {
	*train
	left bool // the train is another's now, or has ended
}

// sparing keeps a caller who gives up from closing the connection under the Writes ahead.
func (t *train) sparing(ctx context.Context) context.Context {
	if t.ahead == 0 {
		return ctx
	}
	return context.WithoutCancel(ctx)
}

// ExecContext runs a statement of the last Write.
func (t *train) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	return t.postgresTx.ExecContext(t.sparing(ctx), query, args...)
}

// QueryContext does likewise.
func (t *train) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	return t.postgresTx.QueryContext(t.sparing(ctx), query, args...)
}

func (c *carriage) commit(ctx context.Context) error {
	err := ctx.Err()
	if ctx = c.sparing(ctx); err == nil && c.spoiled() {
		err = errSpoiled
	}
	if err == nil && c.gate.waiting.Load() > 0 && c.ahead < longestTrain && time.Since(c.began) < oldestTrain {
		if err = c.mark(ctx); err == nil && c.handOver() {
			<-c.ended
			return c.err
		}
	}
	if err == nil {
		// Once it is behind a savepoint of its own, this Write too can no longer be given up.
		if err = c.postgresTx.commit(c.sparing(ctx)); err == nil {
			return c.arrive(nil)
		}
	}
	return cmp.Or(c.rollBack(), err)
}

// mark sends what the Write has queued, so that a failure is its own, and sets the savepoint behind it.
func (t *train) mark(ctx context.Context) error {
	defer t.use()()
	t.queue(`SAVEPOINT done`, nil)
	return t.flush(ctx)
}

// handOver reports whether a Write still waited, which has the train now.
func (c *carriage) handOver() bool {
	c.ahead++
	select {
	case c.gate.handover <- c.train:
		c.left = true
	default:
	}
	return c.left
}

// rollBack commits the Writes ahead. If that fails, so does this one, whose own error may rest on what they wrote.
func (c *carriage) rollBack() error {
	switch {
	case c.left:
		return nil
	case c.ahead == 0:
		return c.arrive(nil)
	}
	ctx, cancel := context.WithTimeout(context.Background(), writerPatience)
	defer cancel()
	done := c.use()
	_, err := c.Conn.ExecContext(ctx, `ROLLBACK TO SAVEPOINT done; COMMIT`)
	done()
	return c.arrive(err)
}

// arrive ends the train, and tells its Writes how.
func (c *carriage) arrive(err error) error {
	c.end()
	c.left, c.err = true, err
	close(c.ended)
	<-c.gate.taken
	return err
}
