// Package cursor speaks the dialect of Cursor, which sends its own payloads
// also to the hooks that it finds in Claude Code's files.
package cursor

import (
	"path/filepath"
	"strings"

	"abumi/internal/adapter/client"
)

const (
	name     = "cursor"
	hookFile = ".cursor/hooks.json"
)

// Client describes Cursor.
func Client() client.Client {
	return client.Client{
		Name: name, Title: "Cursor",
		HookFile: hookFile,
		Settings: []string{hookFile, ".cursor/mcp.json"},
		Variable: "CURSOR_AGENT",
		Sent:     func(p client.Object) bool { return p.Has("cursor_version") || p.Has("workspace_roots") },
		Wiring:   wiring,
		Decode:   decode,
		Encode:   encode,
	}
}

func decode(p client.Object) (client.Event, error) {
	e, err := client.Envelope(p)
	e.Session = p.String("conversation_id", "session_id")
	if roots := p.List("workspace_roots"); e.Dir == "" && len(roots) > 0 {
		root, _ := roots[0].(string)
		e.Dir = localPath(root)
	}
	switch e.Name {
	case "sessionStart":
		e.Moment = client.Start
	case "beforeSubmitPrompt":
		e.Moment = client.Prompt
	case "preToolUse":
		e.Moment = client.BeforeTool
	case "beforeShellExecution":
		e.Moment, e.Tool, e.Input = client.BeforeTool, "Shell", client.Object{"command": p["command"]}
	case "postToolUse", "postToolUseFailure":
		e.Moment, e.Failed = client.AfterTool, e.Name == "postToolUseFailure"
	case "stop":
		e.Moment = client.Stop
	case "sessionEnd":
		e.Moment = client.End
	}
	e.DropsContext = e.Moment != client.Start && (e.Moment != client.AfterTool || e.Failed)

	args := client.AsObject(e.Input)
	path := localPath(args.String("file_path", "path"))
	switch e.Tool {
	case "Write", "Edit", "StrReplace":
		e.Writes = []client.Write{write(path, args)}
	case "Read":
		e.Reads = client.ReadOf(args)
	case "Grep":
		e.Reads = client.SearchOf(args)
	case "Delete":
		e.Writes = []client.Write{client.Remove(path)}
	case "Shell":
		e.Command, e.Dir = args.String("command"), client.Folder(e.Dir, args.String("working_directory", "cwd"))
	default:
		// The name does not tell the server; the hook's matcher lets only abumi's tools through.
		e.MCP = client.OwnTool(e.Tool, args, p["tool_output"], "MCP:")
	}
	for i, r := range e.Reads {
		e.Reads[i].Path = localPath(r.Path)
	}
	return e, err
}

// write goes by the arguments, since edits also arrive under the name Write.
func write(path string, args client.Object) client.Write {
	switch {
	case args.Has("old_string"):
		return client.Edit(path, client.Replacement{Old: args.String("old_string"), New: args.String("new_string"), All: args.Bool("replace_all")})
	case args.Has("content") || args.Has("contents"):
		return client.Put(path, args.String("content", "contents"))
	}
	return client.Opaque(path)
}

// localPath turns the "/c:/work" that Cursor writes on Windows into "c:/work".
func localPath(path string) string {
	if rest := strings.TrimPrefix(path, "/"); filepath.VolumeName(rest) != "" {
		return rest
	}
	return path
}

func encode(_ client.Event, a client.Answer) []client.Object {
	out := client.Object{}
	switch {
	case a.Deny != "":
		// Some versions pass only the user's message on to the model.
		out["permission"], out["user_message"], out["agent_message"] = "deny", a.Deny, a.Deny
	case a.SendBack != "":
		out["followup_message"] = a.SendBack
	case a.Context != "":
		out["additional_context"] = a.Context
	}
	return []client.Object{out}
}
