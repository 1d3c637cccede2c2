package setup_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"abumi/internal/adapter/client"
	"abumi/internal/adapter/client/roster"
	"abumi/internal/base/diag"
	"abumi/internal/domain/harness/setup"
	"abumi/internal/domain/project/projecttest"
)

const (
	claudeSettings = ".claude/settings.json"
	codexConfig    = ".codex/config.toml"
)

type files = map[string]string

type site struct {
	*projecttest.Fixture
	t *testing.T
}

// newSite commits the files as they are. A name that ends in a slash is a folder.
func newSite(t *testing.T, content files) site {
	s := site{projecttest.New(t, "-- .abumi/model.yaml --\n"), t}
	s.Env["HOME"] = t.TempDir()
	s.Git("config", "core.autocrlf", "false")
	s.Git("config", "core.hooksPath", filepath.Join(s.Root, ".git", "hooks"))
	for name, text := range content {
		s.put(name, text)
	}
	s.Commit("Add settings")
	return s
}

func (s site) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s site) path(name string) string { return filepath.Join(s.Root, name) }

func (s site) put(name, content string) {
	dir, base := filepath.Split(name)
	s.must(os.MkdirAll(s.path(dir), 0o755))
	if base != "" {
		s.must(os.WriteFile(s.path(name), []byte(content), 0o640))
	}
}

func (s site) get(name string) string {
	s.t.Helper()
	data, err := os.ReadFile(s.path(name))
	s.must(err)
	return string(data)
}

func (s site) replace(name, old, replacement string) {
	s.t.Helper()
	if !strings.Contains(s.get(name), old) {
		s.t.Fatalf("%s has no %q:\n%s", name, old, s.get(name))
	}
	s.put(name, strings.Replace(s.get(name), old, replacement, 1))
}

func (s site) at() setup.Site {
	at, err := setup.At(s.Open())
	s.must(err)
	return at
}

func (s site) wire(clients ...string) setup.Report {
	s.t.Helper()
	report, err := s.at().Wire(s.t.Context(), setup.Request{Clients: clients})
	s.must(err)
	return report
}

func (s site) unwire(clients ...string) setup.Report {
	s.t.Helper()
	report, err := s.at().Unwire(s.t.Context(), setup.Request{Clients: clients})
	s.must(err)
	return report
}

func (s site) snapshot() files {
	found := files{}
	s.must(filepath.WalkDir(s.Root, func(path string, d fs.DirEntry, err error) error {
		if err != nil || d.Name() == ".git" {
			return err
		}
		name := filepath.ToSlash(path[len(s.Root):])
		if strings.HasPrefix(name, "/.git/") && !strings.HasPrefix(name, "/.git/hooks") {
			return nil
		}
		info, err := d.Info()
		data, _ := os.ReadFile(path)
		found[name] = info.Mode().String() + " " + string(data)
		return err
	}))
	return found
}

func (s site) wantSnapshot(want files) {
	s.t.Helper()
	if diff := cmp.Diff(want, s.snapshot()); diff != "" {
		s.t.Errorf("files (-want +got):\n%s", diff)
	}
}

func (s site) wantInPlace(names ...string) {
	s.t.Helper()
	for _, name := range names {
		c, err := roster.Named(name)
		s.must(err)
		for _, part := range []client.Part{client.Hooks, client.MCP, client.Skill} {
			if file, problem := s.at().Lack(c, part); problem != "" {
				s.t.Errorf("%s: %s %s", name, file, problem)
			}
		}
	}
}

