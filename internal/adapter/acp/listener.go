package acp

import (
	"context"
	"encoding/json"
	"strings"
	"sync"
	"time"

	sdk "github.com/coder/acp-go-sdk"
)

// mostSaid bounds what is kept of one message, in bytes.
const mostSaid = 1 << 20

// Request is a call that waits for permission.
type Request struct {
	Call
	answer chan<- bool
}

// Answer lets the call run this once, or refuses it.
func (r Request) Answer(allow bool) { r.answer <- allow }

// Activity is what an agent has done since it was last looked at.
type Activity struct {
	Ended   []Call
	Running int // calls
	Bytes   int // of all that it has sent during this prompt
	Growth  int // of its context during this prompt, in tokens; zero if it does not tell
}

// listener takes in what an agent sends. It never makes a notification wait: the SDK hangs up if too many do.
type listener struct {
	requests chan Request
	progress chan struct{}

	mu       sync.Mutex
	main     sdk.SessionId
	calls    map[string]*Call
	activity Activity
	said     strings.Builder
	message  string // the id of the latest
	saidAt   time.Time
	used     int
}

func newListener() *listener {
	return &listener{requests: make(chan Request), progress: make(chan struct{}, 1), calls: map[string]*Call{}}
}

func (l *listener) handle(ctx context.Context, method string, params json.RawMessage) (any, *sdk.RequestError) {
	switch method {
	case sdk.ClientMethodSessionUpdate:
		l.update(params)
		return nil, nil
	case sdk.ClientMethodSessionRequestPermission:
		return l.ask(ctx, params)
	default:
		return nil, sdk.NewMethodNotFound(method)
	}
}

func (l *listener) update(params json.RawMessage) {
	var n struct {
		SessionID sdk.SessionId
		Update    struct {
			SessionUpdate string
			MessageID     string
			Used          int
			callUpdate
		}
	}
	_ = json.Unmarshal(params, &n) // a member of another shape costs only itself
	l.mu.Lock()
	defer l.mu.Unlock()
	switch u := n.Update; u.SessionUpdate {
	case "agent_message_chunk", "agent_thought_chunk":
		var chunk struct{ Text string }
		_ = json.Unmarshal(u.Content, &chunk) // likewise
		l.activity.Bytes += len(chunk.Text)
		if u.SessionUpdate == "agent_message_chunk" && n.SessionID == l.main && l.said.Len() < mostSaid {
			if u.MessageID != l.message {
				l.said.WriteString("\n\n")
			}
			l.said.WriteString(chunk.Text)
			l.message, l.saidAt = u.MessageID, time.Now()
		}
	case "tool_call", "tool_call_update":
		l.activity.Bytes += len(u.RawInput) + len(u.Content)
		l.follow(u.callUpdate)
	case "usage_update":
		l.activity.Growth, l.used = l.activity.Growth+max(u.Used-l.used, 0), u.Used
	}
}

// follow adds an update to what is known of its call.
func (l *listener) follow(u callUpdate) Call {
	call := l.calls[u.ToolCallID]
	if call == nil {
		call = &Call{ID: u.ToolCallID, Started: time.Now()}
		l.calls[u.ToolCallID] = call
		l.said.Reset()
	}
	if call.apply(u); (u.Status == "completed" || u.Status == "failed") && !call.ended {
		call.ended, call.Failed = true, u.Status == "failed"
		l.activity.Ended = append(l.activity.Ended, *call)
		select {
		case l.progress <- struct{}{}:
		default:
		}
	}
	return *call
}

func (l *listener) ask(ctx context.Context, params json.RawMessage) (any, *sdk.RequestError) {
	var r struct {
		ToolCall callUpdate
		Options  []sdk.PermissionOption
	}
	if err := json.Unmarshal(params, &r); err != nil {
		return nil, sdk.NewInvalidParams(err.Error())
	}
	l.mu.Lock()
	r.ToolCall.Status = ""
	call := l.follow(r.ToolCall)
	l.mu.Unlock()

	answer, allowed := make(chan bool, 1), false
	select {
	case l.requests <- Request{call, answer}:
		allowed = <-answer
	case <-ctx.Done():
	}
	// An answer for always would spare the agent asking again.
	want := sdk.PermissionOptionKindRejectOnce
	if allowed {
		want = sdk.PermissionOptionKindAllowOnce
	}
	for _, option := range r.Options {
		if option.Kind == want {
			return sdk.RequestPermissionResponse{Outcome: sdk.NewRequestPermissionOutcomeSelected(option.OptionId)}, nil
		}
	}
	return sdk.RequestPermissionResponse{Outcome: sdk.NewRequestPermissionOutcomeCancelled()}, nil
}

// Take returns the agent's activity, with the calls that have ended since the last time.
func (l *listener) Take() Activity {
	l.mu.Lock()
	defer l.mu.Unlock()
	activity := l.activity
	l.activity.Ended = nil
	for _, call := range l.calls {
		if !call.ended {
			activity.Running++
		}
	}
	return activity
}

func (l *listener) forget() {
	l.mu.Lock()
	defer l.mu.Unlock()
	clear(l.calls)
	l.activity = Activity{}
}

func (l *listener) begin(main sdk.SessionId) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.main, l.activity.Bytes, l.activity.Growth = main, 0, 0
	l.said.Reset()
}

// end gives up on the calls whose end a prompt has not brought, and returns its last words.
func (l *listener) end() (string, time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for id, call := range l.calls {
		if !call.ended {
			l.follow(callUpdate{ToolCallID: id, Status: "failed"})
		}
	}
	return strings.TrimSpace(l.said.String()), l.saidAt
}
