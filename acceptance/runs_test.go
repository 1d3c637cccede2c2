//go:build unix

package acceptance

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"abumi/internal/adapter/llm/llmtest"
	"abumi/internal/domain/project/projecttest"
	"abumi/internal/domain/teamwork/agent/agenttest"
	"abumi/internal/domain/teamwork/run"
)

const crewFile = `
-- .abumi/teams/crew.yaml --
agents:
  lead: {role: producer, purpose: Answers for the whole.}
  writer: {role: specialist, purpose: Writes.}
  checker: {role: inspector, purpose: Finds gaps.}
steps:
  - {id: first, agent: writer, task: Write., gate: [{check: Written, run: grep -q first first.md}]}
  - {id: second, agent: writer, task: Write more., gate: [{check: Both, run: cat first.md second.md}]}
`

// crew is real processes of abumi, against a model whose reply depends only on the request.
type crew struct {
	*projecttest.Fixture
	t   *testing.T
	env []string

	mu    sync.Mutex
	calls map[string]int
	busy  *exec.Cmd         // the latest process
	sees  func(call string) // before each reply
}

// Each step takes a call that writes, and one that ends the turn. Then come the two verdicts on the whole.
func crewCalls(times int) map[string]int {
	return map[string]int{"writer first 0": times, "writer first 1": times, "writer second 0": times, "writer second 1": times, "checker  0": times, "lead  0": times}
}

func newCrew(t *testing.T) *crew {
	t.Helper()
	t.Parallel()
	c := &crew{Fixture: projecttest.New(t, projecttest.Shop+crewFile), t: t, calls: map[string]int{}, sees: func(string) {}}
	model := llmtest.New(t, slices.Repeat([]llmtest.Step{c.reply}, 100)...)
	c.env = append(os.Environ(), "ABUMI_HOME="+c.Env["ABUMI_HOME"], "ABUMI_LLM_URL="+model.URL, "ABUMI_LLM_MODEL=scripted")
	return c
}

func (c *crew) reply(w http.ResponseWriter, r llmtest.Request) {
	turn := agenttest.Read(r)
	call := fmt.Sprintf("%s %s %d", turn.Agent, turn.Step, turn.Round)
	c.mu.Lock()
	c.calls[call]++
	c.sees(call)
	c.mu.Unlock()
	switch {
	case turn.Agent == "checker":
		llmtest.Say(`{"summary": "Fine.", "remarks": []}`)(w, r)
	case turn.Agent == "lead":
		llmtest.Say(`{"approve": true, "summary": "Fine."}`)(w, r)
	case turn.Round == 0:
		llmtest.Call("write_file", map[string]string{"path": turn.Step + ".md", "content": turn.Step + "\n"})(w, r)
	default:
		llmtest.Say("Done.")(w, r)
	}
}

// start begins a process in a group of its own, so that a kill takes its children too.
func (c *crew) start(env []string, argv ...string) (*exec.Cmd, *bytes.Buffer) {
	c.t.Helper()
	out := &bytes.Buffer{}
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = c.Root, slices.Concat(c.env, env), out, out
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := cmd.Start(); err != nil {
		c.t.Fatal(err)
	}
	c.busy = cmd
	return cmd, out
}

const killed = -1

func (c *crew) exit(env []string, argv ...string) (int, string) {
	c.t.Helper()
	cmd, out := c.start(env, argv...)
	_ = cmd.Wait() // the exit code says it
	return cmd.ProcessState.ExitCode(), out.String()
}

func (c *crew) must(code int, argv ...string) string {
	c.t.Helper()
	got, out := c.exit(nil, argv...)
	if got != code {
		c.t.Fatalf("%v exited with %d, want %d:\n%s", argv, got, code, out)
	}
	return out
}

func (c *crew) latest() run.Summary {
	c.t.Helper()
	var listing run.Listing
	if out := c.must(0, "abumi", "runs", "list", "--json"); json.Unmarshal([]byte(out), &listing) != nil || len(listing.Runs) != 1 {
		c.t.Fatalf("the runs are %s", out)
	}
	return listing.Runs[0]
}

