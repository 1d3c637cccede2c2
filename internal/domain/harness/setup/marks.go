package setup

import (
	"maps"
	"slices"
	"strings"

	"abumi/internal/adapter/client"
)

// marks gives what a file has in the place of an entry and is abumi's, each in
// a form that only a change of meaning changes. A file that cannot be read has none.
func marks(e client.Entry, content []byte) []string {
	if content == nil {
		return nil
	}
	if e.Form == client.Whole {
		return []string{canonical(content)}
	}
	settings, _ := client.Settings(e.File, content)
	return marksIn(settings, e)
}

func marksIn(settings client.Object, e client.Entry) []string {
	value := settings.At(e.Path...)
	if value == nil {
		return nil
	}
	if e.Form != client.Hook {
		return []string{encode(value)}
	}
	items, _ := value.([]any)
	var found []string
	for _, handler := range handlers(items) {
		found = append(found, encode(handler))
	}
	return found
}

// handlers gives abumi's handlers in an event's list, each with the settings of its group.
func handlers(items []any) []client.Object {
	var found []client.Object
	for _, item := range items {
		group := client.AsObject(item)
		if runsGuard(group) {
			found = append(found, maps.Clone(group))
		}
		for _, h := range group.List("hooks") {
			if handler := maps.Clone(client.AsObject(h)); runsGuard(handler) {
				settings := maps.Clone(group)
				delete(settings, "hooks")
				handler["group"] = map[string]any(settings)
				found = append(found, handler)
			}
		}
	}
	return found
}

func runsGuard(handler client.Object) bool {
	return client.IsHookCommand(handler.String("command", "bash", "powershell"))
}

// inPlace reports whether a file has the entry. The user may have changed a
// hook's time limit or label, the way to the server, or the skill.
func inPlace(e client.Entry, content []byte) bool {
	if e.Form == client.Whole {
		return content != nil
	}
	settings, _ := client.Settings(e.File, content)
	if e.Form != client.Hook {
		return serves(client.AsObject(settings.At(e.Path...)))
	}
	items, _ := settings.At(e.Path...).([]any)
	want := essence(handlers([]any{object(e.Text)})[0])
	return slices.ContainsFunc(handlers(items), func(h client.Object) bool { return essence(h) == want })
}

// serves reports whether an MCP server's definition can lead to abumi: by an address, or by running `abumi mcp`.
func serves(server client.Object) bool {
	if server["enabled"] == false || server.Bool("disabled") {
		return false
	}
	line := encode([]any{server["command"], server["args"]})
	return server.String("url", "httpUrl") != "" || strings.Contains(line, client.Server) && strings.Contains(line, "mcp")
}

// The two things that setup says of a server named abumi that is the user's own.
const (
	strangeServer left = "has an MCP server named abumi that is off or does not run `abumi mcp`; take it out and run setup again"
	ownServer     left = "defines the abumi MCP server in its own way, so that stays; take it out by hand if you want"
)

func essence(handler client.Object) string {
	for _, key := range []string{"timeout", "timeoutSec", "statusMessage", "description", "onFailure", "failClosed"} {
		delete(handler, key)
	}
	return encode(handler)
}
