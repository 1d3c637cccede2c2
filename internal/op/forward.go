package op

import (
	"context"

	"abumi/internal/domain/project"
)

// forward hands a shared operation to the team server, if there is one.
func forward(ctx context.Context, inv *invocation, next proceed) error {
	server, err := inv.server(ctx)
	if err != nil {
		return err
	}
	if server == nil {
		return next(ctx)
	}
	return inv.send(ctx, server)
}

// server returns where the operation runs, or nil for here.
func (inv *invocation) server(ctx context.Context) (server *project.Server, err error) {
	switch {
	case inv.Project == nil:
	case inv.Reach == Shared:
		server, err = inv.Project.Server(ctx)
	case inv.Reach == Global:
		server, err = inv.Project.AnyServer(ctx)
	}
	if server == nil || err != nil {
		return nil, err
	}
	if inv.Caller.Person {
		return server.As(""), nil
	}
	return server.As(inv.Author(ctx)), nil
}

// send makes the same call on the server.
func (inv *invocation) send(ctx context.Context, server *project.Server) error {
	if inv.Scope == Read {
		return server.Read(ctx, inv.Name, inv.in, inv.out)
	}
	return server.Call(ctx, inv.Name, inv.in, inv.out)
}
