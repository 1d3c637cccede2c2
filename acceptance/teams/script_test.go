//go:build clients

package teams

import (
	"slices"
	"strings"

	"abumi/acceptance/scripted"
)

// byRequest answers each request by what it holds. A client may abandon a request, for a
// cancel or for steering, and make it again, so no answer may depend on how many came before.
func byRequest(answer scripted.Step) []scripted.Step {
	return slices.Repeat([]scripted.Step{func(request string) scripted.Turn {
		// Codex has the conversation named on the side, in requests that hold the prompt and offer tools.
		if strings.Contains(request, "generate a very short title") {
			return scripted.Turn{}
		}
		return answer(request)
	}}, 100)
}

// byInstruction answers each turn by how its instruction starts.
func byInstruction(answers map[string]string) []scripted.Step {
	return byRequest(func(request string) scripted.Turn {
		for start, answer := range answers {
			if strings.Contains(request, `# What to do now\n\n`+start) {
				return scripted.Turn{Text: answer}
			}
		}
		return scripted.Turn{}
	})
}

func codex() scripted.Agent {
	a := scripted.Codex("gpt-5.5")
	a.Home[".codex/config.toml"] = "model = \"gpt-5.5\"\n" + a.Home[".codex/config.toml"]
	return a
}

func gemini() scripted.Agent {
	a := scripted.Gemini()
	a.Env = append(a.Env, "GEMINI_MODEL=gemini-2.5-pro")
	return a
}

// unsandboxed runs a command that writes. Codex must ask to leave its read-only sandbox for that.
func unsandboxed(a scripted.Agent, command string) scripted.Turn {
	turn := a.Shell(command)
	if a.Program == "codex" {
		turn.Args["sandbox_permissions"], turn.Args["justification"] = "require_escalated", "It writes."
	}
	return turn
}