func (c *crew) merged(calls map[string]int) {
	c.t.Helper()
	if got := c.Git("show", "main:first.md", "main:second.md"); got != "first\nsecond" {
		c.t.Errorf("main holds %q", got)
	}
	if got := c.Git("log", "--format=%s", "main"); got != "Do the step second of the team crew\nDo the step first of the team crew\nStart" {
		c.t.Errorf("the commits are\n%s", got)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if !maps.Equal(c.calls, calls) {
		c.t.Errorf("the model was called %v, want %v", c.calls, calls)
	}
}

// Every move, from the first step's beginning to the merge, uses git. So a git that kills
// its caller at each use that it has not yet seen stops the run at every boundary, and within every step.
func TestRunIsKilledAtEveryTurn(t *testing.T) {
	c := newCrew(t)
	git, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	shim := t.TempDir()
	// It kills after git has done its work, when the work is there and its record is not.
	script := `#!/bin/sh
'` + git + `' "$@"; code=$?
case " $* " in *" worktree "*|*" add "*|*" commit "*|*" pack-objects "*|*" clean "*|*" merge "*|*" merge-base "*|*" diff-tree "*|*" checkout "*)
	mark="` + shim + `/$(echo "$* $(cat "` + shim + `/progress")" | cksum | tr ' ' -)"
	if [ ! -e "$mark" ]; then : >"$mark"; kill -9 $PPID; fi
esac
exit $code
`
	if err := os.WriteFile(filepath.Join(shim, "git"), []byte(script), 0o755); err != nil {
		t.Fatal(err)
	}
	progress := func(call string) { _ = os.WriteFile(filepath.Join(shim, "progress"), []byte(call), 0o600) }
	progress("")
	c.sees = progress
	deadly := []string{"PATH=" + shim + string(filepath.ListSeparator) + os.Getenv("PATH")}

	code, out, kills := killed, "", 0
	for ; code == killed && !strings.Contains(out, "has started"); kills++ {
		code, out = c.exit(deadly, "abumi", "run", "crew", "Write")
	}
	if status := c.latest().Status; status != run.Interrupted {
		t.Fatalf("a killed run is shown as %s", status)
	}
	id := c.latest().ID
	resume := func(want int) {
		for code = killed; code == killed && kills < 200; kills++ {
			code, out = c.exit(deadly, "abumi", "run", "--resume", id)
		}
		if code != want {
			t.Fatalf("after %d kills it exited with %d:\n%s", kills, code, out)
		}
	}
	resume(3)
	c.must(0, "abumi", "runs", "answer", id, "approve", "--later")
	resume(0)
	c.merged(crewCalls(1))
	if t.Logf("%d kills", kills); kills < 15 {
		t.Error("too few kills to show anything")
	}
}

func TestOnlyTheCallInFlightIsRepeatedAndANewExecutableGoesOn(t *testing.T) {
	c := newCrew(t)
	c.sees = func(call string) {
		if c.calls[call] == 1 {
			_ = syscall.Kill(-c.busy.Process.Pid, syscall.SIGKILL)
		}
	}
	c.must(killed, "abumi", "run", "crew", "Write")
	id := c.latest().ID
	for range len(crewCalls(0)) - 1 {
		c.must(killed, "abumi", "run", "--resume", id)
	}
	if out := c.must(3, "abumi", "run", "--resume", id); !strings.Contains(out, "+second") || !strings.Contains(out, "first, Written: passed") {
		t.Errorf("it does not end with the diff and the gates:\n%s", out)
	}

	// Its hash differs, which is all that DBOS knows of an executable. It finds nothing but a backup.
	old, _ := exec.LookPath("abumi")
	data, err := os.ReadFile(old)
	if err != nil {
		t.Fatal(err)
	}
	newer := filepath.Join(t.TempDir(), "abumi")
	install := exec.Command("sh", "-c", `cat >"$0" && chmod +x "$0"`, newer)
	install.Stdin = bytes.NewReader(append(data, "newer"...))
	if out, err := install.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	backup := filepath.Join(t.TempDir(), "backup")
	c.must(0, newer, "backup", backup)
	files, _ := filepath.Glob(filepath.Join(c.Env["ABUMI_HOME"], "abumi.db*"))
	for _, lost := range append(files, filepath.Join(c.Env["ABUMI_HOME"], "runs")) {
		if err := os.RemoveAll(lost); err != nil {
			t.Fatal(err)
		}
	}
	c.must(0, newer, "restore", backup)
	c.must(0, newer, "runs", "answer", id, "approve")
	c.merged(crewCalls(2))
}

func TestSmallestTeamWithAModelThatOnlyTalks(t *testing.T) {
	c := newCrew(t)
	c.env = append(c.env, "ABUMI_LLM_URL="+llmtest.New(t, slices.Repeat([]llmtest.Step{llmtest.Say("Here are the notes.")}, 20)...).URL)
	c.Write(`
-- Makefile --
docs:
	@true
-- .abumi/teams/notes.yaml --
agents:
  lead: {role: producer, purpose: Answers for the whole.}
  writer: {role: specialist, purpose: Writes the release notes.}
  checker: {role: inspector, purpose: Finds contradictions and gaps.}
steps:
  - id: draft
    agent: writer
    task: Write the release notes.
    gate:
      - {check: The docs build, run: test -f Makefile}
`)
	c.Commit("Add a team")
	c.must(2, "abumi", "run", "ntoes", "Write")
	out := c.must(3, "abumi", "run", "notes", "Write")
	for _, want := range []string{"【lead】Production flow started", "【writer】\nSubject: Step draft\n---\nHere are the notes.", "cannot be read", "abumi runs answer q_"} {
		if !strings.Contains(out, want) {
			t.Errorf("it does not say %q:\n%s", want, out)
		}
	}
	id := c.latest().ID
	c.must(3, "abumi", "runs", "follow", id)
	c.must(2, "abumi", "runs", "answer", id, "yes")
	c.must(0, "abumi", "runs", "answer", id, "accept")
	if out := c.must(0, "abumi", "runs", "retro", id); !strings.Contains(out, "unreadable-verdict") {
		t.Errorf("the retrospective is\n%s", out)
	}
	c.must(1, "abumi", "runs", "steer", id, "too late")
}
