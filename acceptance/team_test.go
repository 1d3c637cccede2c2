package acceptance

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"abumi/internal/domain/project/projecttest"
)

// weather is what the network between a laptop and the server does to a call.
type weather int

const (
	fair weather = iota
	hanging
	cut
)

// office is one `abumi serve` that hosts the shop, behind a proxy that can fail.
type office struct {
	t      *testing.T
	origin *projecttest.Fixture
	url    string

	mu      sync.Mutex
	weather weather
	calls   []string
}

func newOffice(t *testing.T) *office {
	t.Helper()
	o := &office{t: t, origin: projecttest.New(t, projecttest.Shop+"-- .abumi/config.yaml --\nproject: p_shop\nserver: true\n")}
	laptop{t: t, Fixture: o.origin}.run("", "project", "add", o.origin.Root)
	serve := abumi(o.origin, "serve", "--addr", "127.0.0.1:0")
	serve.Dir = t.TempDir()
	log, err := serve.StderrPipe()
	if err != nil || serve.Start() != nil {
		t.Fatal("abumi serve does not start")
	}
	t.Cleanup(func() { _, _ = serve.Process.Kill(), serve.Wait() })
	var serving struct{ URL string }
	for lines := bufio.NewScanner(log); serving.URL == "" && lines.Scan(); {
		_ = json.Unmarshal(lines.Bytes(), &serving) // the other lines are of no interest
	}
	go func() { _, _ = io.Copy(io.Discard, log) }()
	target, err := url.Parse(serving.URL)
	if err != nil || serving.URL == "" {
		t.Fatal("abumi serve gave no address")
	}
	proxy := httptest.NewServer(o.through(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(target) }}))
	t.Cleanup(proxy.Close)
	t.Cleanup(proxy.CloseClientConnections) // spans sent while it hung would keep it open until their sender gives up
	o.url = proxy.URL
	return o
}

func (o *office) through(server http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		o.mu.Lock()
		now := o.weather
		if name := path.Base(r.URL.Path); name != "add_spans" { // those go by themselves, some time later
			o.calls = append(o.calls, name)
		}
		o.mu.Unlock()
		switch now {
		case fair:
			server.ServeHTTP(w, r)
		case hanging:
			_, _ = io.Copy(io.Discard, r.Body)
			<-r.Context().Done()
		case cut:
			panic(http.ErrAbortHandler)
		}
	}
}

// turn changes the weather, and returns the calls since it was last asked.
func (o *office) turn(w weather) []string {
	o.mu.Lock()
	defer o.mu.Unlock()
	calls := o.calls
	o.weather, o.calls = w, nil
	return calls
}

func (o *office) key(owner, scope string) string {
	return laptop{t: o.t, Fixture: o.origin}.run("", "key", "create", "--scope", scope, "--owner", owner)
}

// laptop is a clone with a home of its own.
type laptop struct {
	*projecttest.Fixture
	t   *testing.T
	env []string
}

func (o *office) laptop() laptop {
	f := projecttest.New(o.t, "")
	f.Git("fetch", "--quiet", o.origin.Root, "main")
	f.Git("reset", "--quiet", "--hard", "FETCH_HEAD")
	return laptop{Fixture: f, t: o.t}
}

func (o *office) loggedIn(owner string) laptop {
	l := o.laptop()
	l.says(l.run(o.key(owner, "write"), "login", o.url), "as "+owner, "now shares")
	return l
}

func (l laptop) try(stdin string, args ...string) (string, error) {
	var talk strings.Builder
	cmd := abumi(l.Fixture, args...)
	cmd.Stdin, cmd.Stderr, cmd.Env = strings.NewReader(stdin), &talk, slices.Concat(cmd.Env, l.env, []string{"ABUMI_HOOK_WAIT=3s"})
	out, err := cmd.Output()
	if err != nil {
		return string(out) + talk.String(), fmt.Errorf("abumi %q: %w", args, err)
	}
	return string(out), nil
}

func (l laptop) run(stdin string, args ...string) string {
	l.t.Helper()
	out, err := l.try(stdin, args...)
	if err != nil {
		l.t.Fatalf("%v: %s", err, out)
	}
	return out
}

