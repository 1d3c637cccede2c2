package codex

import (
	"fmt"
	"path/filepath"
	"strings"

	"abumi/internal/adapter/client"
)

const (
	configFile = ".codex/config.toml"
	tools      = "apply_patch|Bash|mcp__abumi__.*"

	// Codex gives an MCP server only the variables that are listed.
	server = `[mcp_servers.abumi]
command = "abumi"
args = ["mcp"]
env_vars = [
  "ABUMI_HOME", "ABUMI_GUARD_BLOCK", "ABUMI_ENCRYPTION_KEY", "ABUMI_MODEL_DIR", "ABUMI_TRACE",
  "ABUMI_API_URL", "ABUMI_API_KEY", "ABUMI_PROJECT_ID", "ABUMI_API_ALLOW_HTTP",
  "ABUMI_EMBED_URL", "ABUMI_EMBED_MODEL", "ABUMI_EMBED_KEY", "ABUMI_EMBED_TIMEOUT",
  "ABUMI_LLM_URL", "ABUMI_LLM_MODEL", "ABUMI_LLM_KEY", "ABUMI_LLM_TIMEOUT",
]
`
)

// wiring must stay as it is from release to release: Codex trusts a hook by a
// hash of it, and skips a changed one in silence.
func wiring() client.Wiring {
	handler := func(seconds int) string {
		// On Windows the shell may be cmd, which has no semicolon. Codex lets a tool run when a hook fails.
		return fmt.Sprintf(`{"type":"command","command":%q,"commandWindows":%q,"timeout":%d}`, client.HookLine(name), client.HookCommand(name), seconds)
	}
	return client.Wiring{
		Entries: []client.Entry{
			client.Group(hookFile, "SessionStart", "", handler(30)),
			client.Group(hookFile, "UserPromptSubmit", "", handler(30)),
			client.Group(hookFile, "PreToolUse", tools, handler(30)),
			client.Group(hookFile, "PostToolUse", tools, handler(30)),
			client.Group(hookFile, "Stop", "", handler(30)),
			client.Group(hookFile, "SessionEnd", "", handler(3)),
			{Part: client.MCP, Form: client.Table, File: configFile, Path: []string{"mcp_servers", client.Server}, Text: server},
			client.SkillIn(".agents"),
		},
		Switches: []client.Switch{
			{File: configFile, Path: []string{"features", "hooks"}, Set: client.Is(false)},
			{File: configFile, Path: []string{"features", "codex_hooks"}, Set: client.Is(false)},
			{File: configFile, Path: []string{"mcp_servers", client.Server, "enabled"}, Set: client.Is(false)},
		},
		Programs:  []string{"codex"},
		Signs:     []string{".codex"},
		Sample:    `{"hook_event_name":"PreToolUse","session_id":"doctor","tool_name":"apply_patch","tool_input":{"command":"*** Begin Patch\n*** Add File: .abumi/rules.yaml\n+#\n*** End Patch"}}`,
		TrustStep: "start codex in the project, trust the folder, then trust abumi's hooks under /hooks; until then it skips them in silence",
		Trusted:   trusted,
	}
}

// trusted looks for consent to the project and to a hook before tools in it.
// Whether that hook has changed since, only Codex can tell.
func trusted(m client.Machine) bool {
	config := m.UserSettings("CODEX_HOME", ".codex", "config.toml")
	project, hook := false, false
	for folder, settings := range config.Object("projects") {
		project = project || client.AsObject(settings).String("trust_level") == "trusted" && m.Within(folder)
	}
	for key, value := range config.Object("hooks").Object("state") {
		file, _, ok := strings.Cut(key, ":pre_tool_use:")
		root, ours := strings.CutSuffix(filepath.ToSlash(file), "/"+hookFile)
		state := client.AsObject(value)
		hook = hook || ok && ours && root != filepath.ToSlash(m.Home) && m.Within(root) && state.Has("trusted_hash") && state["enabled"] != false
	}
	return project && hook
}
