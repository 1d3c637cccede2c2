// Command abumi keeps coding agents on a team's architecture.
package main

import (
	"context"
	"os"
	"runtime/debug"
	"time"

	"abumi/internal/domain/project"
	"abumi/internal/domain/traces"
	"abumi/internal/front/cli"
	"abumi/internal/front/console"
	"abumi/internal/front/demo"
	"abumi/internal/front/hook"
	"abumi/internal/front/httpapi"
	"abumi/internal/front/mcpserver"
	"abumi/internal/op"
)

func main() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400) // most runs are over before a collection would pay
	}
	host := &project.Host{Getenv: os.Getenv, Now: time.Now}
	traces.UseExecutable(host, os.Executable)
	runHook := func(args []string) int { return hook.Main(args, host, os.Stdin, os.Stdout, os.Stderr) }
	// The hook runs on every write, so it does not wait for the command tree to be built.
	if len(os.Args) == 3 && os.Args[1] == "hook" && os.Args[2] != "--help" && os.Args[2] != "-h" {
		os.Exit(runHook(os.Args[2:]))
	}
	app := &cli.App{
		Host: host, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
		Hook: runHook, ServeMCP: mcpserver.ServeStdio, Demo: demo.Play, OpenDemo: demo.Open,
		Serve: func(ctx context.Context, host *project.Host, options op.ServerOptions) error {
			return httpapi.Serve(ctx, host, options, httpapi.Fronts{Console: console.Handler(), MCP: mcpserver.Handler})
		},
	}
	os.Exit(app.Main(os.Args[1:]))
}
