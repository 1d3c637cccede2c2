// Package codex speaks the dialect of Codex.
package codex

import "abumi/internal/adapter/client"

const (
	name     = "codex"
	hookFile = ".codex/hooks.json"
)

// Client describes Codex.
func Client() client.Client {
	return client.Client{
		Name: name, Title: "Codex",
		HookFile: hookFile,
		Settings: []string{hookFile, configFile, ".codex/.env"},
		Variable: "CODEX_THREAD_ID",
		Sent:     func(p client.Object) bool { return p.Has("turn_id") && !p.Has("prompt_id") },
		Wiring:   wiring,
		Decode:   decode,
		Encode:   encode,
	}
}

func decode(p client.Object) (client.Event, error) {
	e, err := client.Envelope(p)
	if err != nil || p.Bool("tool_target_is_remote") {
		return e, err
	}
	e.Parent = p.String("parent_tool_use_id")
	args := client.AsObject(e.Input)
	switch e.Tool {
	case "apply_patch":
		e.Writes, err = client.Patch(args.String("command"))
	case "Bash":
		e.Command = args.String("command")
	default:
		e.MCP = client.OwnTool(e.Tool, args, p["tool_response"], "mcp__abumi__")
	}
	return e, err
}

func encode(e client.Event, a client.Answer) []client.Object {
	if a.Deny != "" {
		a.Notice = "" // Codex lets the write through if a denial has a key that it does not expect
	}
	return []client.Object{client.Nested(e, a)}
}
