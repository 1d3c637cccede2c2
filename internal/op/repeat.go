package op

import (
	"context"
	"encoding/json"

	"abumi/internal/adapter/store"
	"abumi/internal/domain/project/receipt"
)

// Repeats says how an operation that writes comes to have one effect when its call is sent again.
type Repeats string

// The ways.
const (
	// Whole runs it in one transaction with its receipt. One that is a person's may do what no
	// transaction can hold, such as a push, so its receipt is claimed before it runs.
	Whole Repeats = ""
	// Harmless needs no receipt, since a second time changes nothing more.
	Harmless Repeats = "harmless"
	// OwnReceipt calls [receipt.Once] round its writing, and does the rest outside the lock.
	OwnReceipt Repeats = "own"
)

// once gives a named call one effect, however often it is sent.
func once(ctx context.Context, inv *invocation, next proceed) error {
	if inv.Name == "erase_memory" {
		next = inv.withholding(next)
	}
	if inv.Caller.Repeat == "" || inv.Scope == Read || inv.Repeats == Harmless {
		return next(ctx)
	}
	db, err := inv.store(ctx)
	if err != nil {
		return err
	}
	arguments, err := Marshal(inv.in, false)
	if err != nil {
		return err
	}
	ticket := &receipt.Ticket{
		ID: db.Digest(inv.Caller.Key.ID, inv.Caller.Repeat), Request: db.Digest(inv.Name, db.ID, string(arguments)), At: inv.host().Now(),
	}
	switch {
	case inv.Repeats == OwnReceipt:
		return next(receipt.With(ctx, ticket))
	case inv.Scope.Persons():
		return ticket.Claim(ctx, db, inv.out, inv.Name == "create_key", next)
	}
	return inv.whole(receipt.With(ctx, ticket), db, next)
}

func (inv *invocation) whole(ctx context.Context, db store.Project, next proceed) error {
	ran := false
	data, err := receipt.Once(ctx, db, func(ctx context.Context) (json.RawMessage, error) {
		if err := next(ctx); err != nil {
			return nil, err
		}
		ran = true
		return Marshal(inv.out, false)
	})
	if ran || err != nil {
		return err
	}
	return json.Unmarshal(data, inv.out)
}

// withholding drops the answers on receipts before an erasure, which clears the disk of what has been deleted by then.
func (inv *invocation) withholding(next proceed) proceed {
	return func(ctx context.Context) error {
		db, err := inv.store(ctx)
		if err == nil {
			err = receipt.Withhold(ctx, db)
		}
		if err != nil {
			return err
		}
		return next(ctx)
	}
}

// store returns the project's share of the store, or that of no project.
func (inv *invocation) store(ctx context.Context) (store.Project, error) {
	if inv.Reach != Global {
		return inv.Project.Store(ctx)
	}
	s, err := inv.host().Store(ctx)
	return store.Project{Store: s}, err
}
