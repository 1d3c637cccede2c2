// Package httpapitest starts a real server inside a test.
package httpapitest

import (
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"testing"

	"abumi/internal/adapter/wire"
	"abumi/internal/domain/project"
	"abumi/internal/domain/server/access"
	"abumi/internal/front/console"
	"abumi/internal/front/httpapi"
	"abumi/internal/front/mcpserver"
	"abumi/internal/op"
)

// Server is one replica, on a free port of loopback.
type Server struct {
	URL  string
	Host *project.Host
	Stop func() // happens by itself when the test ends

	t testing.TB
}

// Start serves the store of a host's environment, and the project in dir if that has a record.
// Starting it twice gives two replicas.
func Start(t testing.TB, like *project.Host, dir string) *Server {
	t.Helper()
	return StartWith(t, like, op.ServerOptions{Dir: dir})
}

// StartWith is [Start] with more options than the folder.
func StartWith(t testing.TB, like *project.Host, o op.ServerOptions) *Server {
	t.Helper()
	s := &Server{Host: &project.Host{Getenv: like.Getenv, Now: like.Now}, t: t}
	ready, ended := make(chan string, 1), make(chan error, 1)
	o.Addr, o.Ready = "127.0.0.1:0", func(url string) error { ready <- url; return nil }
	if o.Log == nil {
		o.Log = slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn}))
	}
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		ended <- httpapi.Serve(ctx, s.Host, o, httpapi.Fronts{Console: console.Handler(), MCP: mcpserver.Handler})
	}()
	select {
	case s.URL = <-ready:
	case err := <-ended:
		cancel()
		t.Fatalf("start the server: %v", err)
	}
	s.Stop = sync.OnceFunc(func() {
		http.DefaultClient.CloseIdleConnections() // the server would wait for one that was dialled and never used
		cancel()
		for _, err := range []error{<-ended, s.Host.Close()} {
			if err != nil {
				t.Errorf("stop the server: %v", err)
			}
		}
	})
	t.Cleanup(s.Stop)
	return s
}

// Key makes a key, for all projects if none is named.
func (s *Server) Key(scope op.Scope, owner string, projects ...string) string {
	s.t.Helper()
	issued, err := access.Issue(s.t.Context(), s.Host, nil, access.Grant{Scope: scope, Owner: owner, Projects: projects})
	if err != nil {
		s.t.Fatal(err)
	}
	return issued.Secret
}

// Reply is a server's answer.
type Reply struct {
	Status int
	Header http.Header
	Body   string
}

// Do sends a request. headers are names and values in turn.
func (s *Server) Do(method, path, body string, headers ...string) Reply {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.URL+path, strings.NewReader(body))
	if err != nil {
		s.t.Fatal(err)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		s.t.Fatal(err)
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil {
		s.t.Fatal(err)
	}
	return Reply{response.StatusCode, response.Header, string(data)}
}

// Post calls an operation with arguments in JSON.
func (s *Server) Post(key, operation, arguments string, headers ...string) Reply {
	s.t.Helper()
	return s.Do(http.MethodPost, wire.Operations+operation, arguments, append([]string{"X-API-Key", key}, headers...)...)
}

// Must is [Server.Post] for a call that has to succeed, and decodes its result.
func (s *Server) Must(key, operation, arguments string, headers ...string) (result map[string]any) {
	s.t.Helper()
	reply := s.Post(key, operation, arguments, headers...)
	if reply.Status != http.StatusOK || json.Unmarshal([]byte(reply.Body), &result) != nil {
		s.t.Fatalf("%s %s: %d %s", operation, arguments, reply.Status, reply.Body)
	}
	return result
}
