// Package hook answers the events that an agent's client sends around its tool calls.
package hook

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"abumi/internal/adapter/client"
	"abumi/internal/adapter/client/roster"
	"abumi/internal/adapter/trace"
	"abumi/internal/base/process"
	"abumi/internal/domain/harness/guard"
	"abumi/internal/domain/loop/traces"
	"abumi/internal/domain/project"
)

// Limits on one event. Past them the agent goes on, and the user is told.
const (
	maxPayload = 64 << 20
	deadline   = 5 * time.Second
	storeWait  = 2 * time.Second
)

// Main runs `abumi hook` with the arguments after that word, and returns the exit
// code. It is 0 whatever happens, since clients take others for a verdict.
func Main(args []string, host *project.Host, stdin io.Reader, stdout, stderr io.Writer) int {
	wired, err := roster.Named(args[0])
	if err != nil {
		fmt.Fprintln(stderr, "abumi:", err)
		return 0
	}
	host.Hurry = storeWait
	ctx, cancel := context.WithTimeout(context.Background(), deadline)
	defer cancel()

	ctx, recording := traces.Begin(ctx, host, "")
	var current atomic.Pointer[exchange]
	current.Store(&exchange{client: wired, guard: guard.New(host, client.Event{})})
	done := make(chan error, 1)
	go func() { done <- handle(ctx, wired, host, stdin, &current) }()
	select {
	case err = <-done:
	case <-ctx.Done():
		err, recording = fmt.Errorf("it took longer than %s", deadline), nil // the guard is still at work
	}
	x := current.Load()
	if err != nil {
		x.guard.Fault(err)
	}
	replying := host.Now()
	if err := x.client.Reply(stdout, stderr, x.event, x.guard.Answer()); err != nil {
		fmt.Fprintln(stderr, "abumi:", err)
	}
	if recording != nil && x.span != nil {
		trace.Past(x.inside, trace.Return, "reply", replying, host.Now(), "answered", nil)
		x.span.End("answered", err)
		x.keep(ctx, host, recording)
	}
	// The store is left open: closing it would wait for the disk, and all is committed.
	return 0
}

// exchange is as much as is known of the event.
type exchange struct {
	client client.Client
	event  client.Event
	guard  *guard.Guard

	span   *trace.Span // the whole event
	inside context.Context
}

// keep writes the event's spans, within the deadline. They travel on only when no tool is waiting.
func (x *exchange) keep(ctx context.Context, host *project.Host, recording *traces.Recording) {
	kept := make(chan struct{})
	go func() {
		defer close(kept)
		defer func() { _ = recover() }() // the verdict is given, and an exit code would change it
		process.ReserveStack()
		x.guard.Keep(recording)
		traces.Flush(host, x.event.Moment == client.Stop || x.event.Moment == client.End)
	}()
	select {
	case <-kept:
	case <-ctx.Done():
	}
}

func handle(ctx context.Context, wired client.Client, host *project.Host, stdin io.Reader, current *atomic.Pointer[exchange]) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a fault in abumi: %v", cause)
		}
	}()
	process.ReserveStack()
	arrived := host.Now()
	payload, err := io.ReadAll(io.LimitReader(stdin, maxPayload+1))
	if err != nil {
		return fmt.Errorf("read the event: %w", err)
	}
	if len(payload) > maxPayload {
		return fmt.Errorf("the event is larger than %d MB", maxPayload>>20)
	}
	read := host.Now()
	dir, _ := os.Getwd() // needed only for a payload that names none
	sender, event, err := roster.Read(wired, payload, dir, host.Getenv)
	x := &exchange{client: sender, event: event, guard: guard.New(host, event)}
	x.inside, x.span = trace.Start(ctx, trace.Transport, strings.TrimSpace("hook "+string(event.Moment)+" "+event.Tool), nil)
	x.span.Since(arrived)
	x.span.Set("caller", event.Client)
	trace.Past(x.inside, trace.InputCheck, "read the event", read, host.Now(), "valid", err)
	current.Store(x)
	if err == nil && !event.Echo && event.Moment != "" {
		x.guard.Run(x.inside)
	}
	return err
}
