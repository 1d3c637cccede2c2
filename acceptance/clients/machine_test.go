//go:build clients

package clients

import (
	"context"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"abumi/internal/domain/project/projecttest"
)

// installation is what the tests share: the executables, and the cache into which Copilot CLI unpacks itself.
type installation struct{ abumi, tools, clients, cache string }

func install(t *testing.T) installation {
	clients, err := filepath.Abs("node_modules/.bin")
	if _, missing := os.Stat(clients); err != nil || missing != nil {
		t.Fatal("the clients are not installed: run `npm ci` in acceptance/clients")
	}
	in := installation{abumi: t.TempDir(), tools: t.TempDir(), clients: clients, cache: t.TempDir()}
	if out, err := exec.Command("go", "build", "-o", in.abumi, "../../cmd/abumi").CombinedOutput(); err != nil {
		t.Fatalf("build abumi: %v\n%s", err, out)
	}
	for _, tool := range []string{"node", "git"} {
		path, err := exec.LookPath(tool)
		check(t, err)
		check(t, os.Symlink(path, filepath.Join(in.tools, tool)))
	}
	return in
}

// machine is a new user's: a home, a project, and no variable of the environment that the test runs in.
type machine struct {
	*projecttest.Fixture
	installation
	t    *testing.T
	vars map[string]string
}

func newMachine(t *testing.T, in installation) *machine {
	m := &machine{Fixture: projecttest.New(t, projecttest.Shop+extraFiles), installation: in, t: t}
	check(t, os.Chmod(filepath.Join(m.Root, "generate.sh"), 0o755))
	m.Commit("Make the script executable")
	m.vars = map[string]string{
		"HOME": t.TempDir(), "TMPDIR": t.TempDir(), "XDG_CACHE_HOME": in.cache, "ABUMI_HOME": m.Env["ABUMI_HOME"],
		"PATH": strings.Join([]string{in.abumi, in.tools, "/usr/bin", "/bin"}, ":"), "PWD": m.Root, "SHELL": "/bin/bash",
	}
	return m
}

func (m *machine) run(program string, args []string, env ...string) string {
	m.t.Helper()
	ctx, cancel := context.WithTimeout(m.t.Context(), 5*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = m.Root, env, 10*time.Second
	for name, value := range m.vars {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	out, err := cmd.CombinedOutput()
	if err != nil {
		m.t.Fatalf("%s %q: %v\n%s", filepath.Base(program), args, err, out)
	}
	return string(out)
}

func (m *machine) command(args ...string) string {
	m.t.Helper()
	return m.run(filepath.Join(m.abumi, "abumi"), args)
}

// play runs the client until the model has ended its script.
func (m *machine) play(a agent, script ...step) *model {
	m.t.Helper()
	model := &model{script: script}
	server := httptest.NewServer(model)
	defer server.Close()
	expand := strings.NewReplacer("$URL", server.URL, "$ROOT", m.Root, "$TMPDIR", m.vars["TMPDIR"]).Replace

	m.putHome(".profile", "export PATH="+m.vars["PATH"]+"\n") // for clients that start a login shell
	for name, content := range a.home {
		m.putHome(name, expand(content))
	}
	env := []string{"HTTP_PROXY=" + server.URL, "HTTPS_PROXY=" + server.URL, "NO_PROXY=127.0.0.1,localhost"}
	for _, variable := range a.env {
		env = append(env, expand(variable))
	}
	m.t.Log(m.run(filepath.Join(m.clients, a.program), a.args, env...))
	return model
}

func (m *machine) putHome(name, content string) {
	path := filepath.Join(m.vars["HOME"], name)
	check(m.t, os.MkdirAll(filepath.Dir(path), 0o755))
	check(m.t, os.WriteFile(path, []byte(content), 0o644))
}

func (m *machine) path(name string) string { return filepath.Join(m.Root, name) }

func (m *machine) has(name string) bool {
	_, err := os.Stat(m.path(name))
	return err == nil
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
