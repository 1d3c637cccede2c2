package agent_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"abumi/internal/adapter/llm/llmtest"
	"abumi/internal/core/team"
	"abumi/internal/domain/project/projecttest"
	"abumi/internal/domain/teamwork/agent"
)

type args = map[string]any

const (
	badCode  = "package handlers\n\nimport _ \"database/sql\"\n"
	goodCode = "package handlers\n\nimport _ \"example.com/shop/service\"\n"
	allTools = "tools: [read_file, list_files, search_files, write_file, edit_file, delete_file, run_command, take_note]"
)

// rig is one turn of the agent "builder", in a real repository.
type rig struct {
	*projecttest.Fixture
	t       *testing.T
	turn    agent.Turn
	model   *llmtest.Server
	desk    *desk
	journal *journal
}

// newRig takes more files, more keys for the builder, and more of the team file.
func newRig(t *testing.T, files, builder, more string) *rig {
	t.Helper()
	r := &rig{Fixture: projecttest.New(t, projecttest.Shop+files), t: t, desk: &desk{}, journal: &journal{}}
	crew, err := team.Parse(team.Source{Name: "crew", File: ".abumi/teams/crew.yaml", Content: `
agents:
  lead: {role: producer, purpose: Answers for the whole.}
  builder: {role: specialist, purpose: Writes the code., duties: [Test it.], ` + builder + `}
  checker: {role: inspector, purpose: Finds gaps.}
steps:
  - {id: build, agent: builder, task: Add orders to the handlers.}
` + more})
	check(t, err)
	r.turn = agent.Turn{
		Run: "run", Key: "build/1", Team: crew, Agent: crew.Agent("builder"), Step: &crew.Steps[0],
		Instruction: "Do this step.", Given: map[string]string{team.Goal: "Customers can list their orders."},
		Budget: agent.Budget{Tokens: 1_000_000, ToolCalls: 100}, Journal: r.journal.keep, Desk: r.desk,
	}
	return r
}

func (r *rig) script(steps ...llmtest.Step) agent.Turn {
	r.model = llmtest.New(r.t, steps...)
	r.Env["ABUMI_LLM_URL"], r.Env["ABUMI_LLM_MODEL"] = r.model.URL, "scripted"
	r.turn.Project, r.journal.next = r.Open(), 0
	return r.turn
}

// work plays the steps, and then has the model say that it is done.
func (r *rig) work(steps ...llmtest.Step) agent.Outcome {
	r.t.Helper()
	outcome, err := agent.Work(r.t.Context(), r.script(append(steps, llmtest.Say("Done."))...))
	check(r.t, err)
	return outcome
}

// heard checks the last message of the request that follows a step.
func (r *rig) heard(step int, wants ...string) {
	r.t.Helper()
	messages := r.model.Requests()[step+1].Messages
	contains(r.t, messages[len(messages)-1].Content, wants...)
}

func (r *rig) neverSent(texts ...string) {
	r.t.Helper()
	for i, request := range r.model.Requests() {
		for _, text := range texts {
			if strings.Contains(request.Body, text) {
				r.t.Errorf("request %d holds %q:\n%s", i, text, request.Prompt())
			}
		}
	}
}

func (r *rig) file(name string) string {
	data, _ := os.ReadFile(filepath.Join(r.Root, name))
	return string(data)
}

func (r *rig) status(want ...string) {
	r.t.Helper()
	if got := r.Git("status", "--porcelain", "--untracked-files=all"); got != strings.Join(want, "\n") {
		r.t.Errorf("git status is\n%s\nwant %q", got, want)
	}
}

func (r *rig) settings(content string) {
	check(r.t, os.WriteFile(filepath.Join(r.Env["ABUMI_HOME"], "settings.yaml"), []byte(content), 0o600))
}

func write(path, content string) llmtest.Step {
	return llmtest.Call("write_file", args{"path": path, "content": content})
}
func read(path string) llmtest.Step { return llmtest.Call("read_file", args{"path": path}) }
func run(command string) llmtest.Step {
	return llmtest.Call("run_command", args{"command": command})
}

var errKilled = errors.New("killed")

// journal replays its entries in order. It can die just before it would keep one.
type journal struct {
	entries [][]byte
	next    int
	diesAt  int // counted from 1
}

func (j *journal) keep(ctx context.Context, _ string, do func(context.Context) ([]byte, error)) ([]byte, error) {
	if j.next++; j.next <= len(j.entries) {
		return j.entries[j.next-1], nil
	}
	data, err := do(ctx)
	if j.next == j.diesAt {
		return nil, errKilled
	}
	if err == nil {
		j.entries = append(j.entries, data)
	}
	return data, err
}

type desk struct {
	mu                      sync.Mutex
	updates, notes, reports []string
}

func (d *desk) add(to *[]string, text string) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	*to = append(*to, text)
	return nil
}

func (d *desk) Live(context.Context) (updates, notes []string, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Clone(d.updates), slices.Clone(d.notes), nil
}
func (d *desk) Note(_ context.Context, _, text string) error   { return d.add(&d.notes, text) }
func (d *desk) Report(_ context.Context, _, text string) error { return d.add(&d.reports, text) }

func contains(t *testing.T, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in:\n%s", want, got)
		}
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
