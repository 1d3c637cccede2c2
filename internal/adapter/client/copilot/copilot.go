// Package copilot speaks the dialect of GitHub Copilot CLI, which has two
// envelopes: its own, and one like Claude Code's for the hooks that it finds in
// Claude Code's files. Arguments and answers are its own in both.
package copilot

import (
	"cmp"
	"errors"
	"strings"

	"abumi/internal/adapter/client"
)

const (
	name     = "copilot"
	hookFile = ".github/hooks/abumi.json"
)

// Client describes Copilot CLI.
func Client() client.Client {
	return client.Client{
		Name: name, Title: "Copilot CLI",
		HookFile: hookFile,
		Settings: []string{
			".github/hooks/", ".mcp.json", ".github/mcp.json", ".github/copilot/settings.json", ".github/copilot/settings.local.json",
			".copilot/mcp-config.json", ".vscode/mcp.json", ".vscode/settings.json",
		},
		Variable: "COPILOT_CLI",
		Sent:     sent,
		Wiring:   wiring,
		Decode:   decode,
		Encode:   encode,
	}
}

func sent(p client.Object) bool {
	if p.Has("sessionId") {
		return true
	}
	return p.Has("timestamp") && !p.Has("permission_mode") && (!p.Has("transcript_path") || p.Has("stop_reason"))
}

func decode(p client.Object) (client.Event, error) {
	envelope := ownEnvelope
	if p.Has("hook_event_name") {
		envelope = client.Envelope
	}
	e, err := envelope(p)
	if err != nil {
		return e, err
	}
	// A sub-agent has a session of its own.
	e.Agent = p.String("agentId", "agent_id")
	e.Session = cmp.Or(p.String("parentAgentId", "parent_agent_id"), e.Session)

	e.CanAsk = true
	args := client.AsObject(e.Input)
	switch e.Tool {
	case "create", "edit", "str_replace_editor", "apply_patch", "Write", "Edit":
		if args.String("command") == "view" {
			e.Reads = client.ReadOf(args)
			break
		}
		e.Writes, err = writes(e.Input)
	case "view", "Read":
		e.Reads = client.ReadOf(args)
	case "grep", "rg", "Grep":
		e.Reads = client.SearchOf(args)
	case "bash", "powershell", "Bash":
		e.Command, e.PowerShell = args.String("command"), e.Tool == "powershell"
	default:
		result := cmp.Or(p.Object("toolResult").String("textResultForLlm"), p.Object("tool_result").String("text_result_for_llm"))
		e.MCP = client.OwnTool(e.Tool, args, result, "abumi-")
	}
	return e, err
}

// ownEnvelope tells the moment by the fields, since the payload does not name it.
func ownEnvelope(p client.Object) (client.Event, error) {
	e := client.Event{
		Session: p.String("sessionId"), Dir: p.String("cwd"),
		Prompt: p.String("prompt"),
		Tool:   p.String("toolName"), Input: p["toolArgs"],
	}
	switch {
	case p.Has("toolResult") || e.Tool != "" && p.Has("error"):
		e.Moment, e.Failed = client.AfterTool, p.Object("toolResult").String("resultType") != "success"
	case e.Tool != "":
		e.Moment = client.BeforeTool
	case p.Has("stopReason"):
		e.Moment = client.Stop
	case p.Has("prompt"):
		e.Moment = client.Prompt
	case p.Has("source"):
		e.Moment = client.Start
	case p.Has("reason"):
		e.Moment = client.End
	case e.Session == "":
		return e, errors.New("it has no sessionId")
	}
	return e, nil
}

// writes goes by the arguments, since several tools can arrive under one name.
func writes(input any) ([]client.Write, error) {
	args := client.AsObject(input)
	path := args.String("path")
	switch {
	case args == nil:
		patch, _ := input.(string)
		return client.Patch(patch)
	case path == "":
		return client.Patch(args.String("input", "patch"))
	case args.Has("file_text"):
		return []client.Write{client.Put(path, args.String("file_text"))}, nil
	case args.Has("old_str"):
		return []client.Write{client.Edit(path, client.Replacement{Old: args.String("old_str"), New: args.String("new_str")})}, nil
	}
	return []client.Write{client.Opaque(path)}, nil
}

func encode(_ client.Event, a client.Answer) []client.Object {
	var out []client.Object
	if a.Notice != "" {
		// Copilot CLI shows such a line, and takes it out before it reads the answer.
		out = append(out, client.Object{"type": "progress", "message": strings.TrimSpace(a.Notice)})
	}
	switch {
	case a.Deny != "":
		out = append(out, client.Object{"permissionDecision": "deny", "permissionDecisionReason": a.Deny})
	case a.Ask != "":
		out = append(out, client.Object{"permissionDecision": "ask", "permissionDecisionReason": a.Ask})
	case a.SendBack != "":
		out = append(out, client.Object{"decision": "block", "reason": a.SendBack})
	case a.Context != "":
		out = append(out, client.Object{"additionalContext": a.Context})
	}
	return out
}
