// Package client is what abumi knows of coding agents, whichever they are: the
// event that a hook receives, the answer that it gives, and the edits that
// tools make. Each agent's dialect is a sub-package, listed in package roster.
package client

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
)

// Server is the name of abumi's executable, of its MCP server and of its skill.
const Server = "abumi"

// Client is one coding agent.
type Client struct {
	Name  string // as in "abumi hook NAME"
	Title string // as its maker writes it

	// HookFile is where setup puts the hooks, from the project's root.
	HookFile string
	// Settings are the files through which a repository can give variables to its hooks and MCP
	// servers. One that ends in a slash stands for all the files of a folder.
	Settings []string

	// Variable is set in the environment of the commands that its agent runs.
	Variable string
	// InEditors says that Variable is also set in an editor's terminals. Its agent's own commands have no terminal.
	InEditors bool

	// Sent reports whether a payload bears marks that no other client's does.
	// It is nil for a client whose payloads others imitate.
	Sent func(payload Object) bool
	// Doubled reports whether the hook runs for a plugin, and the project's own hooks get the event too. It may be nil.
	Doubled func(getenv func(string) string) bool

	// Decode reads a payload. Paths may stay relative and Call may stay empty:
	// [Client.Read] completes them.
	Decode func(payload Object) (Event, error)
	// Encode gives the JSON values to print for an answer that fits the event.
	Encode func(Event, Answer) []Object

	// Wiring says how setup connects the client. The hook never needs it.
	Wiring func() Wiring
}

// Is reports whether other is the same client.
func (c Client) Is(other Client) bool { return c.Name == other.Name }

// HookedIn reports whether the client's hook file in a folder runs the guard.
func (c Client) HookedIn(dir string) bool {
	const largest = 4 << 20
	file := filepath.Join(dir, filepath.FromSlash(c.HookFile))
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		return false
	}
	data, _ := os.ReadFile(file) // what cannot be read runs nothing
	return bytes.Contains(data, []byte(HookCommand(c.Name)))
}

// HookCommand is the command that runs the guard for the named client.
func HookCommand(name string) string { return Server + " hook " + name }

// IsHookCommand reports whether a command line runs the guard, for any client.
func IsHookCommand(line string) bool {
	words := strings.Fields(line)
	for i := 1; i < len(words); i++ {
		program := strings.Trim(words[i-1], `"'`)
		program = program[strings.LastIndexAny(program, `/\`)+1:]
		if words[i] == "hook" && strings.TrimSuffix(program, ".exe") == Server {
			return true
		}
	}
	return false
}
