package hook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"abumi/internal/adapter/client"
	"abumi/internal/domain/project/projecttest"
)

type object = map[string]any

// agent plays Claude Code: it asks the hook, and then really does what was not denied.
type agent struct {
	*projecttest.Fixture
	t     *testing.T
	name  string
	calls int
	dir   string // where it works, if not at the root
}

func newAgent(t *testing.T, extra string) *agent {
	return &agent{Fixture: projecttest.New(t, projecttest.Shop+extra), t: t, name: "first"}
}

func (a *agent) another() *agent { return &agent{Fixture: a.Fixture, t: a.t, name: "second"} }

// raw runs the hook as a process of its own would, and words its answer as "deny: …", "context: …" and so on.
func (a *agent) raw(payload []byte) string {
	a.t.Helper()
	var stdout, stderr bytes.Buffer
	if code := Main([]string{"claude"}, a.NewHost(), bytes.NewReader(payload), &stdout, &stderr); code != 0 {
		a.t.Fatalf("exit code %d", code)
	}
	if stdout.Len() == 0 {
		return stderr.String()
	}
	answer, err := client.ParseObject(stdout.Bytes())
	if err != nil || strings.Contains(stdout.String(), `"allow"`) {
		a.t.Fatalf("the answer is %s", &stdout)
	}
	var parts []string
	inner := answer.Object("hookSpecificOutput")
	for _, part := range [][2]string{
		{"deny", inner.String("permissionDecisionReason")}, {"context", inner.String("additionalContext")},
		{"back", answer.String("reason")}, {"notice", answer.String("systemMessage")},
	} {
		if part[1] != "" {
			parts = append(parts, part[0]+": "+part[1])
		}
	}
	return strings.Join(parts, "\n")
}

func (a *agent) event(name string, fields object) string {
	a.t.Helper()
	payload := object{"session_id": a.name, "cwd": cmp.Or(a.dir, a.Root), "hook_event_name": name, "transcript_path": "t.jsonl", "permission_mode": "default"}
	maps.Copy(payload, fields)
	data, err := json.Marshal(payload)
	if err != nil {
		a.t.Fatal(err)
	}
	return a.raw(data)
}

// tool returns all that the hook says before and after act, which gives the tool's result.
func (a *agent) tool(name string, input object, act func() any) string {
	a.t.Helper()
	a.calls++
	call := object{"tool_name": name, "tool_input": input, "tool_use_id": fmt.Sprint(a.name, a.calls)}
	before := a.event("PreToolUse", call)
	if strings.HasPrefix(before, "deny: ") {
		return before
	}
	call["tool_response"] = act()
	return before + a.event("PostToolUse", call)
}

func (a *agent) write(path, content string) string {
	a.t.Helper()
	return a.tool("Write", object{"file_path": filepath.Join(a.Root, path), "content": content}, func() any {
		a.Write("-- " + path + " --\n" + content)
		return object{}
	})
}

// run runs a command, and lets meanwhile happen before it ends.
func (a *agent) run(command string, meanwhile ...func()) string {
	a.t.Helper()
	return a.tool("Bash", object{"command": command}, func() any {
		cmd := exec.Command("bash", "-c", command)
		cmd.Dir = cmp.Or(a.dir, a.Root)
		cmd.Env = append(os.Environ(), "GIT_AUTHOR_NAME=a", "GIT_AUTHOR_EMAIL=a@example.com", "GIT_COMMITTER_NAME=a", "GIT_COMMITTER_EMAIL=a@example.com")
		if out, err := cmd.CombinedOutput(); err != nil {
			a.t.Fatalf("%s: %v\n%s", command, err, out)
		}
		for _, act := range meanwhile {
			act()
		}
		return object{}
	})
}

func (a *agent) stop() string { return a.event("Stop", nil) }

func (a *agent) prompt(s string) string { return a.event("UserPromptSubmit", object{"prompt": s}) }

// says fails unless the answer has all the parts, or is empty if none are given.
func says(t *testing.T, answer string, parts ...string) {
	t.Helper()
	if len(parts) == 0 && answer != "" {
		t.Errorf("want silence, got %s", answer)
	}
	for _, part := range parts {
		if !strings.Contains(answer, part) {
			t.Errorf("want %q in: %s", part, answer)
		}
	}
}

const (
	good = "package handlers\n\nimport _ \"example.com/shop/service\"\n"
	bad  = "package handlers\n\nimport _ \"database/sql\"\n"
	// generate is a command whose outcome the guard cannot see beforehand.
	generate = `printf 'package handlers\n\nimport _ "database/sql"\n' | tr a a > api/handlers/gen.go`
)
