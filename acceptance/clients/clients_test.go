//go:build clients

// Package clients drives the real coding agents, wired by `abumi setup` alone,
// against a scripted model on loopback. Install them with `npm ci` in this
// folder, and run the tests with -tags clients.
package clients

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const (
	prompt = "Add an endpoint for orders to the handlers of the ApiGateway"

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
	in := install(t)
	plugin, err := filepath.Abs("../../plugin")
	check(t, err)
	withPlugin := claude("--plugin-dir", plugin)
	withPlugin.mcp = mcpTools("mcp__plugin_abumi_abumi__")

	for _, c := range []struct {
		name  string
		agent agent
		wired []string
	}{
		{"claude", claude(), []string{"claude"}},
		{"claude with the plugin", withPlugin, nil},
		{"codex", codex("gpt-5.5"), []string{"codex"}},
		{"codex in code mode", codexInCodeMode(), []string{"codex"}},
		{"gemini", geminiCLI(), []string{"gemini"}},
		{"copilot with two hook files", copilot(), []string{"copilot", "claude"}},
		{"copilot with claude's hook file", copilot(), []string{"claude"}},
		{"opencode", opencode(), []string{"opencode"}},
	} {
		t.Run(c.name, func(t *testing.T) { governedLoop(newMachine(t, in), c.agent, c.wired) })
	}

	// These two refuse every tool when a hook's command fails.
	for _, a := range []agent{geminiCLI(), copilot()} {
		t.Run(a.program+" without abumi", func(t *testing.T) {
			m := newMachine(t, in)
			m.command("setup", a.program, "claude")
			m.vars["PATH"] = strings.TrimPrefix(m.vars["PATH"], in.abumi+":")
			if m.play(a, always(a.write(m.path(badFile), badCode))); !m.has(badFile) {
				t.Error("a teammate who lacks abumi cannot write")
			}
		})
	}
}

func governedLoop(m *machine, a agent, wired []string) {
	t := m.t
	if wired != nil {
		m.command(append([]string{"setup"}, wired...)...)
	}
	const start, badWrite, goodWrite, script, stop = 0, 1, 2, 3, 4
	steps := []step{
		start:     always(a.mcp("start_work_session", object{"task": prompt, "agentName": a.program, "elements": []string{"handlers"}, "exclusive": true})),
		badWrite:  always(a.write(m.path(badFile), badCode)),
		goodWrite: always(a.write(m.path(goodFile), goodCode)),
		script:    always(a.shell("./generate.sh")),
	}
	if !a.endsWhenIdle {
		steps = append(steps, always(turn{}))
	}
	model := m.play(a, append(steps, always(a.shell("rm "+scriptedFile)), func(request string) turn {
		session := regexp.MustCompile(`\bs_[a-z2-7]{12}\b`).FindString(request)
		return a.mcp("finish_work_session", object{"sessionId": session, "summary": "Orders have an endpoint now."})
	})...)
	if len(model.requests) == 0 {
		t.Fatal("the client never asked the model")
	}

	first := model.requests[0]
	for claim, holds := range map[string]bool{
		"the prompt brings a briefing":              strings.Contains(first, rule),
		"the skill is offered":                      strings.Contains(first, "Work within this repository") || strings.Contains(first, "abumi/SKILL.md"),
		"starting a session answers":                model.heard(start, "shop.gateway.handlers"),
		"the bad write is stopped":                  !m.has(badFile),
		"the reason reaches the model":              model.heard(badWrite, rule) && model.heard(badWrite, fix),
		"the good write lands in the agent's lease": m.has(goodFile),
		"the script's write is reported":            model.heard(script, scriptedFile) && model.heard(script, rule),
		"the agent is sent back":                    a.endsWhenIdle || model.heard(stop, scriptedFile),
		"the summary is kept":                       strings.Contains(m.command("recall", "orders endpoint"), "Orders have an endpoint now."),
	} {
		if !holds {
			t.Errorf("it is not so that %s", claim)
		}
	}
	if t.Failed() {
		for i, request := range model.requests {
			check(t, os.WriteFile(filepath.Join(t.ArtifactDir(), fmt.Sprintf("request-%d.json", i)), []byte(request), 0o644))
		}
	}

	m.command("setup", "--undo")
	if status, want := m.Git("status", "--porcelain"), "?? "+goodFile; status != want {
		t.Errorf("after undoing, git status is\n%s\nwant\n%s", status, want)
	}
}

func always(t turn) step { return func(string) turn { return t } }
