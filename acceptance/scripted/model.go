//go:build clients

// Package scripted runs real coding agents as a new user would, against a scripted model on loopback.
package scripted

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
)

// Object is a JSON object.
type Object = map[string]any

// Turn is one answer of the model: a call of a tool, or else the end of its turn.
type Turn struct {
	Tool      string
	Namespace string
	Args      Object
	Freeform  string // in place of Args
	Text      string // what it ends with; by default, a word
}

// Step gives the model's next turn, from the request that asks for it.
type Step func(request string) Turn

// Always is the step that does not look at its request.
func Always(t Turn) Step { return func(string) Turn { return t } }

// Model plays a script in four providers' streaming protocols, one step for
// each request that offers tools. Other requests, such as for a title, get a word.
type Model struct {
	Script []Step

	mu       sync.Mutex
	requests []string
}

func (m *Model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var speak func(stream, string, Turn)
	switch path := r.URL.Path; {
	case r.Method != http.MethodPost || r.URL.IsAbs(): // it is also the clients' proxy, so that nothing leaves the machine
	case strings.HasSuffix(path, "/messages"):
		speak = anthropic
	case strings.HasSuffix(path, "/responses"):
		speak = responses
	case strings.HasSuffix(path, "/chat/completions"):
		speak = chat
	case strings.HasSuffix(path, ":streamGenerateContent"):
		speak = gemini
	}
	body, err := io.ReadAll(r.Body)
	if speak == nil || err != nil {
		http.NotFound(w, r)
		return
	}
	id, next := m.next(string(body))
	w.Header().Set("Content-Type", "text/event-stream")
	speak(stream{w}, id, next)
}

// next holds no lock while a step runs, since one may wait for the request after it.
func (m *Model) next(request string) (id string, next Turn) {
	if !strings.Contains(request, `"tools":[{`) {
		return "aside", Turn{}
	}
	m.mu.Lock()
	n := len(m.requests)
	m.requests = append(m.requests, request)
	m.mu.Unlock()
	if n < len(m.Script) {
		next = m.Script[n](request)
	}
	return fmt.Sprintf("call_%d", n+1), next
}

// Requests returns those that have offered tools.
func (m *Model) Requests() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

// Heard reports whether the request after a step has the text more often than the one before it.
func (m *Model) Heard(step int, text string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return step+1 < len(m.requests) && strings.Count(m.requests[step+1], text) > strings.Count(m.requests[step], text)
}

type stream struct{ io.Writer }

func (s stream) data(value Object) { fmt.Fprintf(s, "data: %s\n\n", encode(value)) }

func (s stream) event(name string, value Object) {
	value["type"] = name
	fmt.Fprintf(s, "event: %s\n", name)
	s.data(value)
}

func encode(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}

func (t Turn) lastWord() string { return cmp.Or(t.Text, "Done.") }

func anthropic(s stream, id string, t Turn) {
	block, delta, reason := Object{"type": "text", "text": ""}, Object{"type": "text_delta", "text": t.lastWord()}, "end_turn"
	if t.Tool != "" {
		block = Object{"type": "tool_use", "id": id, "name": t.Tool, "input": Object{}}
		delta, reason = Object{"type": "input_json_delta", "partial_json": encode(t.Args)}, "tool_use"
	}
	usage := Object{"input_tokens": 1, "output_tokens": 1}
	s.event("message_start", Object{"message": Object{"id": "msg_" + id, "type": "message", "role": "assistant", "model": "mock", "content": []any{}, "usage": usage}})
	s.event("content_block_start", Object{"index": 0, "content_block": block})
	s.event("content_block_delta", Object{"index": 0, "delta": delta})
	s.event("content_block_stop", Object{"index": 0})
	s.event("message_delta", Object{"delta": Object{"stop_reason": reason}, "usage": usage})
	s.event("message_stop", Object{})
}

func responses(s stream, id string, t Turn) {
	item := Object{"type": "message", "role": "assistant", "content": []any{Object{"type": "output_text", "text": t.lastWord(), "annotations": []any{}}}}
	switch {
	case t.Freeform != "":
		item = Object{"type": "custom_tool_call", "call_id": id, "name": t.Tool, "input": t.Freeform}
	case t.Tool != "":
		item = Object{"type": "function_call", "call_id": id, "name": t.Tool, "arguments": encode(t.Args)}
	}
	if t.Namespace != "" {
		item["namespace"] = t.Namespace
	}
	item["id"], item["status"] = "item_"+id, "completed"
	s.event("response.created", Object{"response": Object{"id": id, "output": []any{}}})
	s.event("response.output_item.added", Object{"output_index": 0, "item": item})
	s.event("response.output_item.done", Object{"output_index": 0, "item": item})
	s.event("response.completed", Object{"response": Object{
		"id": id, "status": "completed", "output": []any{item},
		"usage": Object{"input_tokens": 1, "output_tokens": 1, "total_tokens": 2},
	}})
}

func chat(s stream, id string, t Turn) {
	delta, reason := Object{"role": "assistant", "content": t.lastWord()}, "stop"
	if t.Tool != "" {
		call := Object{"index": 0, "id": id, "type": "function", "function": Object{"name": t.Tool, "arguments": encode(t.Args)}}
		delta, reason = Object{"role": "assistant", "tool_calls": []any{call}}, "tool_calls"
	}
	for _, choice := range []Object{{"index": 0, "delta": delta}, {"index": 0, "delta": Object{}, "finish_reason": reason}} {
		s.data(Object{"id": id, "object": "chat.completion.chunk", "model": "mock", "choices": []any{choice}})
	}
	fmt.Fprint(s, "data: [DONE]\n\n")
}

func gemini(s stream, _ string, t Turn) {
	part := Object{"text": t.lastWord()}
	if t.Tool != "" {
		part = Object{"functionCall": Object{"name": t.Tool, "args": t.Args}}
	}
	s.data(Object{
		"candidates":    []any{Object{"content": Object{"role": "model", "parts": []any{part}}, "finishReason": "STOP"}},
		"usageMetadata": Object{"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2},
	})
}
