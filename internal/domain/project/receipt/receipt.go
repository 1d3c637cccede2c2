// Package receipt gives a call that is sent again one effect, and the answer that it had the first time.
package receipt

import (
	"context"
	"sync/atomic"
	"time"

	"abumi/internal/adapter/store"
	"abumi/internal/base/fault"
	"abumi/internal/base/parallel"
	"abumi/internal/domain/project"
)

// Life is how long a call is known again.
const Life = time.Hour

// Ticket names one call.
type Ticket struct {
	ID      string // a digest of the caller's key and of its name for the call
	Request string // a digest of what it asks
	At      time.Time

	taken atomic.Bool
}

type ticketKey struct{}

// With returns a context in which the first [Once] stands for the call.
func With(ctx context.Context, t *Ticket) context.Context {
	return context.WithValue(ctx, ticketKey{}, t)
}

// Once runs fn in a Write of the project. If the context has a ticket, the receipt commits with what fn
// wrote, and a call that has one already gets its answer from there. The answer must survive JSON.
func Once[T any](ctx context.Context, db store.Project, fn func(context.Context) (T, error)) (answer T, err error) {
	t, _ := ctx.Value(ticketKey{}).(*Ticket)
	if t != nil && t.taken.Swap(true) {
		t = nil
	}
	err = db.Write(ctx, func(ctx context.Context) error {
		if t != nil {
			if found, err := t.replay(ctx, db, &answer); found || err != nil {
				return err
			}
		}
		if answer, err = fn(ctx); err != nil || t == nil {
			return err
		}
		sealed, err := db.Seal(answer)
		if err == nil {
			err = db.Queue(ctx, insertion, t.row(db, sealed)...)
		}
		return err
	})
	return answer, err
}

// What a receipt holds in place of an answer. Neither is as long as anything sealed.
const (
	underWay = "?"
	withheld = "-"
)

// Claim is [Once] for work that cannot run in a transaction, and which fills in answer itself. The receipt
// is written first, so a call whose replica dies midway is never repeated, though it may not have been finished.
// An answer that holds a secret is not kept.
func (t *Ticket) Claim(ctx context.Context, db store.Project, answer any, secret bool, fn func(context.Context) error) error {
	claimed, err := t.insert(ctx, db, []byte(underWay))
	if err != nil {
		return err
	}
	if !claimed {
		if found, err := t.replay(ctx, db, answer); found || err != nil {
			return err
		}
		return fault.Busy.Errorf("the same call has just failed elsewhere: send it again")
	}
	err = fn(ctx)
	ctx = context.WithoutCancel(ctx)
	if err != nil {
		_, _ = db.Exec(ctx, `DELETE FROM receipts WHERE id = $1`, t.ID) // if it stays, it errs on the safe side
		return err
	}
	sealed, err := db.Seal(answer)
	if secret || err != nil {
		sealed = []byte(withheld)
	}
	_, _ = db.Exec(ctx, `UPDATE receipts SET sealed = $1 WHERE id = $2`, sealed, t.ID) // likewise
	return nil
}

const insertion = `INSERT INTO receipts (id, project, request, made_at, sealed) VALUES ($1, $2, $3, $4, $5) ON CONFLICT (id) DO NOTHING`

func (t *Ticket) row(db store.Project, sealed []byte) []any {
	return []any{t.ID, db.ID, t.Request, t.At.UnixMilli(), sealed}
}

func (t *Ticket) insert(ctx context.Context, db store.Project, sealed []byte) (bool, error) {
	n, err := db.Exec(ctx, insertion, t.row(db, sealed)...)
	return n > 0, err
}

func (t *Ticket) replay(ctx context.Context, db store.Project, answer any) (found bool, err error) {
	var request string
	var madeAt int64
	var sealed []byte
	err = db.Each(ctx, func(scan store.Scan) error {
		found = true
		return scan(&request, &madeAt, &sealed)
	}, `SELECT request, made_at, sealed FROM receipts WHERE id = $1`, t.ID)
	switch {
	case err != nil || !found:
		return false, err
	case request != t.Request:
		return true, fault.Invalid.Errorf("this idempotency key was used for another call: give each call a random one of its own")
	case string(sealed) == underWay && t.At.Sub(time.UnixMilli(madeAt)) < time.Minute:
		return true, fault.Busy.Errorf("the same call is still under way: send it again shortly")
	case string(sealed) == underWay:
		return true, fault.Conflict.Errorf("the same call was begun and has not ended: see whether it took effect before you make it anew")
	case string(sealed) == withheld:
		return true, fault.Conflict.Errorf("the same call has taken effect already, and its answer was not kept")
	}
	return true, db.Unseal(sealed, answer)
}

// Withhold destroys a project's answers, which may quote text that is being erased. The calls stay known.
func Withhold(ctx context.Context, db store.Project) error {
	_, err := db.Exec(ctx, `UPDATE receipts SET sealed = $1 WHERE project = $2 AND length(sealed) > 1`, []byte(withheld), db.ID)
	return err
}

// Serve drops old receipts, until ctx ends.
func Serve(ctx context.Context, h *project.Host) error {
	for {
		s, err := h.Store(ctx)
		if err == nil {
			_, err = s.Exec(ctx, `DELETE FROM receipts WHERE made_at < $1`, h.Now().Add(-Life).UnixMilli())
		}
		if err != nil {
			return err
		}
		if !parallel.Pause(ctx, 20*time.Second) {
			return nil
		}
	}
}
