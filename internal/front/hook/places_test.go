package hook

import (
	"bytes"
	"encoding/base64"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"abumi/internal/domain/project/projecttest"
)

func TestWhereverAnAgentWorks(t *testing.T) {
	must := func(t *testing.T, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	for name, arrange := range map[string]func(*testing.T, *agent) (cd string){
		"a subfolder": func(_ *testing.T, a *agent) string {
			a.dir = filepath.Join(a.Root, "api")
			return ".."
		},
		"outside the project": func(t *testing.T, a *agent) string {
			a.dir = t.TempDir()
			return a.Root
		},
		"through a link": func(t *testing.T, a *agent) string {
			a.dir = filepath.Join(t.TempDir(), "link")
			must(t, os.Symlink(a.Root, a.dir))
			return "."
		},
		"a worktree inside the project": func(_ *testing.T, a *agent) string {
			a.Git("worktree", "add", "-qb", "work", "作業 場")
			a.dir, a.Root = a.Root, filepath.Join(a.Root, "作業 場")
			return "作業 場"
		},
		"a nested project": func(_ *testing.T, a *agent) string {
			a.Write(strings.ReplaceAll(projecttest.Shop, "\n-- ", "\n-- 内側/"))
			a.Git("mv", "gen.sh", "内側")
			a.Commit("Nest")
			a.dir, a.Root = a.Root, filepath.Join(a.Root, "内側")
			return "内側"
		},
		"no git": func(t *testing.T, a *agent) string {
			must(t, os.RemoveAll(filepath.Join(a.Root, ".git")))
			return "."
		},
		"no commit": func(_ *testing.T, a *agent) string {
			a.Git("checkout", "-q", "--orphan", "fresh")
			return "."
		},
	} {
		t.Run(name, func(t *testing.T) {
			a := newAgent(t, "-- gen.sh --\n"+strings.Replace(generate, "api/handlers/gen.go", "'api/handlers/利用 者.go'", 1)+"\n")
			cd := "cd '" + arrange(t, a) + "' && "
			says(t, a.write("api/handlers/新規.go", bad), "deny: ", "api/handlers/新規.go:3")
			says(t, a.run(cd+"abumi changes approve c_1"), "deny: ")
			says(t, a.run(cd+"sh gen.sh"), "what you just wrote", "api/handlers/利用 者.go:3")
			says(t, a.stop(), "you cannot finish yet", "api/handlers/利用 者.go:3")
		})
	}
}

func TestTheFirstCommitHidesNothing(t *testing.T) {
	a := newAgent(t, "-- gen.sh --\n"+computed)
	a.Git("checkout", "-q", "--orphan", "fresh")
	says(t, a.run("sh gen.sh && git add -A && git commit -qm first"), "what you just wrote")
}

func TestTheVerdictNeedsNoStore(t *testing.T) {
	for name, spoil := range map[string]func(*agent){
		"a home that cannot be written": func(a *agent) { a.Env["ABUMI_HOME"] = filepath.Join(a.Root, "go.mod", "home") },
		"a wrong key":                   func(a *agent) { a.Env["ABUMI_ENCRYPTION_KEY"] = base64.StdEncoding.EncodeToString(make([]byte, 32)) },
	} {
		t.Run(name, func(t *testing.T) {
			a := newAgent(t, "")
			says(t, a.write("api/handlers/new.go", good))
			spoil(a)
			says(t, a.write("api/handlers/new.go", bad), "deny: ", "notice: ")
			answer := a.write("api/handlers/new.go", good)
			says(t, answer, "the rules are still checked")
			silentOn(t, answer, "deny: ")
		})
	}
}

func TestAPanicOnAnyGoroutineLetsTheWriteThrough(t *testing.T) {
	for _, variable := range []string{"ABUMI_GUARD_BLOCK", "ABUMI_ENCRYPTION_KEY"} { // the store is opened on a goroutine of its own
		a := newAgent(t, "")
		host := a.NewHost()
		host.Getenv = func(name string) string {
			if name == variable {
				panic(errors.ErrUnsupported)
			}
			return a.Env[name]
		}
		event := `{"session_id": "s", "cwd": "` + filepath.ToSlash(a.Root) + `", "hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": {"file_path": "store/a.go", "content": ""}}`
		var out bytes.Buffer
		if code := Main([]string{"claude"}, host, strings.NewReader(event), &out, &out); code != 0 {
			t.Errorf("exit code %d", code)
		}
		says(t, out.String(), "a fault in abumi")
		silentOn(t, out.String(), "deny")
	}
}
