package copilot

import (
	"fmt"
	"slices"

	"abumi/internal/adapter/client"
)

const (
	reads = "view|grep|rg|" // policy sees them beforehand
	tools = "create|edit|str_replace_editor|apply_patch|bash|powershell|abumi-.*"
)

func wiring() client.Wiring {
	var switches []client.Switch
	for _, file := range []string{hookFile, ".github/copilot/settings.json", ".github/copilot/settings.local.json", ".copilot/settings.json"} {
		switches = append(switches, client.Switch{File: file, Path: []string{"disableAllHooks"}, Set: client.Is(true)})
	}
	return client.Wiring{
		Entries: []client.Entry{
			hook("sessionStart", ""),
			hook("userPromptSubmitted", ""),
			hook("preToolUse", reads+tools),
			hook("postToolUse", tools),
			hook("postToolUseFailure", tools),
			hook("agentStop", ""),
			hook("sessionEnd", ""),
			client.SharedMCP(),
			client.SkillIn(".agents"),
		},
		Switches:  switches,
		Programs:  []string{"copilot"},
		Signs:     []string{".copilot", ".github/copilot", ".github/copilot-instructions.md", ".github/hooks"},
		Sample:    `{"sessionId":"doctor","toolName":"create","toolArgs":{"path":".abumi/rules.yaml","file_text":"#"}}`,
		TrustStep: "start copilot in the project and trust the folder; until then it skips the hooks in silence",
		Trusted:   trusted,
	}
}

func hook(event, matcher string) client.Entry {
	return client.Handler(hookFile, event, matcher, fmt.Sprintf(`"type":"command","bash":%q,"powershell":%[1]q,"timeoutSec":30`, client.HookLine(name)))
}

func trusted(m client.Machine) bool {
	folders := m.UserSettings("COPILOT_HOME", ".copilot", "config.json").List("trustedFolders")
	return m.Getenv("COPILOT_ALLOW_ALL") == "true" || slices.ContainsFunc(folders, func(v any) bool {
		folder, _ := v.(string)
		return m.Within(folder)
	})
}
