package op

import "context"

// admit refuses a caller who may not run the operation.
func admit(ctx context.Context, inv *invocation, next proceed) error {
	if inv.Scope.Persons() && !inv.Caller.Person {
		return personsAlone(inv.Name)
	}
	return next(ctx)
}

// Persons reports whether an operation of this scope is a person's alone.
func (s Scope) Persons() bool { return s == Review || s == Admin }
