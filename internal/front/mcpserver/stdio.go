package mcpserver

import (
	"context"
	"errors"
	"io"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"abumi/internal/domain/project"
	"abumi/internal/op"
)

// ServeStdio serves one client on the process's standard streams, until it leaves or ctx ends.
func ServeStdio(ctx context.Context, host *project.Host, dir string, profile op.Profile) error {
	err := New(host, dir, profile).Run(ctx, &mcp.StdioTransport{})
	if errors.Is(err, io.EOF) || errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}
