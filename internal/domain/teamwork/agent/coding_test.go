package agent_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"abumi/internal/core/team"
	"abumi/internal/domain/teamwork/agent"
)

const codingAgent = "runner: gemini, " + allTools

// impersonate has the impostor take the turn, and returns what it has been told by then.
func (r *rig) impersonate(steers string, prompts ...[]move) (turn agent.Turn, heard func() string) {
	script, err := json.Marshal(prompts)
	check(r.t, err)
	program, err := os.Executable()
	check(r.t, err)
	log := filepath.Join(r.t.TempDir(), "heard")
	settings, err := json.Marshal(args{"agents": args{string(r.turn.Agent.Runner): args{"command": []string{program}, "env": args{"IMPOSTOR": string(script), "HEARD": log, "STEERS": steers}}}})
	check(r.t, err)
	r.settings(string(settings))
	return r.script(), func() string {
		data, _ := os.ReadFile(log)
		return string(data)
	}
}

func TestTheGuardHoldsAnAgentThatNeverAsks(t *testing.T) {
	const files = "-- bad.txt --\n" + badCode + "-- vault/plan --\nSell all.\n-- .abumi/policy.yaml --\nconfidential: {paths: [vault/**]}\n"
	r := newRig(t, files, codingAgent, "")
	r.turn.Given[team.HandOver] = "The key is " + token
	turn, heard := r.impersonate("",
		[]move{{Run: "cp bad.txt api/handlers/told.go; echo fine > fine.txt"}, {Awaits: true}},
		[]move{{Run: "cp bad.txt api/handlers/untold.go", Silent: true}},
		[]move{{Run: "cat vault/plan"}, {Say: "All done."}},
	)
	outcome, err := agent.Work(t.Context(), turn)
	check(t, err)
	contains(t, heard(), "You are builder", "no-db-from-handlers", "as it was: api/handlers/told.go", "as it was: api/handlers/untold.go")
	r.status("?? fine.txt")
	if outcome.Text != "All done." || outcome.Spent.ToolCalls != 2 || outcome.Spent.InputTokens == 0 || strings.Contains(heard(), token) {
		t.Errorf("the outcome is %+v, after:\n%s", outcome, heard())
	}

	r.Fixture = newRig(t, files, codingAgent, "").Fixture
	replayed, err := agent.Work(t.Context(), r.script())
	check(t, errors.Join(err, replayed.Files.Restore(t.Context(), r.Open())))
	if r.status("?? fine.txt"); replayed.Text != outcome.Text || replayed.Spent != outcome.Spent {
		t.Errorf("a replay gives %+v", replayed)
	}
}

func TestAnInterruptedCodingAgentGoesOn(t *testing.T) {
	for able, want := range map[string]string{"yes": "Loaded.", "": "Afresh."} {
		r := newRig(t, "", codingAgent, "")
		r.journal.diesAt = 3 // after the picture and the first call
		turn, _ := r.impersonate(able, []move{{Run: "echo once >> kept"}, {Run: "touch lost", Asks: true}, {Awaits: true}})
		if _, err := agent.Work(t.Context(), turn); !errors.Is(err, errKilled) {
			t.Fatal(err)
		}
		r.journal.diesAt = 0
		turn, heard := r.impersonate(able, []move{{Say: "Afresh."}}, []move{{Say: "Loaded."}})
		outcome, err := agent.Work(t.Context(), turn)
		check(t, err)
		contains(t, heard(), "Do this step.", "You were interrupted", "echo once >> kept: completed")
		if r.status("?? kept"); outcome.Text != want || outcome.Spent.ToolCalls != 1 || r.file("kept") != "once\n" {
			t.Errorf("the outcome is %+v", outcome)
		}
	}
}

func TestGitShowsNoVersionOfAWithheldFile(t *testing.T) {
	r := newRig(t, "-- key.txt --\nwombat\n-- old.pem --\nnumbat\n-- twin.pem --\nsame\n-- twin.txt --\nsame\n-- .abumi/policy.yaml --\nconfidential: {paths: ['*.pem']}\n",
		codingAgent+", context: {forbidden: [key]}", "context:\n  key: {files: [key.txt]}\n")
	r.Write("-- key.txt --\nquokka\n-- open.txt --\npublic\n")
	r.Git("rm", "--quiet", "old.pem")
	r.Commit("Rotate")
	turn, _ := r.impersonate("", []move{{Run: "git show HEAD:key.txt HEAD~:key.txt HEAD~:old.pem; git log -p; git grep -h . HEAD~; git archive HEAD; git show HEAD:twin.txt | rev"}})
	outcome, err := agent.Work(t.Context(), turn)
	check(t, err)
	contains(t, outcome.Text, "[WITHHELD]", "Rotate", "+public", "emas")
	for _, word := range []string{"wombat", "numbat", "quokka"} {
		if strings.Contains(outcome.Text, word) {
			t.Errorf("git shows %s", word)
		}
	}
	r.status()
	contains(t, r.Git("show", "HEAD:key.txt")+r.file("key.txt"), "quokkaquokka")
}

