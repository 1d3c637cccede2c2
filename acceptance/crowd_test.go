package acceptance

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"abumi/internal/domain/harness/alert"
	"abumi/internal/domain/project/projecttest"
)

const (
	clean   = "package handlers\n"
	queries = clean + "\nimport _ \"database/sql\"\n"
	stores  = clean + "\nimport _ \"example.com/shop/store\"\n"
)

// worker plays Claude Code in a worktree of its own, through real processes.
type worker struct {
	*projecttest.Fixture
	t         *testing.T
	name, dir string
}

func (w worker) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env = w.dir, append(os.Environ(), "ABUMI_HOME="+w.Env["ABUMI_HOME"], "ABUMI_GUARD_BLOCK=")
	return cmd
}

func (w worker) output(cmd *exec.Cmd) string {
	out, err := cmd.CombinedOutput()
	if err != nil {
		w.t.Errorf("%s: %s: %v\n%s", w.name, cmd, err, out)
	}
	return string(out)
}

func (w worker) save(file, content string) {
	if err := os.WriteFile(filepath.Join(w.dir, file), []byte(content), 0o644); err != nil {
		w.t.Error(err)
	}
}

// hook fails on a notice, which tells of an error, and on any word of what the agent did not write.
func (w worker) hook(event, tool string, input map[string]string) string {
	payload, _ := json.Marshal(map[string]any{"session_id": w.name, "cwd": w.dir, "hook_event_name": event, "tool_name": tool, "tool_input": input})
	cmd := w.command("abumi", "hook", "claude")
	cmd.Stdin = bytes.NewReader(payload)
	answer := w.output(cmd)
	for _, wrong := range []string{"systemMessage", "person.go", "upstream.go"} {
		if strings.Contains(answer, wrong) {
			w.t.Errorf("%s at %s %v: %s", w.name, event, input, answer)
		}
	}
	return answer
}

func (w worker) write(file, content string) string {
	input := map[string]string{"file_path": file, "content": content}
	answer := w.hook("PreToolUse", "Write", input)
	if strings.Contains(answer, `"deny"`) {
		return answer
	}
	w.save(file, content)
	return answer + w.hook("PostToolUse", "Write", input)
}

// run runs a command, during which a person saves a file that breaks the rule.
func (w worker) run(command, persons string) string {
	input := map[string]string{"command": command}
	answer := w.hook("PreToolUse", "Bash", input)
	w.output(w.command("sh", "-c", command))
	w.save("api/handlers/"+persons, stores)
	return answer + w.hook("PostToolUse", "Bash", input)
}

// breaks wants the answer to name the rule of the worker's own branch, or no rule.
func (w worker) breaks(want bool, answer string) {
	if strings.Contains(answer, "rule-of-"+w.name) != want || !want && strings.Contains(answer, "rule-of-") {
		w.t.Errorf("%s: want a finding: %v, got %s", w.name, want, answer)
	}
}

// work raises two alerts and resolves both.
func (w worker) work(pulls bool) {
	w.breaks(true, w.write("api/handlers/own.go", queries))
	w.breaks(false, w.write("api/handlers/own.go", clean))
	w.output(w.command("abumi", "graph"))
	if pulls {
		w.breaks(false, w.run("git -c user.name=a -c user.email=a@example.com pull -q --rebase --autostash . upstream", "first_person.go"))
	}
	w.breaks(false, w.write("gen.sh", "printf '"+queries+"' > $(echo api/handlers/GEN.go | tr A-Z a-z)\n"))
	w.breaks(true, w.run("sh gen.sh", "second_person.go"))
	w.breaks(true, w.hook("Stop", "", nil))
	w.breaks(false, w.write("api/handlers/gen.go", clean))
	w.breaks(false, w.hook("Stop", "", nil))
}

func TestEightAgentsAPersonAndAPull(t *testing.T) {
	f := projecttest.New(t, projecttest.Shop)
	rules := "-- .abumi/rules.yaml --\nrules:\n  rule-of-%s:\n    forbid: {from: shop.gateway.handlers, to: [shop.store, 'package:database/sql']}\n"
	workers := make([]worker, 8)
	for i := range workers {
		w := worker{f, t, fmt.Sprint("agent", i), filepath.Join(t.TempDir(), "tree")}
		f.Git("checkout", "-qb", w.name, "main")
		f.Write(fmt.Sprintf(rules, w.name))
		f.Commit("Name the rule")
		f.Git("checkout", "-q", "main")
		f.Git("worktree", "add", "-q", w.dir, w.name)
		w.save("service/users.go", "package service // a person's draft\n")
		workers[i] = w
	}
	f.Git("checkout", "-qb", "upstream")
	f.Write("-- api/handlers/upstream.go --\n" + queries)
	f.Commit("Break the rule")

	var all sync.WaitGroup
	for i, w := range workers {
		all.Go(func() { w.work(i == 0) })
	}
	all.Wait()

	alerts, err := alert.Between(t.Context(), f.Open(), time.Time{}, time.Now().Add(time.Hour))
	if err != nil || len(alerts) != 2*len(workers) {
		t.Errorf("there are %d alerts: %v", len(alerts), err)
	}
	for _, a := range alerts {
		if !a.ResolvedAlone() || a.Rule != "rule-of-"+a.Branch {
			t.Errorf("an alert is %+v", a)
		}
	}
	if live := workers[0].output(workers[0].command("abumi", "session", "list", "--active")); strings.Count(live, "holds shop.gateway.handlers") != len(workers) || strings.Contains(live, "shop.service") {
		t.Errorf("the sessions are %s", live)
	}
	for _, w := range workers {
		fresh := w.command("abumi", "graph", "--json")
		fresh.Env = append(fresh.Env, "ABUMI_HOME="+t.TempDir())
		if cached, want := w.output(w.command("abumi", "graph", "--json")), w.output(fresh); cached != want {
			t.Errorf("%s: the cached graph is %s, and a fresh one %s", w.name, cached, want)
		}
	}
}

// Each hook reads all of the journal, and none closes the store.
func TestHooksAloneKeepTheJournalShort(t *testing.T) {
	f := projecttest.New(t, projecttest.Shop)
	w := worker{f, t, "agent", f.Root}
	for i := range 40 {
		w.hook("PreToolUse", "Write", map[string]string{"file_path": fmt.Sprintf("store/%d.go", i), "content": "package store\n"})
	}
	if journal, err := os.Stat(filepath.Join(f.Env["ABUMI_HOME"], "abumi.db-wal")); err != nil || journal.Size() > 256<<10 {
		t.Errorf("the journal is %+v, %v", journal, err)
	}
}
