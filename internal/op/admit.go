package op

import (
	"context"

	"abumi/internal/base/fault"
)

// admit refuses a caller who may not run the operation.
func admit(ctx context.Context, inv *invocation, next proceed) error {
	if err := inv.Caller.may(inv.Spec); err != nil {
		return err
	}
	if key, p := inv.Caller.Key, inv.Project; key != nil && inv.Reach != Global && (p.Serving == nil || !key.Reaches(p.Serving.ID)) {
		return fault.Denied.Errorf("%s: the key is not for this project", inv.Name)
	}
	return next(ctx)
}

// may is the part of [admit] that needs no project.
func (c Caller) may(s Spec) error {
	switch {
	case c.Key != nil && s.Reach == Worktree:
		return fault.NotFound.Errorf("%s changes your own files, so no server offers it: run it in your worktree", s.Name)
	case c.Key != nil && !c.Key.Scope.Includes(s.Scope) && (c.Name == "" || !s.Scope.Persons()):
		return fault.Denied.Errorf("%s needs %s scope, and the key has %s: ask the server's admin for one that has it", s.Name, s.Scope, c.Key.Scope)
	case s.Scope.Persons() && !c.Person && c.Shell != "":
		return NotInAgentsShell(s.Name)
	case s.Scope.Persons() && !c.Person:
		return personsAlone(s.Name)
	}
	return nil
}

// NotInAgentsShell is the refusal of what only a person may do, when an agent's command asks for it.
func NotInAgentsShell(what string) error {
	return fault.Denied.Errorf("%s is a person's alone, and this is an agent's shell: ask the user to do it in a terminal of their own", what)
}