// says wants each of the words in an output, and none of those that start with "!".
func (l laptop) says(out string, wants ...string) {
	l.t.Helper()
	for _, want := range wants {
		if words, unwanted := strings.CutPrefix(want, "!"); strings.Contains(out, words) == unwanted {
			l.t.Errorf("want %q in:\n%s", want, out)
		}
	}
}

func (l laptop) doctor() string {
	out, _ := l.try("", "doctor") // no agent is wired, so it fails either way
	return out
}

func (l laptop) event(name, fields string) string {
	l.t.Helper()
	return l.run(`{"session_id": "talk", "hook_event_name": "`+name+`"`+fields+`}`, "hook", "claude")
}

func (l laptop) write(file, content string) string {
	l.t.Helper()
	return l.event("PreToolUse", fmt.Sprintf(`, "tool_name": "Write", "tool_input": {"file_path": %q, "content": %q}`, file, content))
}

const (
	refusal  = `"deny"`
	badWrite = "package handlers\n\nimport _ \"database/sql\"\n"
)

func TestTwoMachinesSeeEachOther(t *testing.T) {
	o := newOffice(t)
	ann, bob := o.loggedIn("ann"), o.laptop()
	bob.env = []string{"ABUMI_API_URL=" + o.url, "ABUMI_API_KEY=" + o.key("bob", "write")}

	agent, err := mcp.NewClient(&mcp.Implementation{Name: "editor"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: abumi(ann.Fixture, "mcp")}, nil)
	if err != nil {
		t.Fatal(err)
	}
	for tool, arguments := range map[string]string{
		"start_work_session": `{"task": "migrate the schema", "elements": ["store"], "exclusive": true}`,
		"remember":           `{"content": "Orders are soft-deleted.", "kind": "pitfall", "element": "service"}`,
	} {
		if result, err := agent.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)}); err != nil || result.IsError {
			t.Fatalf("%s: %+v, %v", tool, result, err)
		}
	}
	bob.says(bob.run("", "session", "list"), `"editor for ann": "migrate the schema", holds shop.store (exclusive)`)
	bob.says(bob.run("", "recall", "orders"), "soft-deleted")
	bob.says(bob.run("", "call", "start_work_session", `{"task": "tune", "files": ["store/users.go"]}`), refusal)
	bob.says(bob.event("UserPromptSubmit", `, "prompt": "Change the rules for orders in service/users.go"`), "soft-deleted")
	bob.says(bob.write("store/a.go", "package store\n"), refusal, "migrate the schema")

	ann.run("", "remember", "--kind", "pitfall", "--element", "gateway", "Headers over 8 KB are dropped.")
	o.turn(fair)
	bob.says(bob.write("api/a.go", "package main\n"), "8 KB", "!"+refusal)
	bob.says(bob.write("api/handlers/a.go", badWrite), refusal)
	if calls := o.turn(fair); !slices.Equal(calls, []string{"relay_visit", "relay_visit"}) {
		t.Errorf("two writes made the calls %q", calls)
	}
	ann.says(ann.run("", "session", "list", "--active"), "Change the rules for orders", "holds shop.gateway")
	ann.says(ann.run("", "alerts"), "2 blocks")

	if err := agent.Close(); err != nil {
		t.Fatal(err)
	}
	bob.says(bob.write("store/a.go", "package store\n"), "!"+refusal)
	bob.event("SessionEnd", "")
	ann.says(ann.run("", "session", "list", "--active"), "No sessions.")
}

