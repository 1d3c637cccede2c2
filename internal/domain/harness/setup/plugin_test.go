package setup_test

import (
	"path/filepath"
	"testing"

	"abumi/internal/adapter/client"
	"abumi/internal/base/golden"
)

// The Claude Code plugin that the repository offers is what setup writes.
func TestPluginIsTheSameWiring(t *testing.T) {
	s := newSite(t, nil)
	s.wire("claude")
	for file, want := range (files{
		"hooks/hooks.json":      s.get(claudeSettings),
		".mcp.json":             s.get(".mcp.json"),
		"skills/abumi/SKILL.md": client.SkillIn("").Text,
	}) {
		golden.Check(t, filepath.Join("../../../../plugin", file), []byte(want))
	}
}
