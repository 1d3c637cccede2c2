package op

import (
	"cmp"
	"context"
	"strings"

	"abumi/internal/core/policy"
	"abumi/internal/domain/architecture/change"
	"abumi/internal/domain/harness/guard"
	"abumi/internal/domain/knowledge/memory"
	"abumi/internal/domain/loop/work"
	"abumi/internal/domain/oversight/checkpoint"
	"abumi/internal/domain/project"
	"abumi/internal/domain/server/upload"
)

// screen takes the input and the result through policy: input, tool and save on the way in, and
// output on the way back. It comes before forward, so that what this machine's layers hold back
// never leaves it. A server then applies its own layers, which it cannot leave to a caller.
func screen(ctx context.Context, inv *invocation, next proceed) error {
	if inv.Project == nil || inv.Reach == Global || inv.exempt() {
		return next(ctx)
	}
	post := inv.post(ctx)
	for _, at := range inv.checkpoints() {
		if err := inv.cross(ctx, post, at, inv.in); err != nil {
			return err
		}
	}
	if err := next(ctx); err != nil || inv.Scope.Persons() || inv.relayed() && inv.Caller.Person {
		return err
	}
	err := inv.cross(ctx, post, policy.Output, inv.out)
	if visit, ok := inv.out.(*project.Brought[guard.Seen]); ok && err != nil { // the hook must still hear of leases
		visit.Result.Hush()
		return nil //nolint:nilerr // what was refused has been taken out
	}
	return err
}

// exempt keeps policy open to question and lets its questions through. Spans pass
// the save checkpoint one by one, or a single one would hold up all.
func (inv *invocation) exempt() bool {
	return inv.Name == explainPolicyName || inv.Name == checkpoint.AskName || inv.Name == "add_spans"
}

func (inv *invocation) post(ctx context.Context) *checkpoint.Post {
	if post := checkpoint.In(ctx); post != nil {
		return post
	}
	if inv.Caller.Person {
		return checkpoint.For(inv.Project, inv.Caller.Shell, nil)
	}
	return checkpoint.For(inv.Project, cmp.Or(inv.Caller.Shell, inv.Caller.Name, checkpoint.AnyAgent), nil)
}

// checkpoints lists those that the input passes.
func (inv *invocation) checkpoints() (all []policy.Checkpoint) {
	if !inv.Scope.Persons() {
		all = append(all, policy.Input)
	}
	if inv.Profile != "" || inv.tool() != inv.Name {
		all = append(all, policy.Tool)
	}
	if inv.Scope != Read {
		all = append(all, policy.Save)
	}
	return all
}

// relayed reports whether the operation is a server's part of work on the caller's machine. Any key can also call it directly.
func (inv *invocation) relayed() bool { return strings.HasPrefix(inv.Name, "relay_") }

// tool names the operation as policy knows it: a relayed one goes by the tool whose work it does.
func (inv *invocation) tool() string {
	switch inv.Name {
	case work.Starting.Name:
		return "start_work_session"
	case work.Finishing.Name:
		return "finish_work_session"
	case memory.Keeping.Name:
		return "remember"
	case memory.Confirming.Name:
		return "confirm_memory"
	case change.Proposing.Name:
		return "propose_change"
	}
	return inv.Name
}

// spared reports whether a verdict to ask needs no question. Nobody is asked what they are doing themselves.
// Of the project's rules, nobody is asked again what they have allowed on the caller's machine, nor for the hook, which cannot wait.
func (inv *invocation) spared(ctx context.Context, post *checkpoint.Post, at policy.Checkpoint, verdict policy.Verdict) bool {
	switch {
	case inv.Scope.Persons():
		return true
	case !inv.relayed() || at == policy.Output || verdict.Asks(policy.Server):
		return false
	case inv.tool() == inv.Name && inv.Name != upload.Taking.Name:
		return true
	}
	return inv.Caller.Person || post.AllowedLately(ctx, verdict)
}

func (inv *invocation) cross(ctx context.Context, post *checkpoint.Post, at policy.Checkpoint, value any) error {
	action := policy.Action{Checkpoint: at, Tool: inv.tool()}
	if at != policy.Save && post.Policy().Empty() {
		return nil
	}
	verdict := post.Decide(ctx, func() policy.Verdict { return post.JudgeValue(action, value) }, at)
	if verdict.Effect == policy.Ask && inv.spared(ctx, post, at, verdict) {
		return nil
	}
	return post.EnforceValue(ctx, action, verdict, value)
}
