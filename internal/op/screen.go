package op

import (
	"cmp"
	"context"
	"strings"

	"abumi/internal/core/policy"
	"abumi/internal/domain/checkpoint"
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
	if err := next(ctx); err != nil || inv.Scope.Persons() || inv.relayed() {
		return err
	}
	return inv.cross(ctx, post, policy.Output, inv.out)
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
	if inv.Profile != "" {
		all = append(all, policy.Tool)
	}
	if inv.Scope != Read {
		all = append(all, policy.Save)
	}
	return all
}

// relayed reports whether the operation is a server's part of one that has been screened on the caller's machine.
func (inv *invocation) relayed() bool { return strings.HasPrefix(inv.Name, "relay_") }

func (inv *invocation) cross(ctx context.Context, post *checkpoint.Post, at policy.Checkpoint, value any) error {
	action := policy.Action{Checkpoint: at, Tool: inv.Name}
	if at != policy.Save && post.Policy().Empty() {
		return nil
	}
	verdict := post.Decide(ctx, func() policy.Verdict { return post.JudgeValue(action, value) }, at)
	// Nobody is asked what they are doing themselves, or what has been asked on the caller's machine.
	if verdict.Effect == policy.Ask && (inv.Scope.Persons() || inv.relayed() && !verdict.Asks(policy.Server)) {
		return nil
	}
	return post.EnforceValue(ctx, action, verdict, value)
}
