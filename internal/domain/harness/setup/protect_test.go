package setup_test

import (
	"strings"
	"testing"

	"abumi/internal/adapter/client/roster"
	"abumi/internal/domain/harness/setup"
)

func TestDisturbs(t *testing.T) {
	s := newSite(t, files{".claude/settings.local.json": "{}"})
	_, err := s.at().Wire(t.Context(), setup.Request{Clients: roster.Names(), Git: true})
	s.must(err)
	for _, c := range []struct {
		file, old, replacement string
		disturbs               bool
	}{
		{claudeSettings, "{", `{"model": "x",`, false},
		{claudeSettings, `"Stop": [`, `"Stop": [{"hooks": [{"command": "mine"}]},`, false},
		{claudeSettings, "\n", "\r\n", false},
		{claudeSettings, "Write|", "", true},
		{claudeSettings, "hook claude", "hook claude >/dev/null", true},
		{claudeSettings, `"timeout": 30`, `"timeout": 0.001`, true},
		{claudeSettings, `"timeout"`, `"async": true, "timeout"`, true},
		{claudeSettings, "\n  }\n}", "\n  }, \"hooks\": {}}", true},
		{claudeSettings, "{", "{ // breaks it", true},
		{claudeSettings, "{", "", true},
		{".claude/settings.local.json", "{", `{"disableAllHooks": true`, true},
		{".claude/settings.local.json", "{", `{"disableAllHooks": false`, false},
		{".claude/settings.local.json", "{", `{"env": {"ABUMI_GUARD_BLOCK": "off"}`, true},
		{".mcp.json", `"abumi": {`, `"other": {}, "abumi": {`, false},
		{".mcp.json", `"mcp"`, `"version"`, true},
		{".gemini/settings.json", "{", "{ // fine", false},
		{".gemini/settings.json", "{", `{"hooksConfig": {"disabled": ["abumi"]},`, true},
		{codexConfig, "[mcp", "model = 'x'\n[mcp", false},
		{codexConfig, "[mcp", "features.hooks = false\n[mcp", true},
		{".github/hooks/abumi.json", `"version": 1`, `"version": 2`, true},
		{".opencode/plugins/abumi.js", "throw new", "void new", true},
		{".git/hooks/pre-commit", "# <<< abumi\n", "# <<< abumi\nmake lint\n", false},
		{".git/hooks/pre-commit", "|| exit", "|| true", true},
	} {
		before := s.get(c.file)
		after := strings.Replace(before, c.old, c.replacement, 1)
		for _, name := range []string{c.file, strings.ToUpper(c.file)} {
			reason := setup.Disturbs(name, []byte(before), []byte(after))
			if after == before || !setup.IsWiring(name) || (reason != "") != c.disturbs {
				t.Errorf("%s with %q for %q: reason %q, want one: %v", name, c.replacement, c.old, reason, c.disturbs)
			}
		}
	}
	if setup.Disturbs(claudeSettings, []byte(s.get(claudeSettings)), nil) == "" {
		t.Error("deleting the settings is taken for harmless")
	}
	if setup.IsWiring("src/.claude/settings.json") || setup.IsWiring("main.go") {
		t.Error("an ordinary file is taken for wiring")
	}
}