func TestWritesAreJudgedWhileTheServerIsSlowOrGone(t *testing.T) {
	o := newOffice(t)
	ann, bob := o.loggedIn("ann"), o.loggedIn("bob")
	ann.run("", "call", "start_work_session", `{"task": "migrate", "elements": ["store"], "exclusive": true}`)
	bob.write("api/a.go", "package main\n")

	o.turn(cut)
	bob.says(bob.write("api/handlers/a.go", badWrite), refusal, "did not answer")
	bob.says(bob.write("api/b.go", "package main\n"), "!"+refusal, "!did not answer")
	bob.says(bob.write("store/a.go", "package store\n"), refusal, "when it last answered")
	bob.says(bob.doctor(), "fail  server")
	if out, err := bob.try("", "remember", "Lost?"); err == nil || !strings.Contains(out, "did not answer") {
		t.Errorf("remember without a server: %v: %s", err, out)
	}

	o.turn(hanging)
	for range 3 {
		bob.says(bob.write("api/handlers/b.go", badWrite), refusal, "!did not answer")
	}
	if calls := o.turn(fair); len(calls) != 1 {
		t.Errorf("a silent server got the calls %q", calls)
	}

	bob.says(bob.doctor(), "ok    server", "of bob", "ok    project") // any answer ends the pause
	bob.says(bob.write("api/c.go", "package main\n"), "answers again")
	bob.says(bob.write("api/d.go", "package main\n"), "!answers again")
	ann.says(ann.run("", "alerts"), ": 5 blocks")
	bob.says(bob.run("", "alerts"), ": 5 blocks")
	var live struct{ Sessions []struct{ ID string } }
	if err := json.Unmarshal([]byte(bob.run("", "session", "list", "--json")), &live); err != nil {
		t.Fatal(err)
	}
	bob.run("", "call", "finish_work_session", `{"summary": "Done.", "sessionId": "`+live.Sessions[0].ID+`"}`)
	ann.says(ann.run("", "memory", "list", "--json"), "api/b.go")
}

func TestATeammateJoinsLate(t *testing.T) {
	o := newOffice(t)
	eve, key := o.laptop(), o.key("eve", "review")
	eve.says(eve.run("", "context", "database access"), "not logged in")
	eve.says(eve.event("UserPromptSubmit", `, "prompt": "hello"`), "not logged in")
	eve.says(eve.event("UserPromptSubmit", `, "prompt": "hello"`), "!not logged in")
	eve.says(eve.doctor(), "not logged in")
	eve.run("", "remember", "Orders are soft-deleted.")
	eve.write("api/handlers/a.go", badWrite)

	for _, wrong := range [][]string{{"abumi_wrong", "login", o.url}, {"", "login", o.url, strings.TrimSpace(key)}, {key, "login", "http://team.invalid"}} {
		if out, err := eve.try(wrong[0], wrong[1:]...); err == nil || strings.Contains(out, strings.TrimSpace(key)) {
			t.Errorf("%q: %v: %s", wrong[1:], err, out)
		}
	}
	eve.says(eve.run("\ufeff"+strings.TrimSpace(key)+"\r\n", "login", o.url), "abumi upload")
	if info, err := os.Stat(filepath.Join(eve.Env["ABUMI_HOME"], "logins.json")); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the login is kept as %v, %v", info, err)
	}
	eve.says(eve.run("", "upload"), "1 memory added", "1 alert")
	eve.says(eve.run("", "upload"), "0 memories added, 1 there already")
	eve.says(eve.run("", "alerts"), ": 1 block ")
	eve.run("", "remember", "Refunds are manual.")

	own := laptop{t: t, Fixture: projecttest.New(t, projecttest.Shop+"-- .abumi/config.yaml --\nproject: p_own\n")}
	own.Env["ABUMI_HOME"] = eve.Env["ABUMI_HOME"]
	o.turn(fair)
	own.run("", "remember", "This one is private.")
	own.write("api/a.go", "package main\n")
	if calls := o.turn(fair); len(calls) > 0 {
		t.Errorf("another project made the calls %q", calls)
	}

	eve.run("", "logout")
	eve.says(eve.run("", "memory", "list"), "soft-deleted", "!Refunds")
}

func TestDoctorFindsAHookAndAnMCPServerApart(t *testing.T) {
	o := newOffice(t)
	ann := o.laptop()
	ann.env = []string{"ABUMI_API_URL=" + o.url, "ABUMI_API_KEY=" + o.key("ann", "write")}
	ann.says(ann.doctor(), "warn  variables", "!split")
	ann.event("UserPromptSubmit", `, "prompt": "hello"`)
	agent, err := mcp.NewClient(&mcp.Implementation{Name: "editor"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: abumi(ann.Fixture, "mcp")}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer agent.Close()
	if _, err := agent.CallTool(t.Context(), &mcp.CallToolParams{Name: "recall"}); err != nil {
		t.Fatal(err)
	}
	ann.says(ann.doctor(), "the hook last used "+o.url+", and the MCP server the local store")
}
