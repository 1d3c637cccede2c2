package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"abumi/internal/adapter/trace"
	"abumi/internal/base/fault"
)

// Role is who speaks in a message.
type Role string

// The roles.
const (
	System     Role = "system"
	User       Role = "user"
	Assistant  Role = "assistant"
	ToolResult Role = "tool"
)

// Message is one turn of a conversation.
type Message struct {
	Role    Role       `json:"role"`
	Content string     `json:"content"`
	Data    any        `json:"data,omitempty"`   // follows Content as JSON, so that the egress check sees its texts before they are escaped
	Calls   []ToolCall `json:"calls,omitempty"`  // what an Assistant asks to have run
	CallID  string     `json:"callId,omitempty"` // the call that a ToolResult answers
}

// ToolCall is the model's request to run a tool. The name may be one that was never offered.
type ToolCall struct {
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"` // a JSON object, not checked against the tool's schema
}

// Tool is something that the model may call.
type Tool struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	Parameters  any    `json:"parameters,omitempty"` // marshals to a JSON Schema
}

// Request is a conversation for the model to continue.
type Request struct {
	Messages  []Message
	Tools     []Tool
	Sources   []string // the project's files that any of the text came from
	Model     string   // in place of the configured one
	MaxTokens int      // of the reply; 0 leaves it to the server
}

// Reply is the model's turn. Append its Message to go on with the conversation.
type Reply struct {
	Message
	Usage Usage
}

// Chat returns the model's next turn. After [ErrCutOff], [ErrRefused] and
// [ErrMalformed] the reply still has its Usage, since those tokens were spent.
func (c *Client) Chat(ctx context.Context, r Request) (Reply, error) {
	return c.complete(ctx, r, nil)
}

// complete is the one way in which a conversation leaves.
func (c *Client) complete(ctx context.Context, r Request, format any) (reply Reply, err error) {
	if err := c.egress(ctx, &r, r.Sources); err != nil {
		return Reply{}, err
	}
	req, err := c.encode(r)
	if err != nil {
		return Reply{}, err
	}
	req.Format = format
	ctx, span := trace.Start(ctx, trace.Model, "chat", r.Messages)
	span.From(r.Sources...)
	defer func() {
		span.Generated(req.Model, reply.Usage.Input, reply.Usage.Output)
		span.End(reply.Message, err)
	}()
	var resp chatResponse
	err = c.post(ctx, "chat/completions", req, &resp)
	for err != nil && req.adapt(err) {
		err = c.post(ctx, "chat/completions", req, &resp)
	}
	if err != nil {
		return Reply{}, err
	}
	message, err := c.readTurn(resp, len(req.Messages))
	return Reply{message, resp.Usage}, err
}

func (c *Client) encode(r Request) (chatRequest, error) {
	req := chatRequest{Model: cmp.Or(r.Model, c.Model()), MaxTokens: r.MaxTokens}
	for _, m := range r.Messages {
		out := wireMessage{Role: m.Role, Content: content(m.Content), CallID: m.CallID}
		if m.Data != nil {
			data, err := json.Marshal(m.Data)
			if err != nil {
				return req, fmt.Errorf("encode the request to the model: %w", err)
			}
			out.Content += content(data)
		}
		for _, call := range m.Calls {
			out.Calls = append(out.Calls, wireCall{call.ID, "function", wireFunction{call.Name, arguments(call.Arguments)}})
		}
		req.Messages = append(req.Messages, out)
	}
	for _, tool := range r.Tools {
		req.Tools = append(req.Tools, wireTool{"function", tool})
	}
	return req, nil
}

// adapt drops or renames a parameter that the server has just refused, and reports whether there was one.
func (r *chatRequest) adapt(err error) bool {
	f, ok := errors.AsType[*failure](err)
	if !ok || f.status != http.StatusBadRequest && f.status != http.StatusUnprocessableEntity {
		return false
	}
	switch {
	case r.MaxTokens > 0 && strings.Contains(f.message, "max_completion_tokens"):
		r.MaxTokens, r.MaxCompletionTokens = 0, r.MaxTokens
	case r.Format != nil && (strings.Contains(f.message, "response_format") || strings.Contains(f.message, "schema")):
		r.Format = nil
	default:
		return false
	}
	return true
}

func (c *Client) readTurn(resp chatResponse, turn int) (Message, error) {
	if len(resp.Choices) == 0 {
		return Message{}, malformed("it has no choices")
	}
	choice := resp.Choices[0]
	switch {
	case choice.FinishReason == "length":
		return Message{}, fault.Unavailable.Errorf("%w at its token limit: ask for less, or use a model with a larger limit", ErrCutOff)
	case choice.FinishReason == "content_filter" || choice.Message.Refusal != "":
		return Message{}, fault.Unavailable.Errorf("%w: %s", ErrRefused, cmp.Or(c.excerpt(choice.Message.Refusal), "a content filter stopped the reply"))
	}
	m := Message{Role: Assistant, Content: withoutThoughts(string(choice.Message.Content))}
	for i, call := range choice.Message.Calls {
		args := cmp.Or(strings.TrimSpace(string(call.Function.Arguments)), "{}")
		if call.Function.Name == "" || args[0] != '{' || !json.Valid([]byte(args)) {
			return Message{}, malformed("its call to %q has the arguments %q, which are not a JSON object", c.excerpt(call.Function.Name), c.excerpt(args))
		}
		// Some local servers give calls no id, or all the same one.
		if call.ID == "" || slices.ContainsFunc(m.Calls, func(o ToolCall) bool { return o.ID == call.ID }) {
			call.ID = fmt.Sprintf("call_%d_%d", turn, i)
		}
		m.Calls = append(m.Calls, ToolCall{call.ID, call.Function.Name, json.RawMessage(args)})
	}
	return m, nil
}

// withoutThoughts drops the reasoning that local servers leave at the start of a reply.
func withoutThoughts(s string) string {
	if thoughts, answer, ok := strings.Cut(s, "</think>"); ok && strings.HasPrefix(strings.TrimSpace(thoughts), "<think>") {
		return strings.TrimSpace(answer)
	}
	return s
}
