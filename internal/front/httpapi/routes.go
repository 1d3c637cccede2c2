package httpapi

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"runtime/debug"
	"time"

	"abumi/internal/adapter/wire"
	"abumi/internal/base/fault"
	"abumi/internal/domain/project"
	"abumi/internal/op"
)

type server struct {
	host     *project.Host
	log      *slog.Logger
	names    names
	stopping <-chan struct{}
	started  time.Time

	limits  limits
	hub     hub
	metrics metrics
}

// route answers a request, or returns the error to answer with.
type route func(*exchange) error

func (s *server) routes(fronts Fronts) http.Handler {
	mux := http.NewServeMux()
	for pattern, r := range map[string]route{
		"GET /healthz": s.health,
		"GET /readyz":  s.readiness,
		"GET /metrics": s.keyed(s.serveMetrics),
		"GET " + wire.Operations + "openapi.json": openAPI(),
		"POST /auth/session":                      s.signIn,
		"DELETE /auth/session":                    s.signOut,
		"GET " + wire.Operations + "events":       s.keyed(s.events),
		wire.Operations:                           s.keyed(s.operations()),
		"/mcp":                                    s.keyed(s.mcp(fronts.MCP)),
		"/.well-known/":                           nothingHere, // where MCP clients look for OAuth
		"/": func(x *exchange) error {
			fronts.Console.ServeHTTP(x.ResponseWriter, x.Request)
			return nil
		},
	} {
		mux.Handle(pattern, s.handle(r))
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		if r.ContentLength != 0 { // also for a request that is refused, whose body is drained
			readUntil(w, time.Now().Add(transferTime))
		}
		if err := s.names.check(r); err != nil {
			s.handle(func(*exchange) error { return err })(w, r)
			return
		}
		mux.ServeHTTP(w, r)
	})
}

func (s *server) handle(r route) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		x, began := &exchange{ResponseWriter: w, Request: request}, time.Now()
		if err := guarded(r, x); err != nil {
			x.fail(err)
		}
		s.note(x, time.Since(began))
	}
}

func guarded(r route, x *exchange) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = &op.Crash{Operation: x.Pattern, Stack: string(debug.Stack())}
		}
	}()
	return r(x)
}

// note logs a request. An error's message may quote what a user wrote, so only its kind is logged.
func (s *server) note(x *exchange, took time.Duration) {
	outcome, level := "ok", slog.LevelDebug
	if x.operation != "" {
		level = slog.LevelInfo
	}
	switch kind := fault.KindOf(x.err); {
	case x.err == nil:
	case errors.Is(x.err, context.Canceled):
		outcome = "cancelled"
	case kind == fault.Internal || kind == fault.Unavailable:
		outcome, level = string(kind), slog.LevelError
	default:
		outcome, level = string(kind), slog.LevelInfo
	}
	if x.operation != "" || x.err != nil {
		s.metrics.count(series{x.project, x.operation, outcome}, took)
	}
	attrs := []slog.Attr{
		slog.String("route", x.Pattern), slog.String("operation", x.operation), slog.String("project", x.project),
		slog.String("keyId", x.keyID), slog.String("outcome", outcome), slog.Float64("ms", float64(took.Microseconds())/1000),
	}
	if crash, ok := errors.AsType[*op.Crash](x.err); ok {
		attrs = append(attrs, slog.String("stack", crash.Stack))
	}
	s.log.LogAttrs(x.Context(), level, "request", attrs...)
}

func nothingHere(*exchange) error {
	return fault.NotFound.Errorf("there is nothing here: this server takes a key, as X-API-Key or as a Bearer token")
}

// health says that the process lives, whatever its database does.
func (s *server) health(x *exchange) error {
	return x.sendJSON(http.StatusOK, map[string]string{"status": "ok"})
}

// readiness says that calls can be served. It needs no key, so it gives no details.
func (s *server) readiness(x *exchange) error {
	select {
	case <-s.stopping:
		return fault.Unavailable.Errorf("the server is stopping")
	default:
	}
	ctx, cancel := context.WithTimeout(x.Context(), 2*time.Second)
	defer cancel()
	st, err := s.host.Store(ctx)
	if err == nil {
		err = st.Ping(ctx)
	}
	if err != nil {
		s.log.Error("not ready", "error", err)
		return fault.Unavailable.Errorf("the database does not answer")
	}
	return s.health(x)
}
