package demo

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"abumi/internal/adapter/client"
)

// agent is a scripted client with an MCP server of its own, which sends the hook what Claude Code would.
type agent struct {
	*stage
	name   string
	server *mcp.ClientSession
}

func (s *stage) agent(ctx context.Context, name string) *agent {
	a := &agent{stage: s, name: name}
	if s.err == nil {
		transport := &mcp.CommandTransport{Command: s.command(ctx, s.executable, "mcp")}
		if a.server, s.err = mcp.NewClient(&mcp.Implementation{Name: name}, nil).Connect(ctx, transport, nil); s.err == nil {
			s.closers = append(s.closers, a.server)
		}
	}
	return a
}

// call calls a tool whose structured result must have the value want under key.
func (a *agent) call(ctx context.Context, tool string, arguments object, key, want string) object {
	a.hook(ctx, "claude", "mcp__abumi__"+tool, arguments)
	if a.err != nil {
		return nil
	}
	result, err := a.server.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if a.err = err; err != nil {
		return nil
	}
	markdown := result.Content[0].(*mcp.TextContent).Text
	a.show(a.name+" > "+tool, markdown)
	structured, _ := result.StructuredContent.(object)
	if structured[key] != want {
		a.err = fmt.Errorf("%s gave the %s %v where the demo expects %s", tool, key, structured[key], want)
	}
	return structured
}

// write asks the hook, which must refuse or not as told, and writes the file if it may.
func (a *agent) write(ctx context.Context, file, content string, refused bool) {
	answer := a.hook(ctx, "claude", "Write", object{"file_path": filepath.Join(a.root, file), "content": content})
	reason := answer.String("permissionDecisionReason")
	a.show(a.name+" > Write "+file, reason+answer.String("additionalContext"))
	switch {
	case a.err != nil:
	case refused != (reason != ""):
		a.err = fmt.Errorf("the guard's verdict on %s is not the one that the demo expects", file)
	case !refused:
		a.put(file, content)
	}
}

func (a *agent) hook(ctx context.Context, dialect, tool string, input object) client.Object {
	event := asJSON(object{
		"session_id": a.name, "cwd": a.root, "hook_event_name": "PreToolUse", "permission_mode": "default", "tool_name": tool, "tool_input": input,
	})
	cmd := a.command(ctx, a.executable, "hook", dialect)
	cmd.Stdin = strings.NewReader(event)
	return client.AsObject(a.output(cmd)).Object("hookSpecificOutput")
}
