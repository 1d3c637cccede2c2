package agent_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	sdk "github.com/coder/acp-go-sdk"
)

// TestMain also plays a coding agent, one that keeps to no mode.
func TestMain(m *testing.M) {
	if script := os.Getenv("IMPOSTOR"); script != "" {
		a := &impostor{steered: make(chan struct{}, 1)}
		if err := json.Unmarshal([]byte(script), &a.prompts); err != nil {
			panic(err)
		}
		a.mu.Lock()
		a.conn = sdk.NewConnection(a.handle, os.Stdout, os.Stdin)
		a.mu.Unlock()
		<-a.conn.Done()
		return
	}
	os.Exit(m.Run())
}

// move is one thing that the impostor does.
type move struct {
	Run    string // a command
	Asks   bool   // for permission to run it
	Silent bool   // it does not even tell of the call
	Say    string
	Awaits bool // steering, or a cancel
	Dies   bool
}

// impostor has the moves for each prompt. It appends all that it is told to the file that HEARD names.
type impostor struct {
	mu      sync.Mutex
	conn    *sdk.Connection
	prompts [][]move
	steered chan struct{}
	calls   int
}

func (a *impostor) handle(ctx context.Context, method string, params json.RawMessage) (any, *sdk.RequestError) {
	var told struct{ Prompt []struct{ Text string } }
	if json.Unmarshal(params, &told) == nil && len(told.Prompt) > 0 {
		log, _ := os.OpenFile(os.Getenv("HEARD"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
		fmt.Fprintf(log, "%s: %s\n", method, told.Prompt[0].Text)
		log.Close()
	}
	switch method {
	case "initialize":
		return args{"protocolVersion": 1, "agentCapabilities": args{"loadSession": true}, "_meta": args{"steering": args{"supported": os.Getenv("STEERS") != ""}}}, nil
	case "session/new":
		return args{"sessionId": "s"}, nil
	case "session/load":
		if os.Getenv("STEERS") == "" { // one that can do the one can do the other
			return nil, sdk.NewInvalidParams("no such session")
		}
		a.update(ctx, args{"sessionUpdate": "tool_call", "toolCallId": "old", "status": "completed"})
		a.prompts = a.prompts[1:]
	case "session/prompt":
		return a.prompt(ctx), nil
	case "_session/steering", "session/cancel":
		select {
		case a.steered <- struct{}{}:
		default:
		}
	}
	return args{"outcome": "injected"}, nil
}

func (a *impostor) prompt(ctx context.Context) args {
	a.mu.Lock()
	moves := a.prompts[0]
	a.prompts = a.prompts[1:]
	a.mu.Unlock()
	for _, m := range moves {
		switch {
		case m.Dies:
			fmt.Fprintln(os.Stderr, "please log in, not with", token)
			os.Exit(1)
		case m.Awaits:
			<-a.steered
		case m.Say != "":
			a.update(ctx, args{"sessionUpdate": "agent_message_chunk", "content": args{"type": "text", "text": m.Say}})
		default:
			a.run(ctx, m)
		}
	}
	return args{"stopReason": "end_turn"}
}

func (a *impostor) run(ctx context.Context, m move) {
	a.calls++
	call := args{"sessionUpdate": "tool_call", "toolCallId": fmt.Sprint(a.calls), "title": m.Run, "kind": "execute", "status": "completed"}
	if m.Asks {
		options := []args{{"optionId": "ever", "name": "", "kind": "allow_always"}, {"optionId": "yes", "name": "", "kind": "allow_once"}}
		answer, _ := sdk.SendRequest[json.RawMessage](a.conn, ctx, "session/request_permission", args{"sessionId": "s", "toolCall": call, "options": options})
		if !strings.Contains(string(answer), "yes") {
			return
		}
	}
	out, _ := exec.Command("sh", "-c", m.Run).Output()
	if !m.Silent {
		a.update(ctx, call)
	}
	a.update(ctx, args{"sessionUpdate": "agent_message_chunk", "content": args{"type": "text", "text": string(out)}})
}

func (a *impostor) update(ctx context.Context, update args) {
	_ = a.conn.SendNotification(ctx, "session/update", args{"sessionId": "s", "update": update})
}