func settingsAsPeopleKeepThem() map[string]files {
	return map[string]files{
		"none":  {},
		"blank": {claudeSettings: "", ".mcp.json": " \n", codexConfig: "", ".cursor/hooks.json": "{ }", "opencode.json": "{}\n"},
		"empty containers": {
			claudeSettings: "{\n  \"hooks\": {\n    \"Stop\": [ ]\n  }\n}\n", ".mcp.json": "{\n  \"mcpServers\": {\n  }\n}",
			".cursor/hooks.json": `{"version": 1}`, ".gemini/settings.json": `{"hooks":{},"mcpServers":{}}`,
		},
		"own hooks and servers": {
			claudeSettings: "{\n\t\"model\": \"x\",\n\t\"hooks\": {\n\t\t\"PreToolUse\": [\n\t\t\t{\"matcher\": \"Bash\", \"hooks\": [{\"type\": \"command\", \"command\": \"a && b <c\"}]}\n\t\t]\n\t},\n\t\"n\": 1.0e400\n}",
			".mcp.json":    `{"mcpServers": {"other": {"command": "x"}}}`,
			codexConfig:    "# Mine.\nmodel = \"x\"\n\n[mcp_servers.other]\ncommand = \"x\"\n# The end",
		},
		"byte order mark and CRLF": {
			claudeSettings: "\uFEFF{\r\n    \"model\": \"x\"\r\n}\r\n", codexConfig: "\uFEFFmodel = \"x\"\r\n",
		},
		"comments": {
			".gemini/settings.json": "// Ours.\n{\n  \"ui\": {}, // why\n  \"hooks\": {\n    // none yet\n  }\n  /* end */\n}\n// Last",
			"opencode.jsonc":        "{\n  \"mcp\": {\n    \"other\": {}, // mine\n  },\n}\n",
		},
	}
}

func TestTwiceChangesNothingAndUndoRestoresEveryByte(t *testing.T) {
	for name, content := range settingsAsPeopleKeepThem() {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, content)
			s.put(".agents/", "")
			before := s.snapshot()
			s.wire(roster.Names()...)
			s.wantInPlace(roster.Names()...)
			wired := s.snapshot()
			for file, text := range wired {
				if strings.Contains(text, s.Root) {
					t.Errorf("%s holds an absolute path", file)
				}
				if strings.Contains(before[file], "\r\n") && strings.Count(text, "\n") != strings.Count(text, "\r\n") {
					t.Errorf("%s has mixed line ends", file)
				}
			}
			if again := s.wire(roster.Names()...); len(again.Changes) > 0 {
				t.Errorf("the second run changed %v", again.Changes)
			}
			s.wantSnapshot(wired)
			s.unwire()
			s.wantSnapshot(before)
		})
	}
}

func TestUndoOnATeammatesMachine(t *testing.T) {
	for name, content := range settingsAsPeopleKeepThem() {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, content)
			before := s.snapshot()
			s.wire(roster.Names()...)
			s.Commit("Wire the agents")
			s.Env["ABUMI_HOME"] = t.TempDir()
			s.unwire()
			s.wantSnapshot(before)
		})
	}
}

func TestUndoKeepsLaterEdits(t *testing.T) {
	s := newSite(t, nil)
	s.wire("claude", "codex")
	s.replace(claudeSettings, "\"timeout\": 30\n          }", "\"timeout\": 30\n          },\n          {\"command\": \"mine\"}")
	s.replace(".mcp.json", "\n  }\n}", "\n  },\n  \"x\": 1\n}")
	s.put(codexConfig, s.get(codexConfig)+"\n[mcp_servers.abumi.env]\nA = \"b\"\n\n# Mine.\n[other]\nx = 1\n")
	s.replace(".claude/skills/abumi/SKILL.md", "## Memory", "## Our memory")
	report := s.unwire()

	for name, want := range (files{
		claudeSettings: "{\n  \"hooks\": {\n    \"SessionStart\": [\n      {\n        \"hooks\": [\n          {\"command\": \"mine\"}\n        ]\n      }\n    ]\n  }\n}\n",
		".mcp.json":    "{\n  \"x\": 1\n}\n",
		codexConfig:    "\n# Mine.\n[other]\nx = 1\n",
	}) {
		if got := s.get(name); got != want {
			t.Errorf("%s = %q, want %q", name, got, want)
		}
	}
	if !strings.Contains(s.get(".claude/skills/abumi/SKILL.md"), "Our memory") || len(report.Steps) != 1 {
		t.Errorf("the edited skill did not stay, or the user was not told: %q", report.Steps)
	}
}

