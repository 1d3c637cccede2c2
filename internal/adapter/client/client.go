// Package client is what abumi knows of coding agents, whichever they are: the
// event that a hook receives, the answer that it gives, and the edits that
// tools make. Each agent's dialect is a sub-package, listed in package roster.
package client

// Server is the name of abumi's executable, of its MCP server and of its skill.
const Server = "abumi"

// Client is one coding agent.
type Client struct {
	Name  string // as in "abumi hook NAME"
	Title string // as its maker writes it

	// HookFile is where setup puts the hooks, from the project's root.
	HookFile string

	// Sent reports whether a payload bears marks that no other client's does.
	// It is nil for a client whose payloads others imitate.
	Sent func(payload Object) bool
	// Decode reads a payload. Paths may stay relative and Call may stay empty:
	// [Client.Read] completes them.
	Decode func(payload Object) (Event, error)
	// Encode gives the JSON values to print for an answer that fits the event.
	Encode func(Event, Answer) []Object
}

// HookCommand is the command that runs the guard for the named client.
func HookCommand(name string) string { return Server + " hook " + name }
