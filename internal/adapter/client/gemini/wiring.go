package gemini

import (
	"fmt"
	"path/filepath"

	"abumi/internal/adapter/client"
)

const (
	reads = "read_file|read_many_files|grep_search|search_file_content|" // policy sees them beforehand
	tools = "write_file|replace|run_shell_command|mcp_abumi_.*"

	// Gemini CLI keeps variables with KEY in their name from an MCP server, unless they are listed.
	server = `{"command":"abumi","args":["mcp"],"env":{
		"ABUMI_API_KEY":"$ABUMI_API_KEY","ABUMI_EMBED_KEY":"$ABUMI_EMBED_KEY",
		"ABUMI_ENCRYPTION_KEY":"$ABUMI_ENCRYPTION_KEY","ABUMI_LLM_KEY":"$ABUMI_LLM_KEY"}}`
)

func wiring() client.Wiring {
	handler := fmt.Sprintf(`{"name":"abumi","type":"command","command":%q,"timeout":30000}`, client.HookLine(name))
	entries := []client.Entry{
		client.Group(hookFile, "SessionStart", "", handler),
		client.Group(hookFile, "BeforeAgent", "", handler),
		client.Group(hookFile, "BeforeTool", reads+tools, handler),
		client.Group(hookFile, "AfterTool", tools, handler),
		client.Group(hookFile, "AfterAgent", "", handler),
		client.Group(hookFile, "SessionEnd", "", handler),
		{Part: client.MCP, File: hookFile, Path: []string{"mcpServers", client.Server}, Text: server},
	}
	for i := range entries {
		entries[i].Comments = true
	}
	return client.Wiring{
		Entries: append(entries, client.SkillIn(".agents")),
		Switches: []client.Switch{
			{File: hookFile, Path: []string{"hooksConfig", "enabled"}, Set: client.Is(false)},
			{File: hookFile, Path: []string{"hooksConfig", "disabled"}, Set: client.NamesAbumi},
			{File: hookFile, Path: []string{"mcp", "excluded"}, Set: client.NamesAbumi},
		},
		Programs:  []string{"gemini"},
		Signs:     []string{".gemini", "GEMINI.md"},
		Sample:    `{"hook_event_name":"BeforeTool","session_id":"doctor","tool_name":"write_file","tool_input":{"file_path":".abumi/rules.yaml","content":"#"}}`,
		TrustStep: "start gemini in the project's root and trust the folder",
		Trusted:   trusted,
		Caveat:    "it runs the project's hooks only when started in the project's root, and not with --skip-trust or --acp",
	}
}

// trusted follows the rule for the nearest folder, as Gemini CLI does.
func trusted(m client.Machine) bool {
	if m.Getenv("GEMINI_CLI_TRUST_WORKSPACE") == "true" {
		return true
	}
	nearest, trusted := "", false
	for folder, rule := range m.UserSettings("GEMINI_CLI_HOME", "", ".gemini/trustedFolders.json") {
		covered := folder
		if rule == "TRUST_PARENT" {
			covered = filepath.Dir(folder)
		}
		if len(folder) > len(nearest) && m.Within(covered) {
			nearest, trusted = folder, rule != "DO_NOT_TRUST"
		}
	}
	return trusted
}
