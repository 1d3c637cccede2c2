// Package opencode speaks the dialect of opencode. It has no command hooks, so
// a plugin passes its callbacks' arguments to the hook and acts on the answer.
package opencode

import (
	"cmp"
	"errors"
	"strings"

	"abumi/internal/adapter/client"
)

const (
	name     = "opencode"
	hookFile = ".opencode/plugins/abumi.js"
)

// Client describes opencode.
func Client() client.Client {
	return client.Client{
		Name: name, Title: "opencode",
		HookFile: hookFile,
		Settings: []string{"opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc"},
		Variable: "OPENCODE",
		Wiring:   wiring,
		Decode:   decode,
		Encode:   encode,
	}
}

// decode reads a callback's input and output, or an event from opencode's bus.
// The plugin adds cwd and rootSession.
func decode(p client.Object) (client.Event, error) {
	input, output := p.Object("input"), p.Object("output")
	e := client.Event{
		Name: p.String("type"), Dir: p.String("cwd"),
		Session: cmp.Or(input.String("sessionID"), p.Object("properties").String("sessionID")),
		Tool:    input.String("tool"), Call: input.String("callID"),
	}
	if root := p.String("rootSession"); root != "" && root != e.Session {
		e.Session, e.Agent = root, e.Session
	}
	switch {
	case e.Name == "session.created":
		e.Moment, e.DropsContext = client.Start, true
	case e.Name == "session.idle":
		e.Moment = client.Stop
	case e.Name == "session.deleted":
		e.Moment = client.End
	case e.Name != "":
	case input == nil:
		return e, errors.New("it has neither input nor type")
	case e.Tool == "":
		e.Moment, e.Prompt = client.Prompt, prompt(output.List("parts"))
	case input.Has("args"):
		e.Moment, e.Input = client.AfterTool, input["args"]
	default:
		e.Moment, e.Input, e.DropsContext = client.BeforeTool, output["args"], true
	}
	err := decodeTool(&e, output)
	return e, err
}

func decodeTool(e *client.Event, output client.Object) (err error) {
	args := client.AsObject(e.Input)
	path := args.String("filePath")
	switch e.Tool {
	case "write":
		e.Writes = []client.Write{client.Put(path, args.String("content"))}
	case "edit":
		e.Writes = []client.Write{client.Edit(path, client.Replacement{
			Old: args.String("oldString"), New: args.String("newString"), All: args.Bool("replaceAll"),
		})}
	case "apply_patch":
		e.Writes, err = client.Patch(args.String("patchText"))
	case "read":
		e.Reads = client.ReadOf(args)
	case "grep":
		e.Reads = client.SearchOf(args)
	case "bash":
		e.Command, e.Dir = args.String("command"), client.Folder(e.Dir, args.String("workdir"))
	default:
		e.MCP = client.OwnTool(e.Tool, args, map[string]any(output), "abumi_")
	}
	return err
}

// prompt joins what the user typed, without the parts that opencode or a plugin added.
func prompt(parts []any) string {
	var typed []string
	for _, part := range parts {
		if p := client.AsObject(part); p.String("type") == "text" && !p.Bool("synthetic") {
			typed = append(typed, p.String("text"))
		}
	}
	return strings.Join(typed, "\n")
}

func encode(_ client.Event, a client.Answer) []client.Object {
	out := client.Object{}
	for key, text := range map[string]string{"deny": a.Deny, "context": a.Context, "sendBack": a.SendBack, "notice": a.Notice} {
		if text != "" {
			out[key] = text
		}
	}
	return []client.Object{out}
}
