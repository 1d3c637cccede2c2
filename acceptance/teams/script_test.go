//go:build clients

package teams

import (
	"slices"
	"strings"
	"sync"

	"abumi/acceptance/scripted"
)

// cue is something that the model does once it has been told a text.
type cue struct {
	after     string
	times     int // that the request must hold the text, if more than once
	then      scripted.Turn
	on        func(request string) scripted.Turn // in place of then
	meanwhile func()
}

// inOrder plays cues one after another. Until the next is due the model ends its turn, as a request
// that races with a cancel must not use one up.
func inOrder(cues []cue) []scripted.Step {
	var mu sync.Mutex
	return slices.Repeat([]scripted.Step{func(request string) scripted.Turn {
		mu.Lock()
		defer mu.Unlock()
		if len(cues) == 0 || strings.Count(request, cues[0].after) < max(cues[0].times, 1) {
			return scripted.Turn{}
		}
		next := cues[0]
		if cues = cues[1:]; next.meanwhile != nil {
			next.meanwhile()
		}
		if next.on != nil {
			return next.on(request)
		}
		return next.then
	}}, 100)
}

// byInstruction answers each turn by how its instruction starts.
func byInstruction(answers map[string]string) []scripted.Step {
	return slices.Repeat([]scripted.Step{func(request string) scripted.Turn {
		for start, answer := range answers {
			if strings.Contains(request, `# What to do now\n\n`+start) {
				return scripted.Turn{Text: answer}
			}
		}
		return scripted.Turn{}
	}}, 100)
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
