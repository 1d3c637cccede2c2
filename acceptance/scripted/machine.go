//go:build clients

package scripted

import (
	"context"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"abumi/internal/domain/project/projecttest"
)

// Installation is what tests share: the folders of the executables, and the cache into which Copilot CLI unpacks itself.
type Installation struct{ Abumi, tools, cache string }

// Install builds abumi.
func Install(t *testing.T) Installation {
	in := Installation{Abumi: t.TempDir(), tools: t.TempDir(), cache: t.TempDir()}
	if out, err := exec.Command("go", "build", "-o", in.Abumi, "../../cmd/abumi").CombinedOutput(); err != nil {
		t.Fatalf("build abumi: %v\n%s", err, out)
	}
	for _, tool := range []string{"node", "git"} {
		path, err := exec.LookPath(tool)
		Check(t, err)
		Check(t, os.Symlink(path, filepath.Join(in.tools, tool)))
	}
	return in
}

// Installed returns the path of a program that a folder of acceptance installs.
func Installed(t *testing.T, folder, program string) string {
	path, err := filepath.Abs(filepath.Join("..", folder, "node_modules", ".bin", program))
	if _, missing := os.Stat(path); err != nil || missing != nil {
		t.Fatalf("%s is not installed: run `npm ci` in acceptance/%s", program, folder)
	}
	return path
}

// Machine is a new user's: a home, a project, and no variable of the environment that the test runs in.
type Machine struct {
	*projecttest.Fixture
	T    *testing.T
	Vars map[string]string

	abumi string
}

// NewMachine returns a machine whose project is a txtar archive.
func NewMachine(t *testing.T, in Installation, archive string) *Machine {
	m := &Machine{Fixture: projecttest.New(t, archive), T: t, abumi: filepath.Join(in.Abumi, "abumi")}
	m.Vars = map[string]string{
		"HOME": t.TempDir(), "TMPDIR": t.TempDir(), "XDG_CACHE_HOME": in.cache, "ABUMI_HOME": m.Env["ABUMI_HOME"],
		"PATH": strings.Join([]string{in.Abumi, in.tools, "/usr/bin", "/bin"}, ":"), "PWD": m.Root, "SHELL": "/bin/bash",
	}
	return m
}

// Prepare returns a program that is to run in the project.
func (m *Machine) Prepare(program string, args []string, env ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(m.T.Context(), 5*time.Minute)
	m.T.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = m.Root, env, 10*time.Second
	for name, value := range m.Vars {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return cmd
}

// Run runs a program that must succeed, and returns its output.
func (m *Machine) Run(program string, args []string, env ...string) string {
	m.T.Helper()
	out, err := m.Prepare(program, args, env...).CombinedOutput()
	if err != nil {
		m.T.Fatalf("%s %q: %v\n%s", filepath.Base(program), args, err, out)
	}
	return string(out)
}

// Abumi returns a command of abumi's, to be run.
func (m *Machine) Abumi(args ...string) *exec.Cmd { return m.Prepare(m.abumi, args) }

// Command runs a command of abumi's.
func (m *Machine) Command(args ...string) string {
	m.T.Helper()
	return m.Run(m.abumi, args)
}

// Serve starts a model for an agent, and returns it with the agent's variables. A test that fails keeps the requests.
func (m *Machine) Serve(a Agent, script ...Step) (model *Model, env []string) {
	model = &Model{Script: script}
	server := httptest.NewServer(model)
	m.T.Cleanup(func() {
		server.Close()
		for i, request := range model.Requests() {
			if m.T.Failed() {
				Check(m.T, os.WriteFile(filepath.Join(m.T.ArtifactDir(), fmt.Sprintf("%s-%d.json", a.Program, i)), []byte(request), 0o644))
			}
		}
	})
	expand := strings.NewReplacer("$URL", server.URL, "$ROOT", m.Root, "$TMPDIR", m.Vars["TMPDIR"]).Replace

	m.putHome(".profile", "export PATH="+m.Vars["PATH"]+"\n") // for clients that start a login shell
	for name, content := range a.Home {
		m.putHome(name, expand(content))
	}
	env = []string{"HTTP_PROXY=" + server.URL, "HTTPS_PROXY=" + server.URL, "NO_PROXY=127.0.0.1,localhost"}
	for _, variable := range a.Env {
		env = append(env, expand(variable))
	}
	return model, env
}

func (m *Machine) putHome(name, content string) {
	path := filepath.Join(m.Vars["HOME"], name)
	Check(m.T, os.MkdirAll(filepath.Dir(path), 0o755))
	Check(m.T, os.WriteFile(path, []byte(content), 0o644))
}

// Path returns the absolute path of a file of the project.
func (m *Machine) Path(name string) string { return filepath.Join(m.Root, name) }

// Has reports whether the project has a file.
func (m *Machine) Has(name string) bool {
	_, err := os.Stat(m.Path(name))
	return err == nil
}

// Expect fails the test for each claim that does not hold.
func (m *Machine) Expect(claims map[string]bool) {
	m.T.Helper()
	for claim, holds := range claims {
		if !holds {
			m.T.Errorf("it is not so that %s", claim)
		}
	}
}

// Check ends the test on an error.
func Check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
