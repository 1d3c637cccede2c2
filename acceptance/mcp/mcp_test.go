//go:build clients

// Package mcp has outside tools judge the server: the official conformance suite of MCP, its Inspector,
// and a validator of OpenAPI. Install them with `npm ci` in this folder, and run the tests with -tags clients.
package mcp

import (
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"abumi/internal/domain/project/projecttest"
	"abumi/internal/front/httpapi/httpapitest"
	"abumi/internal/op"
)

// balance starts two replicas behind a balancer with no stickiness. It adds the key, since the suite can send none.
func balance(t *testing.T) string {
	f := projecttest.New(t, projecttest.Shop)
	replicas := []*httpapitest.Server{httpapitest.Start(t, f.Host, f.Root), httpapitest.Start(t, f.Host, f.Root)}
	key := replicas[0].Key(op.Write, "ann")
	var turn atomic.Int32
	balancer := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		target, _ := url.Parse(replicas[turn.Add(1)%2].URL)
		r.SetURL(target)
		r.Out.Host = r.In.Host
		r.Out.Header.Set("X-API-Key", key)
	}})
	t.Cleanup(balancer.Close)
	return balancer.URL
}

// node runs a script of an installed package, with an empty home and environment.
func node(t *testing.T, script string, args ...string) string {
	t.Helper()
	script, err := filepath.Abs(filepath.Join("node_modules", script))
	if _, missing := os.Stat(script); err != nil || missing != nil {
		t.Fatal("the tools are not installed: run `npm ci` in acceptance/mcp")
	}
	cmd := exec.CommandContext(t.Context(), "node", append([]string{script}, args...)...)
	cmd.Dir = t.TempDir()
	cmd.Env = []string{"HOME=" + cmd.Dir, "NO_COLOR=1", "PATH=" + filepath.Dir(cmd.Path)}
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%q: %v\n%s", args, err, out)
	}
	return string(out)
}

// TestConformance names the scenarios that apply. The others need tools made for the suite,
// or what abumi does not offer: resources, prompts, completion, sampling, elicitation and tasks.
func TestConformance(t *testing.T) {
	address := balance(t) + "/mcp"
	passed := regexp.MustCompile(`Passed: [1-9]\d*/\d+, 0 failed`)
	for _, revision := range []struct {
		name, suite      string
		flags, scenarios []string
	}{
		{"2025-11-25", "@modelcontextprotocol/conformance", nil, []string{
			"server-initialize", "ping", "logging-set-level", "tools-list", "server-sse-multiple-streams", "dns-rebinding-protection",
		}},
		{"2026-07-28", "conformance-next", []string{"--spec-version", "2026-07-28"}, []string{
			"tools-list", "caching", "http-header-validation", "server-sse-multiple-streams", "dns-rebinding-protection",
			"sep-2164-resource-not-found", "input-required-result-unsupported-methods",
		}},
	} {
		for _, scenario := range revision.scenarios {
			t.Run(revision.name+"/"+scenario, func(t *testing.T) {
				t.Parallel()
				args := append([]string{"server", "--url", address, "--scenario", scenario}, revision.flags...)
				if out := node(t, revision.suite+"/dist/index.js", args...); !passed.MatchString(out) {
					t.Error(out)
				}
			})
		}
	}
}

func TestInspector(t *testing.T) {
	f := projecttest.New(t, projecttest.Shop)
	s := httpapitest.Start(t, f.Host, f.Root)
	key := s.Key(op.Write, "ann")
	for _, era := range []string{"legacy", "modern"} {
		t.Run(era, func(t *testing.T) {
			inspect := func(path string, args ...string) string {
				return node(t, "@modelcontextprotocol/inspector/clients/launcher/build/index.js", append([]string{
					"--cli", s.URL + path, "--transport", "http", "--protocol-era", era, "--header", "Authorization: Bearer " + key,
				}, args...)...)
			}
			if n := strings.Count(inspect("/mcp", "--method", "tools/list", "--strict"), `"inputSchema"`); n != len(op.Offered(op.Full)) {
				t.Errorf("it lists %d tools", n)
			}
			out := inspect("/mcp?profile=coding", "--method", "tools/call", "--tool-name", "start_work_session", "--tool-arg", "task=Add an endpoint to the handlers")
			if !strings.Contains(out, "no-db-from-handlers") {
				t.Error(out)
			}
		})
	}
}

func TestOpenAPI(t *testing.T) {
	f := projecttest.New(t, projecttest.Shop)
	document := httpapitest.Start(t, f.Host, f.Root).Do("GET", "/api/v1/openapi.json", "").Body
	for _, o := range op.All() {
		if strings.Contains(document, `"/api/v1/`+o.Name+`"`) == (o.Reach == op.Worktree) {
			t.Errorf("the document is wrong about %s", o.Name)
		}
	}
	file := filepath.Join(t.TempDir(), "openapi.json")
	if err := os.WriteFile(file, []byte(document), 0o600); err != nil {
		t.Fatal(err)
	}
	if out := node(t, "@seriousme/openapi-schema-validator/bin/validate-api-cli.js", file); !strings.Contains(out, `"valid": true`) {
		t.Error(out)
	}
}
