//go:build clients

package clients

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"abumi/acceptance/scripted"
	"abumi/internal/domain/project/projecttest"
	"abumi/internal/front/httpapi/httpapitest"
	"abumi/internal/op"
)

// TestClaudeOverHTTP is a cloud agent: it has a key and an address, and no abumi of its own.
func TestClaudeOverHTTP(t *testing.T) {
	m := scripted.NewMachine(t, scripted.Installation{}, projecttest.Shop)
	m.Vars["PATH"], m.Vars["XDG_CACHE_HOME"] = "/usr/bin:/bin", t.TempDir()
	s := httpapitest.Start(t, m.Host, m.Root)
	key := s.Key(op.Admin, "ann")
	claude := scripted.Claude("--mcp-config", fmt.Sprintf(
		`{"mcpServers": {"abumi": {"type": "http", "url": "%s/mcp?profile=coding", "headers": {"X-API-Key": %q}}}}`, s.URL, key))

	model, env := m.Serve(claude,
		scripted.Always(claude.MCP("abumi", "start_work_session", scripted.Object{"task": scripted.Prompt, "elements": []string{"handlers"}})),
		func(request string) scripted.Turn {
			session := regexp.MustCompile(`\bs_[a-z2-7]{12}\b`).FindString(request)
			return claude.MCP("abumi", "finish_work_session", scripted.Object{"sessionId": session, "summary": "Orders have an endpoint now."})
		})
	t.Log(m.Run(scripted.Installed(t, "clients", claude.Program), claude.Args, env...))

	recalled := s.Post(key, "recall", `{"query": "orders endpoint"}`).Body
	m.Expect(map[string]bool{
		"the briefing reaches the model":          model.Heard(0, "no-db-from-handlers"),
		"the summary is kept on the server":       strings.Contains(recalled, "Orders have an endpoint now."),
		"it names the client and the key's owner": strings.Contains(recalled, `"author":"claude-code for ann"`),
	})
}
