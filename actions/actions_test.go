//go:build unix

// Package actions tests the GitHub Actions and the GitLab template. It runs
// their own steps, read from the YAML, against a git remote on disk.
package actions

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"

	"abumi/internal/base/golden"
	"abumi/internal/domain/project/projecttest"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"gh": gh}) }

// TestScripts starts each script in dev, a clone of the Shop project whose origin is remote.git.
func TestScripts(t *testing.T) {
	bin, source := install(t), sourceRepository(t)
	testscript.Run(t, testscript.Params{
		Dir: "testdata", UpdateScripts: golden.Updating(), RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", bin+":"+env.Getenv("PATH"))
			env.Setenv("HOME", filepath.Join(env.WorkDir, "home"))
			env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
			env.Setenv("ABUMI_SOURCE", source)
			env.Setenv("ACTIONS", filepath.Join(source, "actions"))
			env.Cd = filepath.Join(env.WorkDir, "dev")
			if err := extract(projecttest.Shop, env.Cd); err != nil {
				return err
			}
			return extract(machine, env.WorkDir)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"push": push, "checkout": checkout, "action": action, "job": job},
	})
}

// machine has no git user, as a runner has none. The remote logs the options of each push.
const machine = `
-- home/.gitconfig --
[user]
useConfigOnly = true
[init]
defaultBranch = main
[maintenance]
auto = false
[receive]
advertisePushOptions = true
-- remote.git/hooks/pre-receive --
#!/bin/sh
env | grep '^GIT_PUSH_OPTION_[0-9]' | sort | cut -d= -f2- >../push-options
test ! -e ../read-only
`

func extract(archive, dir string) error {
	for _, file := range txtar.Parse([]byte(archive)).Files {
		path := filepath.Join(dir, file.Name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, file.Data, 0o755); err != nil {
			return err
		}
	}
	return nil
}

// install builds abumi by an action's first step, on a PATH that lacks it, and returns the folder that the step adds.
func install(t *testing.T) string {
	temp := t.TempDir()
	folder, err := filepath.Abs("auto-cr")
	check(t, err)
	var definition actionFile
	check(t, readYAML(filepath.Join(folder, "action.yml"), &definition))
	path := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, "abumi"))
		return err == nil
	})
	cmd := exec.Command("bash", "-c", definition.Runs.Steps[0].Run)
	cmd.Dir = temp
	cmd.Env = append(os.Environ(), "PATH="+strings.Join(path, ":"), "GOOS=plan9",
		"GITHUB_ACTION_PATH="+folder, "RUNNER_TEMP="+temp, "GITHUB_PATH="+filepath.Join(temp, "path"))
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("install abumi: %v\n%s", err, out)
	}
	added, err := os.ReadFile(filepath.Join(temp, "path"))
	check(t, err)
	return strings.TrimSpace(string(added))
}

// sourceRepository commits this folder as it is now.
func sourceRepository(t *testing.T) string {
	f := projecttest.New(t, "")
	check(t, os.CopyFS(filepath.Join(f.Root, "actions"), os.DirFS(".")))
	f.Commit("Add the actions")
	return f.Root
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// push BRANCH commits all that is in dev as a person, and pushes it to the branch.
func push(ts *testscript.TestScript, _ bool, args []string) {
	git := func(args ...string) {
		ts.Check(ts.Exec("git", append([]string{"-C", ts.Getenv("WORK") + "/dev", "-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...))
	}
	git("init", "--quiet")
	git("init", "--quiet", "--bare", "../remote.git")
	git("add", "--all")
	git("commit", "--quiet", "--allow-empty", "--message", "Change")
	git("push", "--quiet", "../remote.git", "HEAD:refs/heads/"+args[0])
}

// checkout BRANCH starts a run for the branch, with its last commit alone in $WORK/job.
func checkout(ts *testscript.TestScript, _ bool, args []string) {
	work := ts.Getenv("WORK")
	ts.Check(os.RemoveAll(work + "/job"))
	ts.Check(ts.Exec("git", "clone", "--quiet", "--depth=1", "--branch="+args[0], "file://"+work+"/remote.git", work+"/job"))
	ts.Check(ts.Exec("git", "-C", work+"/job", "switch", "--quiet", "--detach"))
	ts.Setenv("GITHUB_REF", "refs/heads/"+args[0])
	ts.Setenv("CI_COMMIT_BRANCH", args[0])
}
