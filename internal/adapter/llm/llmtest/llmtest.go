// Package llmtest is a language model on loopback that plays a script.
package llmtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Step answers one request.
type Step func(w http.ResponseWriter, r Request)

// Request is what the server was sent.
type Request struct {
	Path     string      `json:"-"`
	Header   http.Header `json:"-"`
	Body     string      `json:"-"`
	Model    string
	Messages []struct{ Role, Content string }
	Input    []string // the texts to embed
}

// Prompt joins the text of all the messages.
func (r Request) Prompt() string {
	var b strings.Builder
	for _, m := range r.Messages {
		b.WriteString(m.Content + "\n")
	}
	return b.String()
}

// Server plays its steps in order. A request past the last one fails the test.
type Server struct {
	URL string // the base, ending in /v1

	mu       sync.Mutex
	requests []Request
}

// The tokens that each scripted reply reports.
const (
	InputTokens  = 10
	OutputTokens = 5
)

// New starts a server that lasts as long as the test.
func New(t testing.TB, steps ...Step) *Server {
	s := &Server{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		request := Request{Path: r.URL.Path, Header: r.Header, Body: string(body)}
		if err := cmp.Or(err, json.Unmarshal(body, &request)); err != nil {
			t.Errorf("the model was sent %q: %v", body, err)
		}
		s.mu.Lock()
		n := len(s.requests)
		s.requests = append(s.requests, request)
		s.mu.Unlock()
		if n >= len(steps) {
			t.Errorf("the script has %d steps, but the model was also sent %s", len(steps), body)
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		steps[n](w, request)
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL + "/v1"
	return s
}

// Getenv is an environment that names this server, and nothing else.
func (s *Server) Getenv(name string) string {
	return map[string]string{"ABUMI_LLM_URL": s.URL, "ABUMI_LLM_MODEL": "scripted", "ABUMI_LLM_KEY": "scripted-key"}[name]
}

// Requests returns what the server has been sent so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Say replies with text.
func Say(text string) Step { return turn("stop", map[string]any{"content": text}) }

// SayJSON replies with a value as JSON text.
func SayJSON(value any) Step { return Say(marshal(value)) }

// Call replies with a call to a tool.
func Call(tool string, arguments any) Step {
	function := map[string]any{"name": tool, "arguments": marshal(arguments)}
	return func(w http.ResponseWriter, r Request) {
		call := map[string]any{"id": fmt.Sprint("call_", len(r.Messages)), "type": "function", "function": function}
		turn("tool_calls", map[string]any{"content": nil, "tool_calls": []any{call}})(w, r)
	}
}

// CutOff replies with text that ran into the token limit.
func CutOff(text string) Step { return turn("length", map[string]any{"content": text}) }

// Raw replies with exactly this status, header and body.
func Raw(status int, header http.Header, body string) Step {
	return func(w http.ResponseWriter, _ Request) {
		maps.Copy(w.Header(), header)
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body) // a client may hang up
	}
}

func turn(finish string, message map[string]any) Step {
	message["role"] = "assistant"
	return Raw(http.StatusOK, nil, marshal(map[string]any{
		"choices": []any{map[string]any{"message": message, "finish_reason": finish}},
		"usage":   map[string]int{"prompt_tokens": InputTokens, "completion_tokens": OutputTokens},
	}))
}

func marshal(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}
