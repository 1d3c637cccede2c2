package store

import (
	"context"
	"database/sql"
	"sync"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
)

// backlog is the statements that a transaction has queued and not sent.
type backlog struct {
	mu    sync.Mutex
	batch pgx.Batch
	err   error // of earlier ones, after which nothing more may run
}

func (b *backlog) add(query string, args []any) *pgx.QueuedQuery {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.batch.Queue(query, args...)
}

func (tx *postgresTx) queue(query string, args []any) bool {
	tx.backlog.add(query, args)
	return true
}

func (tx *postgresTx) flush(ctx context.Context) error {
	b := &tx.backlog
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.err == nil && b.batch.Len() > 0 {
		b.err, b.batch = sendBatch(ctx, tx.Conn, &b.batch), pgx.Batch{}
	}
	return b.err
}

func sendBatch(ctx context.Context, conn *sql.Conn, batch *pgx.Batch) error {
	return conn.Raw(func(raw any) error { return raw.(*stdlib.Conn).Conn().SendBatch(ctx, batch).Close() })
}

// ExecContext runs a statement after those that were queued.
func (tx *postgresTx) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	if err := tx.flush(ctx); err != nil {
		return nil, err
	}
	return tx.Conn.ExecContext(ctx, query, args...)
}

// QueryContext does likewise.
func (tx *postgresTx) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	if err := tx.flush(ctx); err != nil {
		return nil, err
	}
	return tx.Conn.QueryContext(ctx, query, args...)
}
