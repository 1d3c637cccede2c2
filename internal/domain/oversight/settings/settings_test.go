package settings_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"abumi/internal/domain/oversight/settings"
)

func load(t *testing.T, name, content string) (*settings.Settings, error) {
	t.Helper()
	home := t.TempDir()
	if err := os.WriteFile(filepath.Join(home, name), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return settings.Load(home)
}

func TestOnlyWhatIsMarkedIsLocal(t *testing.T) {
	s, err := load(t, settings.File, `
local: [http://localhost:11434, https://gateway.example/own/]
models:
  listed: {url: http://localhost:11434/v1, model: m}
  proxy: {url: http://localhost:4000/v1, model: m}
  claude: {url: http://gpu.example/v1, model: m, local: true}
agents:
  claude: {command: [claude-agent-acp]}
`)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]bool{"listed": true, "proxy": false, "models:claude": true, "agents:claude": false, "claude": false, "missing": false, "": false} {
		if s.IsLocal(name, "") != want {
			t.Errorf("%q is local: %v", name, !want)
		}
	}
	for address, want := range map[string]bool{
		"http://LOCALHOST:11434/v1": true, "https://gateway.example/own/v1": true,
		"http://localhost:1143/v1": false, "http://localhost:11434@other.example/": false, "https://gateway.example/owner": false, "https://gateway.example/own/../other": false,
	} {
		if s.IsLocal("listed", address) != want {
			t.Errorf("%s is local: %v", address, !want)
		}
	}
}

func TestMistakesNameTheirRemedy(t *testing.T) {
	for content, want := range map[string]string{
		"local: localhost:11434":               "settings.yaml:1:8: local takes http",
		"models: {a: {url: http://a.example}}": "add model",
		"toolServers: {a: {}}":                 "either url or command",
		"agents: {a: {keyEnv: sk-1234}}":       "and not the key",
		"modles: {}":                           "models",
	} {
		if _, err := load(t, settings.File, content); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "sk-1234") {
			t.Errorf("%s gives %v, want %q", content, err, want)
		}
	}
	if _, err := load(t, "settings.yml", ""); err == nil {
		t.Error("a file whose name is nearly right is passed over")
	}
}
