package mcpserver

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"abumi/internal/domain/project"
	"abumi/internal/domain/session"
	"abumi/internal/op"
)

// ServeStdio serves one client on the process's standard streams, until it
// leaves or ctx ends, and then releases the sessions that it left open. Each
// call sees the project that holds dir as it then is.
func ServeStdio(ctx context.Context, host *project.Host, dir string, profile op.Profile) error {
	connection := rand.Text()
	var written atomic.Pointer[project.Project]
	err := New(profile, func(o op.Operation) (*op.Call, error) {
		p, err := host.Open(dir)
		if err == nil && o.Scope == op.Write {
			written.Store(p)
		}
		return &op.Call{Project: p, Caller: op.Caller{Connection: connection}}, err
	}).Run(ctx, &mcp.StdioTransport{})
	if errors.Is(err, io.EOF) || errors.Is(err, context.Canceled) {
		err = nil
	}
	if p := written.Load(); p != nil {
		err = errors.Join(err, session.ReleaseConnection(context.WithoutCancel(ctx), p, connection))
	}
	return err
}
