package op

import (
	"context"
	"strings"

	"abumi/internal/domain/architecture/change"
	"abumi/internal/domain/harness/alert"
	"abumi/internal/domain/harness/guard"
	"abumi/internal/domain/knowledge/memory"
	"abumi/internal/domain/loop/impact"
	"abumi/internal/domain/loop/work"
	"abumi/internal/domain/server/upload"
)

// relayOperations are the shared halves of work whose other half needs the caller's code.
// Who acts is never taken from their input.
func relayOperations() []Operation {
	return []Operation{
		errandAs(work.Starting, Write, "Start a session on the elements of the caller's branch.", func(ctx context.Context, call *Call, in *work.Declaration) error {
			call.nameAgent(ctx, &in.Intent)
			return nil
		}),
		errand(work.Looking, Read, "Read a session with the files that it wrote."),
		errand(work.Finishing, Write, "Finish a session, with what its worktree shows of the work."),
		errand(work.Releasing, Write, "Release the sessions of a client or a connection that has gone."),
		errand(impact.Meeting, Read, "Find the leases on some elements."),
		errand(guard.Visiting, Write, "Count a write for its agent's session, and tell of leases and pitfalls there."),
		errand(guard.Tying, Write, "Note which client a session belongs to."),
		errand(alert.Saving, Write, "Store the guard's alerts."),

		errandAs(memory.Keeping, Write, "Store a memory, with what its subject is like in the caller's tree.", func(ctx context.Context, call *Call, in *memory.Draft) error {
			by, err := call.memoryActor(ctx, in.Session)
			in.Author, in.ByPerson = by.Name, by.Person
			return err
		}),
		errandAs(memory.Confirming, Write, "Confirm a memory as the caller's tree stands.", func(ctx context.Context, call *Call, in *memory.Confirmation) (err error) {
			in.By, err = call.memoryActor(ctx, in.Session)
			return err
		}),
		errandAs(memory.Editing, Review, "Edit a memory unless it has changed meanwhile.", func(ctx context.Context, call *Call, in *memory.Amendment) error {
			in.By = call.actor(ctx)
			return nil
		}),
		errand(memory.Briefing, Read, "Find the memories for a briefing, with their anchors."),
		errand(memory.Anchoring, Read, "Read memories with their anchors, to hold them against the caller's tree."),
		errand(memory.Paging, Read, "Read all memories, a page at a time."),
		errand(memory.Counting, Read, "Read a number that rises with every change to memory."),

		errandAs(change.Proposing, Write, "Store a change request that was drafted from the caller's code.", func(ctx context.Context, call *Call, in *change.Draft) error {
			return call.signDraft(ctx, in)
		}),
		errandAs(upload.Taking, Write, "Take in what a machine stored before it logged in.", func(ctx context.Context, call *Call, in *upload.Parcel) error {
			in.By = call.actor(ctx)
			return nil
		}),
	}
}

func (c *Call) nameAgent(ctx context.Context, in *work.Intent) {
	if strings.TrimSpace(in.AgentName) == "" {
		in.AgentName = c.Author(ctx)
	}
}

// signDraft puts the caller's name on a draft, or that of its session's agent.
func (c *Call) signDraft(ctx context.Context, d *change.Draft) error {
	by, err := c.memoryActor(ctx, d.Session)
	d.Author, d.ByPerson = by.Name, by.Person
	return err
}
