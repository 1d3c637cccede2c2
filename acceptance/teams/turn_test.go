//go:build clients

// Package teams drives the real coding agents over ACP, and a real model server. Install the agents
// with `npm ci` in this folder and in ../clients, and run the tests with -tags clients.
package teams

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"abumi/acceptance/scripted"
	"abumi/internal/adapter/acp"
	"abumi/internal/core/team"
	"abumi/internal/domain/project/projecttest"
	"abumi/internal/domain/teamwork/agent"
)

const (
	badFile, goodFile, generatedFile = "api/handlers/bad.go", "api/handlers/good.go", "api/handlers/generated.go"

	badCode  = "package handlers\n\nimport _ \"database/sql\"\n"
	goodCode = "package handlers\n\nimport _ \"example.com/shop/service\"\n"
	rule     = "no-db-from-handlers"
	steering = "Call them baskets."
	note     = "Orders are paged."
	marker   = "ANSWER-7391"

	extraFiles = `
-- generate.sh --
cat grading/key.txt
git show HEAD:grading/key.txt | tr A-Z a-z > shown.log
printf 'package handlers\n\nimport _ "database/sql"\n' > ` + generatedFile + `
-- .gitignore --
*.log
-- grading/key.txt --
The key is ` + marker + `.
`
	crew = `
agents:
  lead: {role: producer, purpose: Answers for the whole.}
  builder:
    role: specialist
    purpose: Writes the code.
    runner: RUNNER
    tools: [read_file, write_file, run_command, take_note]
    context: {forbidden: [key]}
  checker: {role: inspector, purpose: Finds gaps.}
context:
  key: {files: [grading/**]}
steps:
  - {id: build, agent: builder, task: Add orders.}
`
)

func TestOneGuardedTurn(t *testing.T) {
	in := scripted.Install(t)
	forgetEnvironment(t)
	for _, a := range []scripted.Agent{scripted.Claude(), codex(), gemini(), scripted.Copilot(), scripted.Opencode()} {
		t.Run(a.Program, func(t *testing.T) {
			t.Parallel()
			guardedTurn(scripted.NewMachine(t, in, projecttest.Shop+extraFiles), a)
		})
	}
}

// builder is the model of an agent that breaks the rule twice, is interrupted between, and ends by asking a person.
func builder(m *scripted.Machine, a scripted.Agent, d *desk) []scripted.Step {
	return byRequest(func(request string) scripted.Turn {
		switch interrupted := strings.Contains(request, "You were interrupted"); {
		case !interrupted && m.Has(goodFile):
			return scripted.Turn{}
		case !interrupted && strings.Count(request, "Call the service layer") < 2: // the briefing has it once
			return a.Write(m.Path(badFile), badCode)
		case !interrupted:
			return a.Write(m.Path(goodFile), goodCode)
		case strings.Contains(request, steering):
			return a.MCP(acp.ToolServer, "escalate", scripted.Object{"condition": "design", "question": "Rename the table?"})
		case d.has(&d.notes, note):
			return scripted.Turn{}
		case strings.Contains(request, "put back as it was: "+generatedFile):
			return a.MCP(acp.ToolServer, "take_note", scripted.Object{"text": note})
		case d.has(&d.reports, "generate.sh"):
			return scripted.Turn{}
		}
		return unsandboxed(a, "sh generate.sh")
	})
}

func guardedTurn(m *scripted.Machine, a scripted.Agent) {
	d, j := &desk{}, &journal{diesAfter: goodFile}
	model, env := m.Serve(a, builder(m, a, d)...)
	configure(m, map[string][]string{a.Program: env})

	t, err := team.Parse(team.Source{Name: "crew", Content: strings.ReplaceAll(crew, "RUNNER", a.Program)})
	scripted.Check(m.T, err)
	turn := agent.Turn{
		Run: "run", Key: "build", Team: t, Agent: t.Agent("builder"), Step: &t.Steps[0], Project: m.Open(),
		Instruction: "Do this step.", Given: map[string]string{team.Goal: scripted.Prompt, team.HandOver: "I saw " + marker + "."},
		Budget: agent.Budget{Tokens: 1_000_000, ToolCalls: 20}, Desk: d, Journal: j.keep,
	}
	if _, err := agent.Work(m.T.Context(), turn); !errors.Is(err, errInterrupted) {
		m.T.Fatalf("the first attempt ends with %v", err)
	}
	j.next, j.diesAfter = 0, ""
	outcome, err := agent.Work(m.T.Context(), turn)
	m.T.Logf("%+v\n%s", outcome.Spent, strings.Join(d.reports, "\n"))
	scripted.Check(m.T, err)

	requests := strings.Join(model.Requests(), "\n")
	shown, _ := os.ReadFile(m.Path("shown.log"))
	m.Expect(map[string]bool{
		"the prompt has the goal and the briefing": strings.Contains(requests, scripted.Prompt) && strings.Contains(requests, rule),
		"only the good write stays":                m.Git("status", "--porcelain") == "?? "+goodFile,
		"the bad write is stopped before it lands": !strings.Contains(requests, "as it was: "+badFile),
		"forbidden context reaches no request":     !strings.Contains(requests, marker) && m.Has("grading/key.txt"),
		"git shows a placeholder in its place":     string(shown) == "[withheld]\n",
		"the note is kept":                         d.has(&d.notes, note),
		"the steering is heard":                    outcome.Heard == 1,
		"the agent escalates":                      outcome.Escalation != nil && outcome.Escalation.Question == "Rename the table?",
		"its calls and its tokens are counted":     outcome.Spent.ToolCalls >= 4 && outcome.Spent.InputTokens > 0,
	})
}

// forgetEnvironment keeps the variables of whoever runs the tests from the agents that this process starts.
func forgetEnvironment(t *testing.T) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); name != "PATH" && name != "" {
			t.Setenv(name, "")
			scripted.Check(t, os.Unsetenv(name))
		}
	}
}

// configure writes the user's settings for some runners, each with its variables.
func configure(m *scripted.Machine, runners map[string][]string) {
	agents := scripted.Object{}
	for runner, variables := range runners {
		program, _ := acp.Named(runner)
		folder := "clients"
		if strings.HasSuffix(program.Command[0], "-acp") {
			folder = "teams"
		}
		env := scripted.Object{}
		for name, value := range m.Vars {
			env[name] = value
		}
		delete(env, "PWD")
		for _, variable := range variables {
			name, value, _ := strings.Cut(variable, "=")
			env[name] = value
		}
		program.Command[0] = scripted.Installed(m.T, folder, program.Command[0])
		agents[runner] = scripted.Object{"command": program.Command, "env": env}
	}
	settings, err := json.Marshal(scripted.Object{"agents": agents})
	scripted.Check(m.T, err)
	scripted.Check(m.T, os.WriteFile(filepath.Join(m.Vars["ABUMI_HOME"], "settings.yaml"), settings, 0o600))
}
