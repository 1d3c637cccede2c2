package store

import (
	"cmp"
	"context"
)

// statements is a connection that is inside a transaction.
type statements interface {
	querier
	use() (done func()) // brackets a statement, with the reading of its rows
	// queue reports whether it will run the statement before its next one, or before the commit.
	queue(query string, args []any) bool
	end() // rolls back what has not been committed, and gives the connection back
}

// transaction is an engine's side of a Write. It ends by either method; after that, rollBack does nothing.
type transaction interface {
	statements
	commit(ctx context.Context) error
	rollBack() error
}

// write is a Write under way.
type write struct {
	statements
	store  *Store
	lock   string
	events batch
}

type writeKey struct{}

// Writing reports whether ctx is inside a Write, whose rows may yet be rolled back.
func Writing(ctx context.Context) bool { return ctx.Value(writeKey{}) != nil }

func (s *Store) writeIn(ctx context.Context) *write {
	if w, ok := ctx.Value(writeKey{}).(*write); ok && w.store == s {
		return w
	}
	return nil
}

// Write runs fn in a transaction that excludes every other Write of the
// project, and commits it if fn returns nil. Queries take part through the
// context that fn is given, one at a time, and so does a nested Write.
func (p Project) Write(ctx context.Context, fn func(ctx context.Context) error) error {
	return p.transact(ctx, p.ID, fn)
}

// Write is [Project.Write] for rows that belong to no project.
func (s *Store) Write(ctx context.Context, fn func(ctx context.Context) error) error {
	return s.transact(ctx, "", fn)
}

func (s *Store) transact(ctx context.Context, lock string, fn func(ctx context.Context) error) error {
	if w := s.writeIn(ctx); w != nil {
		if w.lock != lock {
			if err := s.engine.lock(ctx, lock); err != nil {
				return err
			}
		}
		return fn(ctx)
	}
	tx, err := s.engine.begin(ctx, lock)
	if err != nil {
		return s.failed(err)
	}
	defer func() { _ = tx.rollBack() }() // if fn panics
	w := &write{statements: tx, store: s, lock: lock}
	if err := fn(context.WithValue(ctx, writeKey{}, w)); err != nil {
		return cmp.Or(s.failed(tx.rollBack()), err)
	}
	if err := tx.commit(ctx); err != nil {
		return s.failed(err)
	}
	if len(w.events) > 0 {
		s.engine.publish(w.events)
	}
	return nil
}

// Queue is [Store.Exec] for a statement whose count nobody needs. In a Write it may be sent with a later one,
// so that the lock is held for fewer round trips. Later statements see its effect, and its failure fails the Write.
func (s *Store) Queue(ctx context.Context, query string, args ...any) error {
	if w := s.writeIn(ctx); w != nil && w.queue(query, storable(args)) {
		return nil
	}
	_, err := s.Exec(ctx, query, args...)
	return err
}
