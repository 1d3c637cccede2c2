// Package acp drives a coding agent over the Agent Client Protocol.
package acp

import "abumi/internal/base/fault"

// Program is how one coding agent is started so that it asks before it writes or runs anything.
type Program struct {
	Title   string
	Package string // on npm
	Command []string
	Env     []string
	Mode    string         // the session's mode, where the user's own settings could choose a laxer one
	Options map[string]any // for a new session, in the agent's own terms
	Forgets bool           // it may drop a cancelled prompt from its history
}

// Missing is the error of a program that is not installed.
func (p Program) Missing() error {
	return fault.NotFound.Errorf("%s needs the program %s: run `npm install -g %s`, or give its command under agents in settings.yaml", p.Title, p.Command[0], p.Package)
}

// Named returns the program of a team's runner.
func Named(runner string) (Program, bool) {
	switch runner {
	case "claude":
		return Program{
			Title: "Claude Code", Package: "@agentclientprotocol/claude-agent-acp", Command: []string{"claude-agent-acp"}, Mode: "default",
			// Asking outranks any rule of the user's or the repository's that allows.
			Options: map[string]any{"claudeCode": map[string]any{"options": map[string]any{
				"strictMcpConfig": true,
				"settings":        map[string]any{"permissions": map[string]any{"ask": []string{"Edit", "Write", "NotebookEdit", "WebFetch", "WebSearch"}}},
			}}},
		}, true
	case "codex":
		return Program{
			Title: "Codex", Package: "@agentclientprotocol/codex-acp", Command: []string{"codex-acp"},
			Env: []string{"INITIAL_AGENT_MODE=read-only", "NO_BROWSER=1"},
		}, true
	case "gemini":
		return Program{Title: "Gemini CLI", Package: "@google/gemini-cli", Command: []string{"gemini", "--acp"}, Mode: "default", Forgets: true}, true
	case "copilot":
		return Program{Title: "Copilot CLI", Package: "@github/copilot", Command: []string{"copilot", "--acp"}, Env: []string{"COPILOT_ALLOW_ALL=false"}}, true
	case "opencode":
		return Program{
			Title: "opencode", Package: "opencode-ai", Command: []string{"opencode", "acp"},
			Env: []string{`OPENCODE_PERMISSION={"edit":"ask","bash":"ask","webfetch":"ask","websearch":"ask","external_directory":"ask"}`},
		}, true
	default:
		return Program{}, false
	}
}