func TestUndoKeepsWhatAnotherClientShares(t *testing.T) {
	s := newSite(t, files{".agents/skills/x": "", ".claude/": ""})
	s.must(os.Symlink("../.agents/skills", s.path(".claude/skills")))
	before := s.snapshot()
	s.wire("claude", "copilot")
	s.unwire("claude")
	s.wantInPlace("copilot")
	s.unwire("copilot")
	s.wantSnapshot(before)
}

func TestTheUsersOwnServerStays(t *testing.T) {
	s := newSite(t, files{
		".mcp.json": `{"mcpServers": {"abumi": {"type": "http", "url": "https://abumi.example/mcp"}}}`,
		codexConfig: "[mcp_servers.abumi]\nurl = \"https://abumi.example/mcp\"\n",
	})
	before := s.snapshot()
	s.wire("claude", "codex")
	s.unwire()
	s.wantSnapshot(before)
}

func TestWireRepairsAHookButKeepsItsTimeLimit(t *testing.T) {
	s := newSite(t, nil)
	s.wire("claude")
	s.replace(claudeSettings, `"timeout": 30`, `"timeout": 5`)
	want := s.snapshot()
	s.replace(claudeSettings, `"Write|Edit|`, `"`)
	s.wire("claude")
	s.wantSnapshot(want)
}

func TestMistakesAreAllReportedAndNothingIsWritten(t *testing.T) {
	s := newSite(t, files{
		claudeSettings: "{\n  \"hooks\": []\n}", ".mcp.json": "{\n\n  oops", codexConfig: "a = 1\nb =\n",
		".codex/hooks.json": "\xff\xfe{\x00}\x00", ".gemini/settings.json": strings.Repeat("[", 1<<20),
	})
	before := s.snapshot()
	_, err := s.at().Wire(t.Context(), setup.Request{Clients: roster.Names()})
	mistakes, _ := errors.AsType[diag.List](err)
	var got []string
	for _, m := range mistakes {
		got = append(got, diag.Place{File: m.File, Line: m.Line}.String())
	}
	want := []string{claudeSettings + ":2", codexConfig + ":2", ".codex/hooks.json", ".gemini/settings.json", ".mcp.json:3"}
	if !slices.Equal(got, want) {
		t.Errorf("mistakes at %q, want %q: %v", got, want, err)
	}
	s.wantSnapshot(before)
}

func TestLinksOutOfTheRepository(t *testing.T) {
	s := newSite(t, nil)
	outside := filepath.Join(t.TempDir(), "mcp.json")
	s.must(os.WriteFile(outside, []byte("{}"), 0o600))
	s.must(os.Symlink(outside, s.path(".mcp.json")))
	before := s.snapshot()
	s.wire("claude")
	s.wantInPlace("claude")
	s.unwire()
	s.wantSnapshot(before)

	s.wire("claude")
	s.Env["ABUMI_HOME"] = t.TempDir()
	if s.unwire(); s.get(".mcp.json") != "{}\n" {
		t.Errorf("without the ledger, the link's target became %q", s.get(".mcp.json"))
	}
	before = s.snapshot()

	s.Commit("Add a link")
	if _, err := s.at().Wire(t.Context(), setup.Request{Clients: []string{"claude"}}); err == nil || !strings.Contains(err.Error(), "leads out") {
		t.Errorf("a committed link was followed: %v", err)
	}
	s.wantSnapshot(before)
}

func TestWithNoNameTheClientsInUseAreWired(t *testing.T) {
	s := newSite(t, files{"GEMINI.md": ""})
	s.must(os.Mkdir(filepath.Join(s.Env["HOME"], ".codex"), 0o755))
	t.Setenv("PATH", t.TempDir())
	report := s.wire()
	if want := []string{"codex", "gemini"}; !slices.Equal(report.Clients, want) {
		t.Errorf("wired %q, want %q", report.Clients, want)
	}
	if len(report.Steps) != 3 || !strings.Contains(report.Steps[0], "not on the PATH") || !strings.Contains(report.Steps[1], "/hooks") {
		t.Errorf("steps = %q, want the PATH and both trust steps", report.Steps)
	}
}
