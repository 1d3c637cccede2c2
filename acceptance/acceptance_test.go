// Package acceptance drives the built executable as its users do.
package acceptance

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"

	"abumi/internal/base/golden"
	"abumi/internal/domain/oversight/checkpoint"
	"abumi/internal/domain/project/projecttest"
)

// TestMain builds abumi and puts it first on PATH.
func TestMain(m *testing.M) {
	bin, err := os.MkdirTemp("", "abumi-bin")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(bin)
	if out, err := exec.Command("go", "build", "-o", bin, "../cmd/abumi").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("build abumi: %v\n%s", err, out))
	}
	os.Setenv("PATH", bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
	for _, name := range checkpoint.AgentMarks() { // an agent may be running the tests
		os.Unsetenv(name)
	}
	m.Run()
}

// TestScripts runs each script of testdata with a home and a store of its own, outside its folder.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		UpdateScripts:       golden.Updating(),
		RequireUniqueNames:  true,
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			home := t.TempDir()
			env.Setenv("HOME", home)
			env.Setenv("ABUMI_HOME", filepath.Join(home, "abumi"))
			return os.WriteFile(filepath.Join(home, ".gitconfig"),
				[]byte("[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n[maintenance]\nauto = false\n"), 0o600)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"shop": shop, "commit": commit, "exits": exits, "capture": capture},
	})
}

// shop writes the files of [projecttest.Shop] that the script does not have, and commits all.
func shop(ts *testscript.TestScript, _ bool, _ []string) {
	for _, file := range txtar.Parse([]byte(projecttest.Shop)).Files {
		path := ts.MkAbs(file.Name)
		if _, err := os.Stat(path); err != nil {
			ts.Check(os.MkdirAll(filepath.Dir(path), 0o755))
			ts.Check(os.WriteFile(path, file.Data, 0o644))
		}
	}
	commit(ts, false, nil)
}

// commit [SUBJECT] commits everything, in a new repository if need be.
func commit(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("git", "init", "--quiet"))
	ts.Check(ts.Exec("git", "add", "--all"))
	ts.Check(ts.Exec("git", "commit", "--quiet", "--allow-empty", "--message", append(args, "Change")[0]))
}
