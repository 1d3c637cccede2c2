package cursor

import (
	"fmt"

	"abumi/internal/adapter/client"
)

// tools names abumi's session tools one by one, since Cursor leaves the server out of a tool's name.
const tools = "Write|Edit|StrReplace|Delete|Shell|MCP:start_work_session|MCP:heartbeat_work_session|MCP:finish_work_session"

// reads are the tools that policy sees beforehand.
const reads = "Read|Grep|"

func wiring() client.Wiring {
	return client.Wiring{
		Entries: []client.Entry{
			hook("sessionStart", ""),
			hook("beforeSubmitPrompt", ""),
			hook("preToolUse", reads+tools),
			hook("postToolUse", tools),
			hook("postToolUseFailure", tools),
			hook("stop", ""),
			hook("sessionEnd", ""),
			{
				Part: client.MCP, File: ".cursor/mcp.json", Path: []string{"mcpServers", client.Server},
				Text: `{"type":"stdio","command":"abumi","args":["mcp"]}`,
			},
			client.SkillIn(".agents"),
		},
		Programs:  []string{"cursor", "cursor-agent"},
		Signs:     []string{".cursor", ".cursorrules"},
		Sample:    `{"hook_event_name":"preToolUse","conversation_id":"doctor","tool_name":"Write","tool_input":{"file_path":".abumi/rules.yaml","content":"#"}}`,
		TrustStep: "open the project in Cursor, trust the workspace and enable the abumi MCP server in its settings",
	}
}

func hook(event, matcher string) client.Entry {
	return client.Handler(hookFile, event, matcher, fmt.Sprintf(`"command":%q,"timeout":30`, client.HookLine(name)))
}
