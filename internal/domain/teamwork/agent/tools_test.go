package agent_test

import (
	"context"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"abumi/internal/adapter/llm/llmtest"
	"abumi/internal/domain/harness/alert"
	"abumi/internal/domain/loop/session"
	"abumi/internal/domain/oversight/question"
	"abumi/internal/domain/project"
	"abumi/internal/domain/teamwork/agent"
)

// token has the shape of a key, and is none.
var token = "ghp_" + strings.Repeat("a1B2c3", 6)

func edit(path, old, replacement string) llmtest.Step {
	return llmtest.Call("edit_file", args{"path": path, "old": old, "new": replacement})
}

func TestFilesKeepTheirForm(t *testing.T) {
	r := newRig(t, "-- dos.txt --\n\uFEFFone\r\ntwo\r\ntwo\r\n", allTools, "")
	r.work(
		edit("dos.txt", "two", "2"), edit("dos.txt", "one\ntwo", "1\n2"),
		write(filepath.Join(r.Root, "new/empty.txt"), ""), llmtest.Call("delete_file", args{"path": "api/main.go"}),
		llmtest.Call("search_files", args{"pattern": "^package s", "glob": "*.go"}), llmtest.Call("list_files", args{"glob": "api"}),
		llmtest.Call("read_file", args{"path": "dos.txt", "offset": 2, "limit": 1}),
	)
	r.heard(0, "2 times")
	r.heard(4, "service/users.go:1: package service", "store/users.go:1:")
	r.heard(5, "1 file.", "api/handlers/users.go")
	r.heard(6, "Lines 2 to 2 of 3", "```\n2\n```")
	r.status(" D api/main.go", " M dos.txt", "?? new/empty.txt")
	if got := r.file("dos.txt"); got != "\uFEFF1\r\n2\r\ntwo\r\n" {
		t.Errorf("the file holds %q", got)
	}
}

func TestNoToolWritesWhatItCouldNotRead(t *testing.T) {
	r := newRig(t, "", allTools, "")
	r.work(write("big.txt", strings.Repeat("\n", 8<<20+1)))
	r.heard(0, "larger than 8 MB")
	r.status()
}

func TestFileToolsStayInTheWorktree(t *testing.T) {
	r, outside := newRig(t, "", allTools, ""), t.TempDir()
	check(t, os.WriteFile(filepath.Join(outside, "private"), []byte("not yours"), 0o600))
	for link, target := range map[string]string{"out": outside, "dangling": filepath.Join(outside, "new"), "in": ".git", "rules": ".abumi/rules.yaml"} {
		check(t, os.Symlink(target, filepath.Join(r.Root, link)))
	}
	r.Commit("Link")
	steps := []llmtest.Step{
		read("out/private"), read(filepath.Join(outside, "private")), read("../private"), read(".git/config"), read("in/config"),
		write("dangling", "x"), write("out/new", "x"), write(".GIT/hooks/pre-commit", "x"), write("sub/.git", "x"), write("rules", ""), write("api", "x"),
		llmtest.Call("delete_file", args{"path": "out/private"}), llmtest.Call("delete_file", args{"path": "."}),
	}
	for i, step := range steps {
		r.journal.entries = nil
		if r.work(step); !strings.Contains(r.model.Requests()[1].Prompt(), "This failed") {
			t.Errorf("step %d is let through", i)
		}
	}
	r.status()
	if entries, _ := os.ReadDir(outside); len(entries) != 1 {
		t.Errorf("outside there is now %v", entries)
	}
}

func TestEveryWritePassesTheGuard(t *testing.T) {
	r := newRig(t, "-- make.sh --\ncp bad.txt api/handlers/made.go\n-- damage.sh --\necho 'key: [REDACTED:x]' > config.txt\n-- loosen.sh --\nrm .abumi/rules.yaml\n-- bad.txt --\n"+badCode+"-- config.txt --\nkey: "+token+"\n", allTools, "")
	_, _, err := session.Start(t.Context(), r.Open(), session.Request{Agent: "other", Task: "Migrate", Elements: []string{"shop.store"}, Exclusive: true})
	check(t, err)
	own, _, err := session.Start(t.Context(), r.Open(), session.Request{Agent: "crew", Task: "Orders", Elements: []string{"shop.gateway.handlers"}, Exclusive: true})
	check(t, err)
	r.turn.Session = own.ID
	r.work(
		write("api/handlers/bad.go", badCode), write("store/more.go", "package store\n"), write("api/handlers/good.go", goodCode),
		run(`sh make.sh; echo fine > fine.txt; git add -A; git -c user.name=A -c user.email=a@example.com commit -qm Mine`),
		run("sh loosen.sh; sh make.sh"), run("abumi change approve 1"),
		read("config.txt"), write("config.txt", "key: [REDACTED:github-token]\nmore: 1\n"), run("sh damage.sh"),
	)
	r.heard(0, "no-db-from-handlers", "Call the service layer")
	r.heard(1, "lease")
	r.heard(2, "Wrote")
	r.heard(3, "no-db-from-handlers", "put back as it was: api/handlers/made.go")
	r.heard(4, "part of the record")
	r.heard(5, "a person's alone")
	r.heard(7, "over the original")
	r.heard(8, "over the original", "put back")
	r.neverSent(token)
	r.status("?? api/handlers/good.go", "?? fine.txt")

	alerts, err := alert.Between(t.Context(), r.Open(), r.Host.Now(), r.Host.Now().AddDate(0, 0, 1))
	if err != nil || len(alerts) < 5 || alerts[0].Client != "builder" {
		t.Errorf("the alerts are %+v, %v", alerts, err)
	}
}

