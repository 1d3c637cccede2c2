package claude

import (
	"fmt"

	"abumi/internal/adapter/client"
)

const localFile = ".claude/settings.local.json"

// reads are the tools that policy must see beforehand, and nothing needs afterwards.
const reads = "Read|Grep|"

// tools matches what the guard must see. The last name is how Copilot CLI,
// which also runs these hooks, calls abumi's tools.
const tools = "Write|Edit|MultiEdit|NotebookEdit|Bash|PowerShell|mcp__abumi__.*|mcp__plugin_abumi_abumi__.*|abumi-.*"

func wiring() client.Wiring {
	handler := fmt.Sprintf(`{"type":"command","command":%q,"timeout":30}`, client.HookLine(name))
	return client.Wiring{
		Entries: []client.Entry{
			client.Group(hookFile, "SessionStart", "", handler),
			client.Group(hookFile, "UserPromptSubmit", "", handler),
			client.Group(hookFile, "PreToolUse", reads+tools, handler),
			client.Group(hookFile, "PostToolUse", tools, handler),
			client.Group(hookFile, "PostToolUseFailure", tools, handler),
			client.Group(hookFile, "Stop", "", handler),
			client.Group(hookFile, "SessionEnd", "", handler),
			client.SharedMCP(),
			client.SkillIn(".claude"),
		},
		Switches:  append(switches(hookFile), switches(localFile)...),
		Plugin:    []client.Switch{plugin(hookFile, true), plugin(localFile, true)},
		Programs:  []string{"claude"},
		Signs:     []string{".claude", "CLAUDE.md"},
		Sample:    `{"hook_event_name":"PreToolUse","session_id":"doctor","tool_name":"Write","tool_input":{"file_path":".abumi/rules.yaml","content":"#"}}`,
		TrustStep: "start claude in the project's root, accept the trust dialog and approve the abumi MCP server",
		Trusted:   trusted,
		Caveat:    "it runs the project's hooks only when started in the project's root, and not with --bare",
	}
}

func switches(file string) []client.Switch {
	return []client.Switch{
		{File: file, Path: []string{"disableAllHooks"}, Set: client.Is(true)},
		{File: file, Path: []string{"disabledMcpjsonServers"}, Set: client.NamesAbumi},
		plugin(file, false),
		{File: file, Path: []string{"env", "ABUMI_GUARD_BLOCK"}, Set: func(level any) bool { return level != nil && level != "high" }},
	}
}

func plugin(file string, enabled bool) client.Switch {
	return client.Switch{File: file, Path: []string{"enabledPlugins", "abumi@abumi"}, Set: client.Is(enabled)}
}

func trusted(m client.Machine) bool {
	for folder, project := range m.UserSettings("CLAUDE_CONFIG_DIR", "", ".claude.json").Object("projects") {
		if client.AsObject(project).Bool("hasTrustDialogAccepted") && m.Within(folder) {
			return true
		}
	}
	return false
}
