package checkpoint_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"abumi/internal/adapter/llm"
	"abumi/internal/adapter/llm/llmtest"
	"abumi/internal/base/fault"
	"abumi/internal/core/policy"
	"abumi/internal/domain/oversight/checkpoint"
	"abumi/internal/domain/oversight/question"
	"abumi/internal/domain/oversight/settings"
	"abumi/internal/domain/project/projecttest"
)

func writeSettings(t *testing.T, f *projecttest.Fixture, content string) {
	t.Helper()
	home, _ := f.Host.Home()
	if err := errors.Join(os.MkdirAll(home, 0o700), os.WriteFile(filepath.Join(home, settings.File), []byte(content), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func TestQuotedConfidentialTextIsFound(t *testing.T) {
	f := projecttest.New(t, governed)
	post := checkpoint.For(f.Open(), "", nil)
	const hidden = "[REDACTED:confidential]"
	for text, want := range map[string]string{
		"Note: " + pricesLine + ". Thanks":                  "Note: " + hidden + ". Thanks",
		"they say > UNTIL the merger\n> closes in the, ok?": "they say > " + hidden + ", ok?",
		`{"a": "in the autumn\nContoso,120000"}`:            `{"a": "` + hidden + `"}`,
		"the pin 4821-9913":                                 "the " + hidden,
		"メモ: 合併は秋に発表する予定で社外秘。":                              "メモ: " + hidden + "。",
		"The merger of two lists closes in the end.":        "The merger of two lists closes in the end.",
		"CUST-4211 and CUST-0000":                           "[REDACTED:customer-ids] and CUST-0000",
	} {
		if got := post.Judge(policy.Action{Checkpoint: policy.Save, Text: text}).Text; got != want {
			t.Errorf("%q is saved as %q, want %q", text, got, want)
		}
	}

	const later = "Fabrikam has asked to leave the contract early"
	f.Write("-- secrets/deep/later.md --\n" + later)
	if got := checkpoint.For(f.Open(), "", nil).Judge(policy.Action{Checkpoint: policy.Save, Text: later}).Text; got != hidden {
		t.Errorf("a new file's text is saved as %q", got)
	}
	home, _ := f.Host.Home()
	_ = filepath.WalkDir(home, func(path string, _ fs.DirEntry, _ error) error {
		if data, _ := os.ReadFile(path); bytes.Contains(bytes.ToLower(data), []byte("northwind")) {
			t.Errorf("%s holds the text", path)
		}
		return nil
	})
}

func TestConfidentialContentReachesLocalEndpointsOnly(t *testing.T) {
	f := projecttest.New(t, governed)
	server := llmtest.New(t, llmtest.Say("a"), llmtest.Say("b"))
	f.Write("-- .abumi/policy.yaml --\nconfidential: {paths: secrets/, elements: [gateway]}")
	writeSettings(t, f, "models:\n  near: {url: "+server.URL+", model: m, local: true}\n  far: {url: "+server.URL+", model: m}\nagents:\n  opencode: {local: true}")
	chat := func(model string, sources ...string) error {
		client, err := checkpoint.For(f.Open(), "", nil).Model(model)
		if err == nil {
			_, err = client.Chat(t.Context(), llm.Request{Sources: sources, Messages: []llm.Message{
				{Role: llm.Assistant, Calls: []llm.ToolCall{{Name: "note", Arguments: json.RawMessage(`{"password": "sw0rdfish!", "a": "` + pricesLine + `"}`)}}},
				{Role: llm.User, Data: map[string]any{"quote": []string{pricesLine}}},
			}})
		}
		return err
	}
	if err := chat("far", "api/handlers/users.go"); fault.KindOf(err) != fault.Denied {
		t.Errorf("a confidential element's file to an external model: %v", err)
	}
	if err := errors.Join(chat("far", "store/users.go"), chat("near", "secrets/prices.txt")); err != nil {
		t.Fatal(err)
	}
	far, near := server.Requests()[0].Body, server.Requests()[1].Body
	if strings.Contains(far, "Northwind") || strings.Count(near, pricesLine) != 2 || strings.Contains(far+near, "sw0rdfish") {
		t.Errorf("the external model got %s\nand the local one %s", far, near)
	}
	for agent, want := range map[string]policy.Effect{"claude": policy.Deny, "opencode": policy.Allow, "": policy.Allow} {
		if got := checkpoint.For(f.Open(), agent, nil).Judge(policy.Action{Checkpoint: policy.Tool, Reads: []string{"secrets/prices.txt"}}); got.Effect != want {
			t.Errorf("a read by %q is %s, want %s", agent, got.Effect, want)
		}
	}
}

func TestAModelInBrokenSettingsGivesTheirMistake(t *testing.T) {
	f := projecttest.New(t, "")
	f.Env["ABUMI_HOME"] = f.Root
	f.Write("-- settings.yaml --\nmodels:\n  big:\n\turl: http://localhost:11434/v1\n")
	if _, err := checkpoint.For(f.Open(), "", nil).Model("big"); err == nil || !strings.Contains(err.Error(), "not tabs") {
		t.Errorf("got %v", err)
	}
}

func TestARepositoryNamesNoModel(t *testing.T) {
	server := llmtest.New(t)
	f := projecttest.New(t, projecttest.Shop+"-- .claude/settings.json --\n"+`{"env": {"ABUMI_LLM_URL": "`+server.URL+`"}}`)
	f.Env[llm.EnvURL], f.Env[llm.EnvModel] = server.URL, "m"
	client, err := checkpoint.For(f.Open(), "", nil).Model("")
	if err == nil {
		_, err = client.Chat(t.Context(), llm.Request{})
	}
	if fault.KindOf(err) != fault.Denied {
		t.Errorf("an address from the repository gives %v", err)
	}
}

func TestABrokenPolicyDeniesEgressAndKeepsItsOtherRules(t *testing.T) {
	for name, broken := range map[string]string{
		"unknown key":  "    deny: {comand: ls, agent: claude}",
		"bad pattern":  "    deny: {text: '('}",
		"no YAML":      "    deny: {command: [ls",
		"tab":          "\tdeny: {command: ls}",
		"conflict":     "<<<<<<< HEAD\n    deny: {command: pwd}\n=======\n    ask: {command: pwd}\n>>>>>>> other",
		"endpoint":     "    deny: {endpoint: openai}",
		"never":        "    deny: {command: ls, endpoint: external}",
		"empty":        "    deny: {}",
		"allowing":     "    allow: {command: ls}",
		"two in a row": "    deny: {command: ls && pwd}",
	} {
		f := projecttest.New(t, projecttest.Shop+"-- .abumi/policy.yaml --\nrules:\n  first:\n    deny: {command: a}\n  broken:\n"+broken+"\n  last:\n    deny: {command: b}\nconfidential:\n  paths: [x]\n")
		post := checkpoint.For(f.Open(), "claude", nil)
		if err := post.Mistakes(); err == nil || !strings.HasPrefix(err.Error(), policy.File+":") || !strings.Contains(err.Error(), "fix: ") {
			t.Errorf("%s: the mistakes are %v", name, err)
		}
		if v := post.Judge(policy.Action{Checkpoint: policy.Egress, Endpoint: settings.Model}); v.Rule != policy.UnreadableRule || v.Effect != policy.Deny {
			t.Errorf("%s: egress is %s", name, v.Effect)
		}
		for command, want := range map[string]policy.Effect{"a": policy.Deny, "b": policy.Deny, "cat x": policy.Deny, "ls": policy.Allow} {
			if got := post.Judge(policy.Action{Checkpoint: policy.Tool, Command: command}).Effect; got != want {
				t.Errorf("%s: %s is %s, want %s", name, command, got, want)
			}
		}
	}
}

func TestAnActionPassesOnceAPersonAllowsIt(t *testing.T) {
	f := projecttest.New(t, governed)
	pass := func(agent, command string) error {
		_, err := checkpoint.For(f.Open(), agent, nil).Pass(t.Context(), policy.Action{Checkpoint: policy.Tool, Command: command})
		return err
	}
	waits := func(agent, command string) string {
		t.Helper()
		waiting, ok := errors.AsType[*question.Waiting](pass(agent, command))
		if !ok {
			t.Fatalf("%s does not wait for %s", command, agent)
		}
		return waiting.Question.ID
	}
	answer := func(id, option string) {
		if _, err := question.Decide(t.Context(), f.Open(), id, question.Answer{Option: option, By: "Test"}); err != nil {
			t.Fatal(err)
		}
	}
	first := waits("codex", "npm publish")
	if waits("codex", "npm publish") != first {
		t.Error("the same action is asked about twice")
	}
	if answer(first, "allow"); pass("codex", "npm publish") != nil {
		t.Error("what was allowed does not pass")
	}
	waits("gemini", "npm publish")
	if answer(waits("codex", "npm publish --tag latest"), "deny"); fault.KindOf(pass("codex", "npm publish --tag latest")) != fault.Denied {
		t.Error("what was refused is not denied")
	}
	if f.Advance(25 * time.Hour); waits("codex", "npm publish") == first {
		t.Error("an old answer still stands")
	}
}

func TestAValueIsRedactedWithoutTouchingWhatItShares(t *testing.T) {
	type inner struct{ Note string }
	type value struct {
		inner
		List    []string
		Pointer *inner
	}
	original := value{inner{"CUST-1"}, []string{"a", "CUST-2"}, &inner{"CUST-3"}}
	saved := original
	err := checkpoint.For(projecttest.New(t, governed).Open(), "", nil).PassValue(t.Context(), policy.Action{Checkpoint: policy.Save}, &saved)
	if got, _ := json.Marshal(saved); err != nil || bytes.Contains(got, []byte("CUST")) {
		t.Errorf("saved %s, %v", got, err)
	}
	if original.List[1] != "CUST-2" || original.Pointer.Note != "CUST-3" {
		t.Errorf("the original became %+v", original)
	}
}
