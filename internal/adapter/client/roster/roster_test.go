package roster_test

import (
	"bytes"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"abumi/internal/adapter/client"
	"abumi/internal/adapter/client/roster"
	"abumi/internal/base/golden"
)

// The payloads in testdata were captured from the real clients, but for
// Cursor's, which follow its documentation.
func payload(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name+".json"))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func read(t *testing.T, wired string, data []byte, env map[string]string) (client.Client, client.Event) {
	t.Helper()
	c, err := roster.Named(wired)
	if err != nil {
		t.Fatal(err)
	}
	c, e, err := roster.Read(c, data, "/repo", func(name string) string { return env[name] })
	if err != nil {
		t.Fatal(err)
	}
	return c, e
}

func fixtures(t testing.TB) []string {
	names, err := filepath.Glob("testdata/*.json")
	if err != nil {
		t.Fatal(err)
	}
	for i, name := range names {
		names[i] = strings.TrimSuffix(filepath.Base(name), ".json")
	}
	return names
}

func TestEvents(t *testing.T) {
	var got bytes.Buffer
	for _, name := range fixtures(t) {
		sender, _, _ := strings.Cut(name, "-")
		_, e := read(t, sender, payload(t, name), nil)
		fmt.Fprintf(&got, "%s: %s\n", name, describe(e))
		if e.Client != sender {
			t.Errorf("%s is taken for %s's", name, e.Client)
		}
		if sender == "copilot" || sender == "cursor" {
			if _, foreign := read(t, "claude", payload(t, name), nil); describe(foreign) != describe(e) || foreign.Client != sender {
				t.Errorf("%s through Claude Code's file reads as %s's %s", name, foreign.Client, describe(foreign))
			}
		}
		if pre, ok := strings.CutSuffix(name, ".post"); ok && name != "cursor-MCP.post" {
			if _, before := read(t, sender, payload(t, pre), nil); before.Call != e.Call || e.Call == "" {
				t.Errorf("%s: the call is %q before and %q after", pre, before.Call, e.Call)
			}
		}
	}
	golden.Check(t, "testdata/events.golden", got.Bytes())
}

func describe(e client.Event) string {
	parts := []string{string(e.Moment), fmt.Sprintf("session=%.8s", e.Session), filepath.ToSlash(e.Dir)}
	for _, field := range [][2]string{{"agent", e.Agent}, {"prompt", e.Prompt}, {"parent", e.Parent}, {"command", e.Command}} {
		if field[1] != "" {
			parts = append(parts, fmt.Sprintf("%s=%q", field[0], field[1]))
		}
	}
	if e.Failed {
		parts = append(parts, "failed")
	}
	if e.MCP != nil {
		parts = append(parts, fmt.Sprintf("mcp=%v", *e.MCP))
	}
	for _, w := range e.Writes {
		after, certainty := w.After([]byte("var old = 1\n"))
		parts = append(parts, fmt.Sprintf("write=(%s from=%q delete=%v certainty=%d %q)", filepath.ToSlash(w.Path), filepath.ToSlash(w.From), w.Delete, certainty, after))
	}
	return strings.Join(parts, " ")
}

func TestAnswers(t *testing.T) {
	var got bytes.Buffer
	for _, name := range []string{
		"claude-Write", "claude-Write.post", "claude-event-prompt", "claude-event-stop",
		"codex-Bash", "codex-Bash.post", "codex-event-start", "codex-event-stop",
		"gemini-replace", "gemini-replace.post", "gemini-event-prompt", "gemini-event-stop",
		"copilot-create", "copilot-claudecompat-Write.post", "copilot-event-stop",
		"opencode-write", "opencode-write.post", "opencode-event-session.idle",
		"cursor-Write", "cursor-Write.post", "cursor-event-prompt", "cursor-event-stop",
	} {
		sender, _, _ := strings.Cut(name, "-")
		c, e := read(t, sender, payload(t, name), nil)
		for _, a := range []client.Answer{{}, {Deny: "D", SendBack: "S", Context: "C"}, {Ask: "A"}, {Context: "C"}, {Notice: "N"}} {
			var out, talk bytes.Buffer
			if err := c.Reply(&out, &talk, e, a); err != nil || strings.TrimSpace(talk.String()) != a.Notice {
				t.Errorf("%s: error %v, stderr %q", name, err, talk.String())
			}
			if a == (client.Answer{Context: "C"}) && (out.Len() == 0) != e.DropsContext {
				t.Errorf("%s: DropsContext is %v, but the answer is %q", name, e.DropsContext, out.String())
			}
			if out.Len() > 0 {
				fmt.Fprintf(&got, "%s %v: %s", name, a, out.String())
			}
		}
	}
	golden.Check(t, "testdata/answers.golden", got.Bytes())
}

