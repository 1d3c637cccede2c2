//go:build clients

package teams

import (
	"encoding/json"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"testing"

	"abumi/acceptance/scripted"
	"abumi/internal/core/team"
	"abumi/internal/core/tree"
)

const (
	newFile = "doc/summary.go"
	online  = "package doc\n\nimport _ \"net/http\"\n"
	untidy  = "package doc\n\nfunc   Summary() string { return \"\" }\n"
	tidy    = "package doc\n\n// Synopsis is the first line of a page.\nfunc Synopsis() string { return \"\" }\n"
	rename  = "Call it Synopsis."

	offline = `
-- .abumi/rules.yaml --
rules:
  works-offline:
    fix: Fetch nothing.
    forbid: {from: "path:doc/**", to: "package:net/http"}
`
)

// The repository is Cobra's, from the module cache, and it is wired for both clients as a user's would be.
func TestTheFeatureTeamWithClaudeCodeAndCodex(t *testing.T) {
	m := scripted.NewMachine(t, scripted.Install(t), "")
	scripted.Check(t, os.CopyFS(m.Root, os.DirFS(goSays(t, "list", "-m", "-f", "{{.Dir}}", "github.com/spf13/cobra"))))
	m.Git("config", "user.name", "Test")
	m.Git("config", "user.email", "test@example.com")
	m.Commit("Cobra")
	m.Command("init")
	m.Command("setup", "claude", "codex")
	m.Write(offline + "-- .abumi/teams/feature.yaml --\n" + featureTeam(t))
	m.Commit("Govern it")

	claude, codex := scripted.Claude(), codex()
	steer := sync.OnceFunc(func() {
		if out, err := m.Abumi("runs", "steer", "--to", "builder", latestRun(m).ID, rename).CombinedOutput(); err != nil {
			t.Errorf("steer: %v\n%s", err, out)
		}
	})
	builder, claudeEnv := m.Serve(claude, byRequest(func(request string) scripted.Turn {
		file := worktreeIn(request) + "/" + newFile
		written, _ := os.ReadFile(file)
		switch mending := strings.Contains(request, `The code is formatted\" failed`); {
		case !strings.Contains(request, "Design: add "+newFile), string(written) == tidy:
		case mending && !strings.Contains(request, `"type":"tool_result"`):
			return scripted.Turn{Tool: "Read", Args: scripted.Object{"file_path": file}}
		case mending:
			return claude.Write(file, tidy)
		case !strings.Contains(request, "may not import net/http"):
			return claude.Write(file, online)
		case written == nil:
			steer()
			return claude.Write(file, untidy)
		}
		return scripted.Turn{Text: "I added it."}
	})...)
	_, codexEnv := m.Serve(codex, byInstruction(map[string]string{
		"Do this step": "Design: add " + newFile + ", and test it by hand.",
		"Judge":        `{"pass":true,"reasons":"It names the file."}`,
		"Review":       `{"summary":"It is sound.","remarks":[]}`,
		"Decide":       `{"approve":true,"summary":"Pages have a synopsis.","conclusions":[]}`,
	})...)
	configure(m, map[string][]string{"claude": claudeEnv, "codex": codexEnv})

	start := m.Git("rev-parse", "HEAD")
	cmd := m.Abumi("run", "feature", "Give generated pages in doc a summary")
	out, _ := cmd.CombinedOutput()
	if t.Log(string(out)); cmd.ProcessState.ExitCode() != 3 {
		t.Fatalf("the run ends with %s, and not by waiting for a person", cmd.ProcessState)
	}
	waiting := latestRun(m)
	m.Expect(map[string]bool{
		"nothing is merged before a person approves": m.Git("rev-parse", "HEAD") == start && !m.Has(newFile),
		"the diff is shown":                          strings.Contains(string(out), "+func Synopsis"),
		"the blocked write is among the alerts":      strings.Contains(m.Command("alerts"), "works-offline"),
		"the steering reaches the builder":           strings.Contains(strings.Join(builder.Requests(), ""), rename),
		"the gate fails once, and is fixed":          waiting.Retrospective.Loops.A == 1,
	})

	t.Log(m.Command("runs", "answer", waiting.Questions[len(waiting.Questions)-1].ID, "approve"))
	merged, _ := os.ReadFile(m.Path(newFile))
	m.Expect(map[string]bool{
		"the run is done":      latestRun(m).Status == "done",
		"the branch is merged": string(merged) == tidy && m.Git("diff", "--name-only", start, "HEAD") == newFile && m.Git("status", "--porcelain") == "",
	})
}

// featureTeam is the built-in team with real agents, and one more check.
func featureTeam(t *testing.T) string {
	source, err := team.Find(tree.Memory(nil), "feature")
	scripted.Check(t, err)
	gofmt := goSays(t, "env", "GOROOT") + "/bin/gofmt"
	return strings.NewReplacer(
		"\n  builder:\n", "\n  builder:\n    runner: claude\n", "\n  designer:\n", "\n  designer:\n    runner: codex\n",
		"\n  reviewer:\n", "\n  reviewer:\n    runner: codex\n", "\n  lead:\n", "\n  lead:\n    runner: codex\n",
	).Replace(source.Content) + `      - {check: The code is formatted, run: '! ` + gofmt + ` -d ` + newFile + ` | grep .'}` + "\n"
}

func goSays(t *testing.T, args ...string) string {
	out, err := exec.Command("go", args...).Output()
	scripted.Check(t, err)
	return strings.TrimSpace(string(out))
}

// worktreeIn returns the folder that Claude Code tells its model that it works in.
func worktreeIn(request string) string {
	if found := regexp.MustCompile(`(?i)working directory: ([^\\\s]+)`).FindStringSubmatch(request); found != nil {
		return found[1]
	}
	return "."
}

type run struct {
	ID, Status    string
	Questions     []struct{ ID string }
	Retrospective struct{ Loops struct{ A int } }
}

func latestRun(m *scripted.Machine) (latest run) {
	var list struct{ Runs []run }
	scripted.Check(m.T, json.Unmarshal([]byte(m.Command("runs", "list", "--json")), &list))
	scripted.Check(m.T, json.Unmarshal([]byte(m.Command("runs", "show", "--json", list.Runs[0].ID)), &latest))
	return latest
}
