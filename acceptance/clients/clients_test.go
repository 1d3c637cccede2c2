//go:build clients

// Package clients drives the real coding agents, wired by `abumi setup` alone,
// against a scripted model on loopback. Install them with `npm ci` in this
// folder, and run the tests with -tags clients.
package clients

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"abumi/acceptance/scripted"
	"abumi/internal/domain/project/projecttest"
)

const (
	badFile, goodFile, scriptedFile = "api/handlers/bad.go", "api/handlers/good.go", "api/handlers/generated.go"

	badCode  = "package handlers\n\nimport _ \"database/sql\"\n"
	goodCode = "package handlers\n\nimport _ \"example.com/shop/service\"\n"
	rule     = "no-db-from-handlers"
	fix      = "Call the service layer"

	// The script fails after it has written, which some clients report as another event.
	extraFiles = `
-- generate.sh --
#!/bin/sh
printf 'package handlers\n\nimport _ "database/sql"\n' > ` + scriptedFile + `
exit 1
-- .claude/settings.json --
{
	"includeCoAuthoredBy": false
}
-- .gemini/settings.json --
{"ui": {"hideTips": true}}
-- .codex/config.toml --
# The team's settings.
hide_agent_reasoning = true
`
)

func TestClients(t *testing.T) {
	in := scripted.Install(t)
	plugin, err := filepath.Abs("../../plugin")
	scripted.Check(t, err)
	withPlugin := scripted.Claude("--plugin-dir", plugin)
	withPlugin.MCP = func(server, tool string, args scripted.Object) scripted.Turn {
		return scripted.Claude().MCP("plugin_abumi_"+server, tool, args)
	}

	for _, c := range []struct {
		name  string
		agent scripted.Agent
		wired []string
	}{
		{"claude", scripted.Claude(), []string{"claude"}},
		{"claude with the plugin", withPlugin, nil},
		{"codex", scripted.Codex("gpt-5.5"), []string{"codex"}},
		{"codex in code mode", scripted.CodexInCodeMode(), []string{"codex"}},
		{"gemini", scripted.Gemini(), []string{"gemini"}},
		{"copilot with two hook files", scripted.Copilot(), []string{"copilot", "claude"}},
		{"copilot with claude's hook file", scripted.Copilot(), []string{"claude"}},
		{"opencode", scripted.Opencode(), []string{"opencode"}},
	} {
		t.Run(c.name, func(t *testing.T) { governedLoop(newMachine(t, in), c.agent, c.wired) })
	}

	// These two refuse every tool when a hook's command fails.
	for _, a := range []scripted.Agent{scripted.Gemini(), scripted.Copilot()} {
		t.Run(a.Program+" without abumi", func(t *testing.T) {
			m := newMachine(t, in)
			m.Command("setup", a.Program, "claude")
			m.Vars["PATH"] = strings.TrimPrefix(m.Vars["PATH"], in.Abumi+":")
			if play(m, a, scripted.Always(a.Write(m.Path(badFile), badCode))); !m.Has(badFile) {
				t.Error("a teammate who lacks abumi cannot write")
			}
		})
	}
}

func governedLoop(m *scripted.Machine, a scripted.Agent, wired []string) {
	t := m.T
	if wired != nil {
		m.Command(append([]string{"setup"}, wired...)...)
	}
	const start, badWrite, goodWrite, script, stop = 0, 1, 2, 3, 4
	steps := []scripted.Step{
		start:     scripted.Always(a.MCP("abumi", "start_work_session", scripted.Object{"task": scripted.Prompt, "agentName": a.Program, "elements": []string{"handlers"}, "exclusive": true})),
		badWrite:  scripted.Always(a.Write(m.Path(badFile), badCode)),
		goodWrite: scripted.Always(a.Write(m.Path(goodFile), goodCode)),
		script:    scripted.Always(a.Shell("./generate.sh")),
	}
	if !a.EndsWhenIdle {
		steps = append(steps, scripted.Always(scripted.Turn{}))
	}
	model := play(m, a, append(steps, scripted.Always(a.Shell("rm "+scriptedFile)), func(request string) scripted.Turn {
		session := regexp.MustCompile(`\bs_[a-z2-7]{12}\b`).FindString(request)
		return a.MCP("abumi", "finish_work_session", scripted.Object{"sessionId": session, "summary": "Orders have an endpoint now."})
	})...)
	if len(model.Requests()) == 0 {
		t.Fatal("the client never asked the model")
	}

	first := model.Requests()[0]
	m.Expect(map[string]bool{
		"the prompt brings a briefing":              strings.Contains(first, rule),
		"the skill is offered":                      strings.Contains(first, "Work within this repository") || strings.Contains(first, "abumi/SKILL.md"),
		"starting a session answers":                model.Heard(start, "shop.gateway.handlers"),
		"the bad write is stopped":                  !m.Has(badFile),
		"the reason reaches the model":              model.Heard(badWrite, rule) && model.Heard(badWrite, fix),
		"the good write lands in the agent's lease": m.Has(goodFile),
		"the script's write is reported":            model.Heard(script, scriptedFile) && model.Heard(script, rule),
		"the agent is sent back":                    a.EndsWhenIdle || model.Heard(stop, scriptedFile),
		"the summary is kept":                       strings.Contains(m.Command("recall", "orders endpoint"), "Orders have an endpoint now."),
	})

	m.Command("setup", "--undo")
	if status, want := m.Git("status", "--porcelain"), "?? "+goodFile; status != want {
		t.Errorf("after undoing, git status is\n%s\nwant\n%s", status, want)
	}
}

func newMachine(t *testing.T, in scripted.Installation) *scripted.Machine {
	m := scripted.NewMachine(t, in, projecttest.Shop+extraFiles)
	scripted.Check(t, os.Chmod(m.Path("generate.sh"), 0o755))
	m.Commit("Make the script executable")
	return m
}

// play runs the client until the model has ended its script.
func play(m *scripted.Machine, a scripted.Agent, script ...scripted.Step) *scripted.Model {
	m.T.Helper()
	model, env := m.Serve(a, script...)
	m.T.Log(m.Run(scripted.Installed(m.T, "clients", a.Program), a.Args, env...))
	return model
}
