// Package claude speaks the dialect of Claude Code.
package claude

import (
	"strings"

	"abumi/internal/adapter/client"
)

const (
	name     = "claude"
	hookFile = ".claude/settings.json"
)

// Client describes Claude Code.
func Client() client.Client {
	return client.Client{
		Name: name, Title: "Claude Code",
		HookFile: hookFile,
		Settings: []string{hookFile, localFile, ".mcp.json"},
		Variable: "CLAUDECODE", InEditors: true,
		Doubled: doubled,
		Wiring:  wiring,
		Decode:  decode,
		Encode: func(e client.Event, a client.Answer) []client.Object {
			return []client.Object{client.Nested(e, a)}
		},
	}
}

// doubled goes by the folder that Claude Code started in, whose hooks it runs beside the plugin's.
func doubled(getenv func(string) string) bool {
	return strings.Contains(getenv("CLAUDE_PLUGIN_ROOT"), client.Server) && Client().HookedIn(getenv("CLAUDE_PROJECT_DIR"))
}

func decode(p client.Object) (client.Event, error) {
	e, err := client.Envelope(p)
	e.CanAsk = true
	args := client.AsObject(e.Input)
	path := args.String("file_path")
	switch e.Tool {
	case "Write":
		e.Writes = []client.Write{client.Put(path, args.String("content"))}
	case "Edit":
		e.Writes = []client.Write{client.Edit(path, replacement(args))}
	case "MultiEdit": // in older versions
		var edits []client.Replacement
		for _, edit := range args.List("edits") {
			edits = append(edits, replacement(client.AsObject(edit)))
		}
		e.Writes = []client.Write{client.Edit(path, edits...)}
	case "NotebookEdit":
		e.Writes = []client.Write{notebookEdit(args)}
	case "Read":
		e.Reads = client.ReadOf(args)
	case "Grep":
		e.Reads = client.SearchOf(args)
	case "Bash", "PowerShell":
		e.Command, e.PowerShell = args.String("command"), e.Tool == "PowerShell"
	default:
		e.MCP = client.OwnTool(e.Tool, args, p["tool_response"], "mcp__abumi__", "mcp__plugin_abumi_abumi__")
	}
	return e, err
}

func replacement(args client.Object) client.Replacement {
	return client.Replacement{Old: args.String("old_string"), New: args.String("new_string"), All: args.Bool("replace_all")}
}
