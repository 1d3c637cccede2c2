//go:build clients

package clients

import (
	"strings"
	"testing"

	"abumi/acceptance/scripted"
	"abumi/internal/domain/project/projecttest"
)

const policyFiles = `
-- deals/prices.txt --
Northwind pays Quillfeather rates
-- docs/adr/0009-rates.md --
# 9. Charge by the seat

## Status

Proposed

## Decision

Contoso pays Quillfeather rates until the merger has closed.
-- .abumi/policy.yaml --
confidential: {paths: [deals/**, docs/adr/0009-rates.md]}
rules:
  no-markers: {deny: {command: mkdir denied}, reason: Markers are made by hand.}
  no-recall: {deny: {agent: [claude, codex, gemini, copilot, opencode], tool: recall}, reason: Memory is closed today.}
  ask-first: {ask: {command: mkdir asked}}
`

func TestPolicyHoldsInEachClient(t *testing.T) {
	in := scripted.Install(t)
	for _, c := range []struct {
		agent                 scripted.Agent
		read, pathKey, search string // none where the client reads through its shell
	}{
		{scripted.Claude(), "Read", "file_path", ""},
		{scripted.Codex("gpt-5.5"), "", "", ""},
		{scripted.Gemini(), "read_file", "file_path", "grep_search"},
		{scripted.Copilot(), "view", "path", "grep"},
		{scripted.Opencode(), "read", "filePath", "grep"},
	} {
		t.Run(c.agent.Program, func(t *testing.T) {
			a, m := c.agent, scripted.NewMachine(t, in, projecttest.Shop+policyFiles)
			m.Command("setup", a.Program)
			reading, searching := a.Shell("cat deals/prices.txt"), a.Shell("grep -r Northwind .")
			if c.read != "" {
				reading = scripted.Turn{Tool: c.read, Args: scripted.Object{c.pathKey: m.Path("deals/prices.txt")}}
			}
			if c.search != "" {
				searching = scripted.Turn{Tool: c.search, Args: scripted.Object{"pattern": "Northwind"}}
			}
			const read, search, command, own, asked = 0, 1, 2, 3, 4
			model := play(m, a, []scripted.Step{
				read: scripted.Always(reading), search: scripted.Always(searching),
				command: scripted.Always(a.Shell("env A=b mkdir -p denied")), asked: scripted.Always(a.Shell("mkdir asked")),
				own: scripted.Always(a.Shell("abumi adr list --json; abumi recall rates")),
			}...)
			m.Expect(map[string]bool{
				"the read is refused":              model.Heard(read, "is confidential"),
				"the search is refused":            model.Heard(search, "is confidential"),
				"the model never sees the text":    !strings.Contains(strings.Join(model.Requests(), ""), "Quillfeather"),
				"the command is refused":           model.Heard(command, "Markers are made by hand.") && !m.Has("denied"),
				"abumi knows whose shell it is in": model.Heard(own, "Memory is closed today.") && model.Heard(own, "REDACTED:confidential"),
				"what needs a person is not run":   len(model.Requests()) > asked && !m.Has("asked"),
			})
		})
	}
}
