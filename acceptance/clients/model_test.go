//go:build clients

package clients

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
)

type object = map[string]any

// turn is one answer of the model: a call of a tool, or else the end of its turn.
type turn struct {
	tool      string
	namespace string
	args      object
	freeform  string // in place of args
}

// step gives the model's next turn, from the request that asks for it.
type step func(request string) turn

// model plays a script in four providers' streaming protocols, one step for
// each request that offers tools. Other requests, such as for a title, get a word.
type model struct {
	script []step

	mu       sync.Mutex
	requests []string
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var speak func(stream, string, turn)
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

func (m *model) next(request string) (id string, next turn) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !strings.Contains(request, `"tools":[{`) {
		return "aside", turn{}
	}
	if n := len(m.requests); n < len(m.script) {
		next = m.script[n](request)
	}
	m.requests = append(m.requests, request)
	return fmt.Sprintf("call_%d", len(m.requests)), next
}

// heard reports whether the request after a step has the text more often than the one before it.
func (m *model) heard(step int, text string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return step+1 < len(m.requests) && strings.Count(m.requests[step+1], text) > strings.Count(m.requests[step], text)
}

type stream struct{ io.Writer }

func (s stream) data(value object) { fmt.Fprintf(s, "data: %s\n\n", encode(value)) }

func (s stream) event(name string, value object) {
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

const lastWord = "Done."

func anthropic(s stream, id string, t turn) {
	block, delta, reason := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": lastWord}, "end_turn"
	if t.tool != "" {
		block = object{"type": "tool_use", "id": id, "name": t.tool, "input": object{}}
		delta, reason = object{"type": "input_json_delta", "partial_json": encode(t.args)}, "tool_use"
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	s.event("message_start", object{"message": object{"id": "msg_" + id, "type": "message", "role": "assistant", "model": "mock", "content": []any{}, "usage": usage}})
	s.event("content_block_start", object{"index": 0, "content_block": block})
	s.event("content_block_delta", object{"index": 0, "delta": delta})
	s.event("content_block_stop", object{"index": 0})
	s.event("message_delta", object{"delta": object{"stop_reason": reason}, "usage": usage})
	s.event("message_stop", object{})
}

func responses(s stream, id string, t turn) {
	item := object{"type": "message", "role": "assistant", "content": []any{object{"type": "output_text", "text": lastWord, "annotations": []any{}}}}
	switch {
	case t.freeform != "":
		item = object{"type": "custom_tool_call", "call_id": id, "name": t.tool, "input": t.freeform}
	case t.tool != "":
		item = object{"type": "function_call", "call_id": id, "name": t.tool, "arguments": encode(t.args)}
	}
	if t.namespace != "" {
		item["namespace"] = t.namespace
	}
	item["id"], item["status"] = "item_"+id, "completed"
	s.event("response.created", object{"response": object{"id": id, "output": []any{}}})
	s.event("response.output_item.added", object{"output_index": 0, "item": item})
	s.event("response.output_item.done", object{"output_index": 0, "item": item})
	s.event("response.completed", object{"response": object{
		"id": id, "status": "completed", "output": []any{item},
		"usage": object{"input_tokens": 1, "output_tokens": 1, "total_tokens": 2},
	}})
}

func chat(s stream, id string, t turn) {
	delta, reason := object{"role": "assistant", "content": lastWord}, "stop"
	if t.tool != "" {
		call := object{"index": 0, "id": id, "type": "function", "function": object{"name": t.tool, "arguments": encode(t.args)}}
		delta, reason = object{"role": "assistant", "tool_calls": []any{call}}, "tool_calls"
	}
	for _, choice := range []object{{"index": 0, "delta": delta}, {"index": 0, "delta": object{}, "finish_reason": reason}} {
		s.data(object{"id": id, "object": "chat.completion.chunk", "model": "mock", "choices": []any{choice}})
	}
	fmt.Fprint(s, "data: [DONE]\n\n")
}

func gemini(s stream, _ string, t turn) {
	part := object{"text": lastWord}
	if t.tool != "" {
		part = object{"functionCall": object{"name": t.tool, "args": t.args}}
	}
	s.data(object{
		"candidates":    []any{object{"content": object{"role": "model", "parts": []any{part}}, "finishReason": "STOP"}},
		"usageMetadata": object{"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2},
	})
}
