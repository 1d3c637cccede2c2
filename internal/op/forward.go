package op

import (
	"context"
	"slices"

	"abumi/internal/domain/harness/alert"
	"abumi/internal/domain/knowledge/memory"
	"abumi/internal/domain/loop/brief"
	"abumi/internal/domain/loop/work"
	"abumi/internal/domain/project"
)

// forward hands a shared operation to the team server, if there is one. What depends on the
// caller's own code or branch is worked out here, before the call or after it.
func forward(ctx context.Context, inv *invocation, next proceed) error {
	server, err := inv.server(ctx)
	if err != nil {
		return err
	}
	if server == nil || inv.relaysItself() {
		return next(ctx)
	}
	switch in := inv.in.(type) {
	case *work.Intent:
		*inv.out.(*work.Started), err = work.StartOn(ctx, inv.Project, server, *in, inv.Caller.Connection)
	case *work.Account:
		*inv.out.(*work.Finished), err = work.FinishOn(ctx, inv.Project, server, *in)
	default:
		err = inv.send(ctx, server)
	}
	return err
}

// server returns where the operation runs, or nil for here.
func (inv *invocation) server(ctx context.Context) (server *project.Server, err error) {
	switch {
	case inv.Project == nil:
	case inv.Reach == Shared:
		if server, err = inv.Project.Server(ctx); inv.Caller.Connection != "" {
			inv.Project.NoteDestination(ctx, project.MCPDoor)
		}
	case inv.Reach == Global:
		server, err = inv.Project.AnyServer(ctx)
	}
	if server == nil || err != nil {
		return nil, err
	}
	return server.For(inv.Caller.Name, inv.Caller.Person).Over(inv.Caller.Connection), nil
}

// relaysItself reports whether the operation runs here, and its domain sends up the part that is shared.
func (inv *invocation) relaysItself() bool {
	switch in := inv.in.(type) {
	case *RememberInput:
		_, err := optionalElement(inv.Project, in.Element)
		return err == nil // an element that this branch lacks is one that only the server can look at
	case *ConfirmInput, *ProposeInput:
		return true
	}
	return false
}

// send makes the same call on the server.
func (inv *invocation) send(ctx context.Context, server *project.Server) error {
	p := inv.Project
	if err := inv.ready(ctx); err != nil {
		return err
	}
	call := server.Call
	if inv.Scope == Read {
		call = server.Read
	}
	if err := call(ctx, inv.Name, inv.in, inv.out); err != nil {
		return err
	}
	switch out := inv.out.(type) {
	case *brief.Briefing:
		memory.Remark(ctx, p, server, out.Memories)
	case *work.News:
		memory.Remark(ctx, p, server, out.Memories)
	case *memory.RecallReply:
		memory.Remark(ctx, p, server, out.Memories)
	case *memory.Listed:
		memory.Remark(ctx, p, server, out.Memories)
	case *memory.Detail:
		one := []memory.Memory{out.Memory}
		memory.Remark(ctx, p, server, one)
		out.Memory = one[0]
	}
	return nil
}

// ready makes the input mean the same on the server, and sends ahead what the answer must count.
func (inv *invocation) ready(ctx context.Context) (err error) {
	p := inv.Project
	switch in := inv.in.(type) {
	case *RecallInput:
		in.Element = p.Vouch(in.Element)
	case *ListMemoriesInput:
		in.Element = p.Vouch(in.Element)
	case *EditMemoryInput:
		if in.Element != nil {
			in.Element = new(p.Vouch(*in.Element))
		}
	case *RememberInput:
		in.Files, err = relative(p, in.Files)
	case *AlertsInput:
		err = alert.SendWaiting(ctx, p)
	}
	return err
}

// relative turns paths that an agent gave into paths of the tree.
func relative(p *project.Project, files []string) (_ []string, err error) {
	files = slices.Clone(files)
	for i := 0; i < len(files) && err == nil; i++ {
		files[i], err = p.Rel(files[i])
	}
	return files, err
}
