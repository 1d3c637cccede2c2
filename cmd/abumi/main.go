// Command abumi keeps coding agents on a team's architecture.
package main

import (
	"context"
	"os"

	"abumi/cmd/abumi/start"
	"abumi/internal/domain/project"
	"abumi/internal/front/cli"
	"abumi/internal/front/console"
	"abumi/internal/front/demo"
	"abumi/internal/front/hook"
	"abumi/internal/front/httpapi"
	"abumi/internal/front/mcpserver"
	"abumi/internal/op"
)

func main() {
	host := start.Host()
	app := &cli.App{
		Host: host, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
		Hook:     func(args []string) int { return hook.Main(args, host, os.Stdin, os.Stdout, os.Stderr) },
		ServeMCP: mcpserver.ServeStdio, Demo: demo.Play, OpenDemo: demo.Open,
		Serve: func(ctx context.Context, host *project.Host, options op.ServerOptions) error {
			return httpapi.Serve(ctx, host, options, httpapi.Fronts{Console: console.Handler(), MCP: mcpserver.Handler})
		},
	}
	os.Exit(app.Main(os.Args[1:]))
}
