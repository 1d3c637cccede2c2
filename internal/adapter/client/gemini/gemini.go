// Package gemini speaks the dialect of Gemini CLI.
package gemini

import (
	"cmp"
	"strings"

	"abumi/internal/adapter/client"
)

const (
	name     = "gemini"
	hookFile = ".gemini/settings.json"
)

// Client describes Gemini CLI.
func Client() client.Client {
	return client.Client{
		Name: name, Title: "Gemini CLI",
		HookFile: hookFile,
		Settings: []string{hookFile, ".gemini/.env", ".env"},
		Variable: "GEMINI_CLI",
		Sent:     func(p client.Object) bool { return ownMoment(p.String("hook_event_name")) != "" },
		Wiring:   wiring,
		Decode:   decode,
		Encode:   encode,
	}
}

// ownMoment knows the events that Gemini CLI names differently from Claude Code.
func ownMoment(name string) client.Moment {
	switch name {
	case "BeforeAgent":
		return client.Prompt
	case "BeforeTool":
		return client.BeforeTool
	case "AfterTool":
		return client.AfterTool
	case "AfterAgent":
		return client.Stop
	}
	return ""
}

func decode(p client.Object) (client.Event, error) {
	e, err := client.Envelope(p)
	e.Moment = cmp.Or(ownMoment(e.Name), e.Moment)
	e.DropsContext = e.Moment == client.BeforeTool
	e.Prompt = withoutHookContext(e.Prompt)
	args, response := client.AsObject(e.Input), p.Object("tool_response")
	e.Failed = response["error"] != nil
	path := args.String("file_path")
	switch e.Tool {
	case "write_file":
		e.Writes = []client.Write{client.Put(path, args.String("content"))}
	case "replace":
		e.Writes = []client.Write{client.Edit(path, client.Replacement{
			Old: args.String("old_string"), New: args.String("new_string"),
			All: args.Bool("allow_multiple") || args.Int("expected_replacements") > 1,
		})}
	case "read_file":
		e.Reads = client.ReadOf(args)
	case "grep_search", "search_file_content":
		e.Reads = client.SearchOf(args)
	case "read_many_files":
		for _, pattern := range args.Strings("include", "paths") {
			e.Reads = append(e.Reads, client.GlobOf(pattern))
		}
	case "run_shell_command":
		e.Command, e.Dir = args.String("command"), client.Folder(e.Dir, args.String("dir_path"))
	default:
		e.MCP = client.OwnTool(e.Tool, args, response["returnDisplay"], "mcp_abumi_")
	}
	return e, err
}

// withoutHookContext removes what hooks said at the start, which Gemini CLI
// puts before the first prompt.
func withoutHookContext(prompt string) string {
	if strings.HasPrefix(prompt, "<hook_context>") {
		if _, rest, ok := strings.Cut(prompt, "</hook_context>"); ok {
			return strings.TrimSpace(rest)
		}
	}
	return prompt
}

func encode(e client.Event, a client.Answer) []client.Object {
	out := client.Nested(e, client.Answer{Context: a.Context, Notice: a.Notice})
	if reason := cmp.Or(a.Deny, a.SendBack); reason != "" {
		out["decision"], out["reason"] = "deny", reason
	}
	return []client.Object{out}
}
