package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"abumi/internal/domain/loop/locate"
	"abumi/internal/domain/loop/session"
	"abumi/internal/domain/loop/work"
	"abumi/internal/domain/project"
	"abumi/internal/op"
)

// ServeStdio serves one client on the process's standard streams, until it
// leaves or ctx ends, and then releases the sessions that it left open. Each
// call sees the project that holds dir as it then is.
func ServeStdio(ctx context.Context, host *project.Host, dir string, profile op.Profile) error {
	connection, disconnect := session.Connect(host)
	defer disconnect()
	idle := time.NewTimer(lull)
	defer prepare(ctx, host, dir, idle.C)()
	err := localServer(profile, func() (*op.Call, error) {
		idle.Reset(lull)
		p, err := host.Open(dir)
		return &op.Call{Project: p, Caller: op.Caller{Connection: connection}}, err
	}).Run(ctx, &mcp.StdioTransport{})
	if errors.Is(err, io.EOF) || errors.Is(err, context.Canceled) {
		err = nil
	}
	if p, openErr := host.Open(dir); openErr == nil {
		err = errors.Join(err, work.Release(ctx, p, connection))
	}
	return err
}

// localServer has the tools of a profile, for a client on this machine. begin sets up each call but for its caller's name.
func localServer(profile op.Profile, begin func() (*op.Call, error)) *mcp.Server {
	return newServer(profile, func(ctx context.Context, o op.Operation, request *mcp.CallToolRequest) (_ op.Answer, err error) {
		defer func() {
			if fault := recover(); fault != nil {
				err = fmt.Errorf("%s met a fault in abumi: %v", o.Name, fault)
			}
		}()
		call, err := begin()
		if err != nil {
			return op.Answer{}, err
		}
		call.Caller.Name = cmp.Or(clientName(request), "agent")
		return o.Answer(ctx, call, request.Params.Arguments)
	})
}

// lull is how long no call must have come before the server turns to its own work.
const lull = 2 * time.Second

// prepare indexes the project at the first lull, so that a briefing need not wait for it and no call competes with it.
func prepare(ctx context.Context, host *project.Host, dir string, idle <-chan time.Time) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var working sync.WaitGroup
	working.Go(func() {
		defer func() { _ = recover() }() // the tool that meets the same fault reports it
		select {
		case <-ctx.Done():
		case <-idle:
			if p, err := host.Open(dir); err == nil {
				locate.Prepare(ctx, p)
			}
		}
	})
	return func() {
		cancel()
		working.Wait()
	}
}
