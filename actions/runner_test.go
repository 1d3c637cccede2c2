//go:build unix

package actions

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"go.yaml.in/yaml/v3"
)

type actionFile struct {
	Inputs map[string]struct{ Default string }
	Runs   struct {
		Steps []struct {
			Run string
			Env map[string]string
			Dir string `yaml:"working-directory"`
		}
	}
}

type gitlabJob struct {
	Extends string
	Before  []string `yaml:"before_script"`
	Script  []string
}

func readYAML(file string, into any) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	return yaml.Unmarshal(data, into)
}

// action CODE NAME [INPUT=VALUE]... runs an action as GitHub's runner does, and wants this exit code.
// Its outputs and summary are then in $WORK/output and $WORK/summary.
func action(ts *testscript.TestScript, _ bool, args []string) {
	work, folder := ts.Getenv("WORK"), filepath.Join(ts.Getenv("ACTIONS"), args[1])
	var definition actionFile
	ts.Check(readYAML(filepath.Join(folder, "action.yml"), &definition))
	inputs := map[string]string{}
	for name, input := range definition.Inputs {
		inputs[name] = evaluate(ts, input.Default, nil)
	}
	for _, arg := range args[2:] {
		name, value, _ := strings.Cut(arg, "=")
		if _, known := inputs[name]; !known {
			ts.Fatalf("%s has no input %s", args[1], name)
		}
		inputs[name] = value
	}
	ts.Check(errors.Join(os.WriteFile(work+"/output", nil, 0o600), os.WriteFile(work+"/summary", nil, 0o600)))
	code := 0
	for _, step := range definition.Runs.Steps {
		if strings.Contains(step.Run, "${{") {
			ts.Fatalf("a script has an expression in it, which would turn text into code: %s", step.Run)
		}
		env := []string{
			"GITHUB_ACTIONS=true", "GITHUB_ACTION_PATH=" + folder, "GITHUB_OUTPUT=" + work + "/output", "GITHUB_STEP_SUMMARY=" + work + "/summary",
			"GITHUB_SERVER_URL=https://github.invalid", "GITHUB_REPOSITORY=team/shop", "RUNNER_TEMP=" + work,
		}
		for name, value := range step.Env {
			env = append(env, name+"="+evaluate(ts, value, inputs))
		}
		if code = bash(ts, filepath.Join(work, "job", evaluate(ts, step.Dir, inputs)), env, step.Run); code != 0 {
			break
		}
	}
	want(ts, args[0], code)
}

// evaluate knows the expressions that the actions have: names joined by ||.
// github.base_ref is read from the script's GITHUB_BASE_REF, and so on.
func evaluate(ts *testscript.TestScript, value string, inputs map[string]string) string {
	expression, ok := strings.CutPrefix(value, "${{")
	if !ok {
		return value
	}
	for name := range strings.SplitSeq(strings.TrimSuffix(expression, "}}"), "||") {
		name = strings.TrimSpace(name)
		if input, ok := strings.CutPrefix(name, "inputs."); ok {
			return inputs[input]
		}
		if found := ts.Getenv(strings.ToUpper(strings.ReplaceAll(name, ".", "_"))); found != "" {
			return found
		}
	}
	return ""
}

// job CODE NAME [VARIABLE=VALUE]... runs a job of the GitLab template in one shell, and wants this exit code.
func job(ts *testscript.TestScript, _ bool, args []string) {
	work := ts.Getenv("WORK")
	var jobs map[string]gitlabJob
	ts.Check(readYAML(filepath.Join(ts.Getenv("ACTIONS"), "gitlab", "abumi.gitlab-ci.yml"), &jobs))
	j, ok := jobs[args[1]]
	if !ok {
		ts.Fatalf("the template has no job %s", args[1])
	}
	env := []string{"CI_PROJECT_DIR=" + work + "/job", "CI_PROJECT_ID=1", "CI_PROJECT_URL=" + work + "/remote", "CI_SERVER_URL=https://gitlab.invalid"}
	want(ts, args[0], bash(ts, work+"/job", append(env, args[2:]...), strings.Join(slices.Concat(jobs[j.Extends].Before, j.Script), "\n")))
}

func bash(ts *testscript.TestScript, dir string, env []string, script string) (code int) {
	err := ts.Exec("env", append(env, "bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", "cd -- \"$0\"\n"+script, dir)...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	}
	ts.Check(err)
	return 0
}

func want(ts *testscript.TestScript, wanted string, code int) {
	if strconv.Itoa(code) != wanted {
		ts.Fatalf("exit code %d, want %s", code, wanted)
	}
}
