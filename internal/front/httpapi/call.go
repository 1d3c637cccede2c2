package httpapi

import (
	"bytes"
	"cmp"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"

	"abumi/internal/adapter/trace"
	"abumi/internal/adapter/wire"
	"abumi/internal/base/diag"
	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/domain/server/access"
	"abumi/internal/op"
)

// served returns the operations that a server offers.
func served() []op.Operation {
	return slices.DeleteFunc(op.All(), func(o op.Operation) bool { return o.Reach == op.Worktree })
}

// operations is the route of the JSON API.
func (s *server) operations() keyedRoute {
	byName := map[string]op.Operation{}
	for _, o := range served() {
		byName[o.Name] = o
	}
	return func(x *exchange, key *access.Key) error {
		name := strings.TrimPrefix(x.URL.Path, wire.Operations)
		o, ok := byName[name]
		if !ok {
			return fault.NotFound.Errorf("the server has no operation %q: %s", text.Clip(name, 80), diag.Suggest(text.Clip(name, 80), slices.Sorted(maps.Keys(byName))))
		}
		if x.Method != http.MethodPost {
			x.set("Allow", http.MethodPost)
			return refusal{fault.Invalid.Errorf("%s takes POST, with its arguments as JSON", name), http.StatusMethodNotAllowed}
		}
		ctx, replied := op.Arrive(x.Context(), "http", x.Request.Header.Get(trace.Header))
		defer replied()
		request, err := s.request(x, key)
		if err != nil {
			return err
		}
		arguments, leave, err := s.limits.admit(x)
		if err != nil {
			return err
		}
		defer leave()
		answer, err := request.Serve(ctx, o, arguments)
		if err == nil {
			x.send(http.StatusOK, "application/json", answer.JSON)
		}
		return err
	}
}

// mcp is the route of MCP, whose profile the address names.
func (s *server) mcp(handlerOf func(op.Profile) http.Handler) keyedRoute {
	handlers := map[op.Profile]func() http.Handler{}
	for _, profile := range []op.Profile{op.Coding, op.Full} {
		handlers[profile] = sync.OnceValue(func() http.Handler { return handlerOf(profile) })
	}
	return func(x *exchange, key *access.Key) error {
		profile := op.Profile(cmp.Or(x.URL.Query().Get("profile"), string(op.Full)))
		if handlers[profile] == nil {
			return fault.Invalid.Errorf("profile cannot be %q: use %s or %s", text.Clip(string(profile), 40), op.Coding, op.Full)
		}
		ctx, replied := op.Arrive(x.Context(), "http", x.Request.Header.Get(trace.Header))
		defer replied()
		request, err := s.request(x, key)
		if err != nil {
			return err
		}
		body, leave, err := s.limits.admit(x)
		if err != nil {
			return err
		}
		defer leave()
		if err := cmp.Or(op.CheckValues(body), checkBatch(body)); err != nil {
			return err
		}
		// The calls of a batch run side by side, and one whose client has gone may end after this does.
		note, first := request.Done, new(sync.Once)
		request.Done = func(operation, id string, err error) { first.Do(func() { note(operation, id, err) }) }
		defer first.Do(func() {})
		inner := x.WithContext(op.WithRequest(ctx, request))
		inner.Body = io.NopCloser(bytes.NewReader(body))
		handlers[profile]().ServeHTTP(x.ResponseWriter, inner)
		return nil
	}
}

func (s *server) request(x *exchange, key *access.Key) (op.Request, error) {
	client, err := wire.ParseCaller(x.Request.Header.Get(wire.CallerHeader))
	return op.Request{
		Host: s.host, Key: key, Client: client, Project: x.namedProject(), Repeat: x.Request.Header.Get(wire.RepeatHeader),
		Done: func(operation, id string, err error) { x.operation, x.project, x.err = operation, id, err },
	}, err
}
