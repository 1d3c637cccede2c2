package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"hash/fnv"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"

	"abumi/internal/base/parallel"
)

// silenceLimit is how long PostgreSQL lets a transaction say nothing before it ends it. So a replica
// that is paused or cut off holds a lock for no longer, and cannot commit when it comes back.
const silenceLimit = 5 * time.Second

// Under a stricter level, the snapshot would be taken before the wait for the lock.
const beginWrite = `BEGIN ISOLATION LEVEL READ COMMITTED`

var errSpoiled = errors.New("nothing was written, since a statement failed")

func (p *postgres) lockID(name string) int64 {
	hash := fnv.New64a()
	fmt.Fprintf(hash, "abumi\x00%s\x00%s", p.searchPath, name)
	return int64(hash.Sum64() >> 1)
}

func (p *postgres) lockStatement(name string) string {
	return fmt.Sprintf(`SELECT pg_advisory_xact_lock(%d)`, p.lockID(name))
}

func (p *postgres) snapshot(ctx context.Context) (statements, error) {
	// Its reader may be a slow pipe, and it holds no lock that a writer wants.
	return p.start(ctx, `BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL tcp_user_timeout = 0; SET LOCAL statement_timeout = 0`)
}

func (p *postgres) lock(ctx context.Context, name string) error {
	_, err := p.Exec(ctx, p.lockStatement(name))
	return err
}

// exclusively polls, since a statement that waited would stall a CREATE INDEX CONCURRENTLY of the holder for ever.
func (p *postgres) exclusively(ctx context.Context, name string, fn func() error) error {
	for {
		tx, err := p.start(ctx, beginWrite)
		if err != nil {
			return p.failed(err)
		}
		done := tx.use()
		// Without arguments it is a simple query, which leaves no snapshot behind.
		result, err := tx.ExecContext(ctx, fmt.Sprintf(`SELECT WHERE pg_try_advisory_xact_lock(%d)`, p.lockID("\x00"+name)))
		done()
		if err == nil {
			if held, _ := result.RowsAffected(); held == 1 {
				defer tx.end()
				return fn()
			}
		}
		if tx.end(); err != nil || !parallel.Pause(ctx, lockRetry) {
			return p.failed(errors.Join(err, ctx.Err()))
		}
	}
}

// postgresTx is a transaction begun by a statement, so that taking its lock costs no second round trip.
type postgresTx struct {
	*sql.Conn
	backlog backlog

	busy  sync.RWMutex // read-locked by each statement, so that the pulse comes between them
	pulse *time.Timer
	ended bool
}

func (p *postgres) start(ctx context.Context, begin string) (*postgresTx, error) {
	return reconnecting(func() (*postgresTx, error) {
		conn, err := p.writer.Conn(ctx)
		if err != nil {
			return nil, err
		}
		tx := &postgresTx{Conn: conn}
		tx.busy.Lock()
		tx.pulse = time.AfterFunc(silenceLimit/4, tx.beat)
		_, err = conn.ExecContext(ctx, begin)
		if tx.busy.Unlock(); err != nil {
			tx.end()
			return nil, err
		}
		return tx, nil
	})
}

// beat shows that the process is alive while a Write does slow work of its own.
func (tx *postgresTx) beat() {
	tx.busy.Lock()
	defer tx.busy.Unlock()
	if tx.ended {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), writerPatience)
	defer cancel()
	if tx.PingContext(ctx) == nil {
		tx.pulse.Reset(silenceLimit / 4)
	}
}

func (tx *postgresTx) use() (done func()) {
	tx.busy.RLock()
	return tx.busy.RUnlock
}

func (tx *postgresTx) raw(fn func(*pgconn.PgConn) error) error {
	return tx.Raw(func(conn any) error { return fn(conn.(*stdlib.Conn).Conn().PgConn()) })
}

// spoiled reports whether a statement has failed, after which the transaction can only be rolled back.
func (tx *postgresTx) spoiled() (spoiled bool) {
	defer tx.use()()
	_ = tx.raw(func(conn *pgconn.PgConn) error { // a closed connection fails its next statement
		spoiled = conn.TxStatus() == 'E'
		return nil
	})
	return spoiled
}

func (tx *postgresTx) commit(ctx context.Context) error {
	defer tx.use()()
	tx.backlog.add(`COMMIT`, nil).Exec(func(tag pgconn.CommandTag) error {
		if tag.String() != "COMMIT" {
			return errSpoiled
		}
		return nil
	})
	return tx.flush(ctx)
}

func (tx *postgresTx) end() {
	tx.busy.Lock()
	defer tx.busy.Unlock()
	tx.ended = true
	tx.pulse.Stop()
	// ErrBadConn closes the connection, which rolls back as well.
	_ = tx.raw(func(conn *pgconn.PgConn) error {
		if conn.TxStatus() == 'I' && !conn.IsClosed() {
			return nil
		}
		ctx, cancel := context.WithTimeout(context.Background(), silenceLimit)
		defer cancel()
		if conn.Exec(ctx, `ROLLBACK`).Close() != nil {
			return driver.ErrBadConn
		}
		return nil
	})
	_ = tx.Close()
}
