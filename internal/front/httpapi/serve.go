// Package httpapi is the team server: the catalogue as a JSON API, live events,
// health and metrics, and the door through which MCP and the console are reached.
package httpapi

import (
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"abumi/internal/adapter/store"
	"abumi/internal/base/fault"
	"abumi/internal/base/parallel"
	"abumi/internal/domain/loop/traces"
	"abumi/internal/domain/project"
	"abumi/internal/domain/project/receipt"
	"abumi/internal/domain/server/hosting"
	"abumi/internal/domain/server/upkeep"
	"abumi/internal/op"
)

// Fronts are the other front ends, which the server only mounts.
type Fronts struct {
	Console http.Handler
	MCP     func(op.Profile) http.Handler
}

// stopTime is how long the calls in flight have to end once the server is told to stop.
const stopTime = 25 * time.Second

// Serve serves until ctx ends, and then lets the calls in flight finish.
func Serve(ctx context.Context, host *project.Host, o op.ServerOptions, fronts Fronts) error {
	host.Admin = true
	host.Serve()
	st, err := host.Store(ctx)
	if err != nil {
		return err
	}
	shelf := hosting.Of(host)
	if err := shelf.ServeFolder(ctx, o.Dir); err != nil {
		return err
	}
	own := &certificate{chainFile: o.TLSCert, keyFile: o.TLSKey, log: o.Log, now: host.Now}
	secure, err := own.config()
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", o.Addr)
	if err != nil {
		return fault.Invalid.Errorf("%w: give a free address with --addr, such as 127.0.0.1:7421", err)
	}
	defer listener.Close()
	s := &server{host: host, log: o.Log, names: newNames(listener.Addr(), o, own.loaded.Leaf), stopping: ctx.Done(), started: host.Now()}

	// What works in the background outlasts the last call, whose spans it may have to keep.
	background, stop := context.WithCancel(context.WithoutCancel(ctx))
	var working sync.WaitGroup
	defer working.Wait()
	defer stop()
	for name, work := range s.chores(st, o.SyncEvery) {
		working.Go(func() { keepAt(background, o.Log.With("work", name), work) })
	}

	url := s.names.url(listener.Addr())
	o.Log.Info("serving", "url", url, "store", st.Where())
	if ids, err := shelf.IDs(ctx); err == nil && len(ids) == 0 {
		o.Log.Warn("there is no project yet: run `abumi project add`, or start in a folder that has a record")
	}
	if secure == nil && !s.names.loopback {
		o.Log.Warn("keys cross the network in the clear: give --tls-cert and --tls-key, or put a proxy with TLS in front")
	}
	if err := o.Ready(url); err != nil {
		return err
	}
	return s.run(ctx, listener, secure, s.routes(fronts))
}

// chores is what a replica does beside answering calls, by name.
func (s *server) chores(st *store.Store, syncEvery time.Duration) map[string]func(context.Context) error {
	host, shelf := s.host, hosting.Of(s.host)
	return map[string]func(context.Context) error{
		"events": func(ctx context.Context) error {
			return st.Watch(ctx, func(e store.Event) {
				shelf.Hear(e)
				s.hub.publish(e)
			})
		},
		"projects": func(ctx context.Context) error { return shelf.Follow(ctx, syncEvery, s.log) },
		"receipts": func(ctx context.Context) error { return receipt.Serve(ctx, host) },
		"upkeep":   func(ctx context.Context) error { return upkeep.Serve(ctx, host) },
		"traces":   func(ctx context.Context) error { return traces.Serve(ctx, host, shelf) },
		"runs":     func(ctx context.Context) error { return op.WorkOnRuns(ctx, host, shelf) },
	}
}

func (s *server) run(ctx context.Context, listener net.Listener, secure *tls.Config, handler http.Handler) error {
	web := &http.Server{
		Handler: handler, TLSConfig: secure, ErrorLog: slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
		ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: maxHeader,
	}
	failed := make(chan error, 1)
	go func() {
		if secure != nil {
			failed <- web.ServeTLS(listener, "", "")
		} else {
			failed <- web.Serve(listener)
		}
	}()
	select {
	case err := <-failed:
		return fault.Unavailable.Errorf("serve: %w", errors.Join(err, web.Close()))
	case <-ctx.Done():
	}
	s.log.Info("stopping")
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopTime)
	defer cancel()
	if err := web.Shutdown(grace); err != nil {
		s.log.Warn("some calls were cut short")
		return web.Close()
	}
	return nil
}

// keepAt starts work again when it fails, as it may while the database restarts.
func keepAt(ctx context.Context, log *slog.Logger, work func(context.Context) error) {
	for {
		err := work(ctx)
		if err == nil || ctx.Err() != nil {
			return
		}
		log.Error("background work failed, and starts again", "error", err)
		if !parallel.Pause(ctx, 2*time.Second) {
			return
		}
	}
}