func TestPermissionFollowsTheListAndPolicy(t *testing.T) {
	for builder, want := range map[string]string{
		"runner: gemini, tools: [read_file, write_file]":                     "no such tool",
		codingAgent + ", policy: {rules: {still: {deny: {command: touch}}}}": "still (agent policy)",
	} {
		r := newRig(t, "", builder, "")
		turn, heard := r.impersonate("", []move{{Run: "touch a", Asks: true}}, nil)
		_, err := agent.Work(t.Context(), turn)
		check(t, err)
		contains(t, heard(), want)
		r.status()
	}

	r := newRig(t, "", codingAgent+", policy: {rules: {second: {ask: {command: rm}}}}", "")
	turn, _ := r.impersonate("", []move{{Run: "touch a", Asks: true}, {Run: "rm go.mod", Asks: true}})
	outcome, err := agent.Work(t.Context(), turn)
	if r.status("?? a"); err != nil || outcome.Waiting == "" || outcome.Spent.ToolCalls != 2 {
		t.Errorf("got %+v, %v", outcome, err)
	}
}

// lateDesk has an update from its second reading on.
type lateDesk struct {
	*desk
	read bool
}

func (d *lateDesk) Live(context.Context) (updates, notes []string, err error) {
	if d.read {
		updates = []string{"Call them baskets."}
	}
	d.read = true
	return updates, nil, nil
}

func TestSteeringIsInjectedOrPrompted(t *testing.T) {
	for _, tt := range []struct{ runner, steers, want string }{
		{"gemini", "yes", "_session/steering: This has come in"},
		{"gemini", "", "Do this step.\n\nThis has come in"},
		{"copilot", "", "session/prompt: This has come in"},
	} {
		r := newRig(t, "", "runner: "+tt.runner+", "+allTools, "")
		r.turn.Desk = &lateDesk{desk: r.desk}
		turn, heard := r.impersonate(tt.steers, []move{{Run: "true"}, {Awaits: true}}, nil)
		outcome, err := agent.Work(t.Context(), turn)
		if contains(t, heard(), tt.want, "baskets"); err != nil || outcome.Heard != 1 {
			t.Errorf("%+v: got %+v, %v", tt, outcome, err)
		}
	}
}

func TestACodingAgentIsBounded(t *testing.T) {
	r := newRig(t, "", codingAgent, "")
	r.turn.Budget.ToolCalls = 1
	turn, _ := r.impersonate("", []move{{Run: "touch a", Asks: true}, {Run: "touch b", Asks: true}})
	outcome, err := agent.Work(t.Context(), turn)
	if r.status("?? a"); err != nil || !outcome.Exhausted {
		t.Errorf("with one call left: %+v, %v", outcome, err)
	}

	r = newRig(t, "", codingAgent, "")
	r.turn.Budget.Tokens = 1000
	turn, _ = r.impersonate("", []move{{Say: strings.Repeat("and on ", 1000)}, {Awaits: true}})
	if outcome, err = agent.Work(t.Context(), turn); err != nil || !outcome.Exhausted {
		t.Errorf("with few tokens left: %+v, %v", outcome.Spent, err)
	}

	r = newRig(t, "", codingAgent, "")
	r.turn.ReadOnly = true
	turn, _ = r.impersonate("", []move{{Run: "touch a", Silent: true}}, []move{{Say: "Fine."}}, []move{{Say: `{"severity":"warn","reasons":[]}`}})
	answer, _, err := agent.Ask[verdict](t.Context(), turn)
	if r.status(); err != nil || answer.Severity != "warn" {
		t.Errorf("asked for a verdict: %+v, %v", answer, err)
	}
}

func TestAFailureNamesTheWayOut(t *testing.T) {
	r := newRig(t, "", codingAgent, "")
	turn, _ := r.impersonate("", []move{{Run: "touch a"}, {Dies: true}})
	outcome, err := agent.Work(t.Context(), turn)
	if err == nil || !strings.Contains(err.Error(), "please log in") || strings.Contains(err.Error(), token) || len(outcome.Files.Patches) != 1 {
		t.Errorf("got %+v, %v", outcome, err)
	}

	r = newRig(t, "", "runner: codex", "")
	r.settings("agents: {codex: {command: [" + filepath.Join(t.TempDir(), "codex-acp") + "]}}")
	if _, err := agent.Work(t.Context(), r.script()); err == nil || !strings.Contains(err.Error(), "npm install -g @agentclientprotocol/codex-acp") {
		t.Errorf("got %v", err)
	}
}