func TestALongAnswerIsCutToTheCap(t *testing.T) {
	c, e := read(t, "copilot", payload(t, "copilot-create"), nil)
	var out bytes.Buffer
	err := c.Reply(&out, &out, e, client.Answer{Deny: "why", Context: strings.Repeat("語", 9000)})
	reason := client.AsObject(out.String()).String("permissionDecisionReason")
	if err != nil || len(reason) > client.MaxText || !strings.HasPrefix(reason, "why\n\n語") || strings.ContainsRune(reason, utf8.RuneError) {
		t.Errorf("error %v, %d bytes: %.20q", err, len(reason), reason)
	}
}

func TestAnEventThatArrivesTwiceCountsOnce(t *testing.T) {
	root := t.TempDir()
	for _, c := range []struct {
		sender, fixture string
		env             map[string]string
	}{
		{"copilot", "copilot-claudecompat-Write", nil},
		{"cursor", "cursor-Shell", nil},
		{"claude", "claude-Write", map[string]string{"CLAUDE_PLUGIN_ROOT": "/plugins/abumi", "CLAUDE_PROJECT_DIR": root}},
	} {
		data := bytes.ReplaceAll(payload(t, c.fixture), []byte("/repo"), []byte(filepath.ToSlash(root)))
		sender, e := read(t, "claude", data, c.env)
		if e.Echo {
			t.Errorf("%s is an echo with no other hook", c.fixture)
		}
		file := filepath.Join(root, sender.HookFile)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(client.HookLine(c.sender)), 0o644); err != nil {
			t.Fatal(err)
		}
		_, second := read(t, "claude", data, c.env)
		_, own := read(t, c.sender, data, nil)
		if !second.Echo || own.Echo {
			t.Errorf("%s: echo is %v for the second hook and %v for the client's own", c.fixture, second.Echo, own.Echo)
		}
	}
}

func TestEachSampleEmptiesTheRules(t *testing.T) {
	for _, c := range roster.All() {
		_, e := read(t, c.Name, []byte(c.Wiring().Sample), nil)
		if e.Client != c.Name || e.Moment != client.BeforeTool || len(e.Writes) != 1 || filepath.ToSlash(e.Writes[0].Path) != "/repo/.abumi/rules.yaml" {
			t.Errorf("%s: %s", c.Name, describe(e))
		}
	}
}

func TestAPayloadThatMakesNoSenseIsAnError(t *testing.T) {
	for _, c := range roster.All() {
		for _, data := range []string{"", "null", "[]", "{}", `{"a":`, strings.Replace(c.Wiring().Sample, ".abumi/rules.yaml", "", 1)} {
			if _, _, err := roster.Read(c, []byte(data), "/repo", os.Getenv); err == nil {
				t.Errorf("%s takes %q", c.Name, data)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, name := range fixtures(f) {
		f.Add(payload(f, name))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, wired := range roster.All() {
			_, e, err := roster.Read(wired, data, "/repo", func(string) string { return "" })
			for _, w := range e.Writes {
				if w.After(data); err == nil && !strings.HasPrefix(filepath.ToSlash(w.Path), "/") {
					t.Errorf("%s: %q is not absolute", wired.Name, w.Path)
				}
			}
		}
	})
}

func TestEachClientListsTheSettingsThatSetupWrites(t *testing.T) {
	for _, c := range roster.All() {
		for _, e := range c.Wiring().Entries {
			if e.Form != client.Whole && !slices.Contains(c.Settings, e.File) && !slices.Contains(c.Settings, path.Dir(e.File)+"/") {
				t.Errorf("%s can set variables for %s, and is not among its Settings", e.File, c.Name)
			}
		}
	}
}