func TestAReadOnlyTurnWritesNothing(t *testing.T) {
	r := newRig(t, "", "tools: [write_file, run_command, remember, recall]", "")
	call := func(_ context.Context, _ *project.Project, name string, _ json.RawMessage) (string, error) {
		return "Hello, " + name, nil
	}
	r.turn.ReadOnly, r.turn.Tools = true, []agent.Tool{{Name: "remember", Writes: true, Call: call}, {Name: "recall", Call: call}, {Name: "plan_work", Call: call}}
	r.work(write("a", "a"), run("echo ran; touch b; rm go.mod"), llmtest.Call("remember", args{}), llmtest.Call("plan_work", args{}), llmtest.Call("recall", args{}))
	r.heard(0, "no tool")
	r.heard(1, "ran", "change no file")
	r.heard(2, "no tool")
	r.heard(3, "no tool")
	r.heard(4, "Hello, builder")
	r.status()
}

func TestACommandIsBoundedAndHasNoKeys(t *testing.T) {
	t.Setenv("ABUMI_LLM_KEY", "plain-one")
	t.Setenv("MY_MODEL_KEY", "plain-two")
	t.Setenv("ORDINARY", "kept")
	r := newRig(t, "", allTools, "")
	r.settings("models:\n  fast: {url: 'http://127.0.0.1/v1', model: m, keyEnv: MY_MODEL_KEY}\n")
	r.work(run(`echo "<$ABUMI_LLM_KEY$MY_MODEL_KEY$ORDINARY>"; exit 3`), run("seq 200000"), llmtest.Call("run_command", args{"command": "sleep 600", "seconds": 1}))
	r.heard(0, "<kept>", "exited with 3")
	r.heard(1, "1\n2\n", "bytes left out", "200000")
	r.heard(2, "stopped after 1 s")
}

func TestPolicyDeniesAndAsks(t *testing.T) {
	r := newRig(t, `-- vault/plan.txt --
The merger with the other firm closes in the spring of next year.
-- dump.sh --
cat vault/*
-- touch.sh --
touch docs/new.txt
-- .abumi/policy.yaml --
confidential: {paths: [vault/**]}
rules:
  no-curl: {deny: {command: curl}}
  schema: {ask: {write: '*.sql'}}
`, allTools+", policy: {rules: {own: {deny: {write: docs/**}}}}", "")
	r.work(read("vault/plan.txt"), llmtest.Call("search_files", args{"pattern": "merger"}), run("sh dump.sh"),
		run("curl --version"), run("sh touch.sh"))
	r.heard(0, "confidential")
	r.heard(1, "0 lines")
	r.heard(3, "no-curl")
	r.heard(4, "own (agent policy)", "put back")
	r.neverSent("other firm")

	r.journal.entries = nil
	outcome, err := agent.Work(t.Context(), r.script(write("a.sql", "SELECT 1;")))
	check(t, err)
	r.status()
	_, err = question.Decide(t.Context(), r.Open(), outcome.Waiting, question.Answer{Option: "allow"})
	check(t, err)
	if replayed, err := agent.Work(t.Context(), r.script()); err != nil || replayed.Waiting != outcome.Waiting {
		t.Errorf("a replay gives %+v, %v", replayed, err)
	}
	r.journal.entries = nil
	r.work(write("a.sql", "SELECT 1;"))
	r.status("?? a.sql")
}

func TestACancelEndsTheTurn(t *testing.T) {
	r := newRig(t, "", allTools, "")
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan struct{})
	defer close(ended)
	_, err := agent.Work(ctx, r.script(func(http.ResponseWriter, llmtest.Request) {
		cancel()
		<-ended // or the empty reply might come before the cancel is noticed
	}))
	if err == nil || len(r.journal.entries) > 0 {
		t.Errorf("got %v, and %d entries", err, len(r.journal.entries))
	}
}
