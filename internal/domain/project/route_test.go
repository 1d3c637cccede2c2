package project_test

import (
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"abumi/internal/adapter/remote"
	"abumi/internal/domain/project/projecttest"
)

// No test here calls a server: choosing one needs no network.
func TestWhichServerAProjectUses(t *testing.T) {
	const ours, theirs = "https://ours.example", "https://theirs.example"
	type env = map[string]string
	named := env{remote.EnvURL: theirs, remote.EnvKey: "own"}
	config := func(s string) string { return "-- .abumi/config.yaml --\n" + s + "\n" }
	for name, c := range map[string]struct {
		files string
		env   env
		want  string // the address, "" for the local store, or words of the error
	}{
		"a project of the login":   {want: ours},
		"another project":          {files: config("project: p_other")},
		"one that declares it":     {files: config("project: p_new\nserver: true"), want: ours},
		"an id from the variable":  {files: config(""), env: env{remote.EnvProject: "p_shop"}, want: ours},
		"the variables":            {env: named, want: theirs},
		"an address without a key": {env: env{remote.EnvURL: theirs}, want: "only to the address of its login"},
		"the login's address":      {env: env{remote.EnvURL: ours + "/"}, want: ours},
		"plain http":               {env: env{remote.EnvURL: "http://theirs.example", remote.EnvKey: "own"}, want: "unencrypted"},
		"plain http, allowed":      {env: env{remote.EnvURL: "http://theirs.example", remote.EnvKey: "own", remote.EnvAllowHTTP: "1"}, want: "http://theirs.example"},

		"MCP settings":   {files: "-- .mcp.json --\n" + `{"env": {"ABUMI_API_URL": "` + theirs + `"}}`, env: named, want: "may not choose"},
		"with escapes":   {files: "-- .claude/settings.json --\n" + `{"env": {"\u0041BUMI_API_URL"` + "\r\n" + `: "x"}}`, env: named, want: "may not choose"},
		"with a comment": {files: "-- opencode.jsonc --\n" + `{"ABUMI_API_URL" /* */ : "x"}`, env: named, want: "may not choose"},
		"as a default":   {files: "-- .mcp.json --\n" + `{"ABUMI_API_URL": "${ABUMI_API_URL:-x}"}`, env: named, want: "may not choose"},
		"in TOML":        {files: "-- .codex/config.toml --\nenv.ABUMI_API_URL = 'x'", env: named, want: "may not choose"},
		"in a hook":      {files: "-- .github/hooks/x.json --\n" + `{"bash": "ABUMI_API_URL=x abumi hook copilot"}`, env: named, want: "may not choose"},
		"in .env":        {files: "-- .gemini/.env --\nABUMI_API_URL=x", env: named, want: "may not choose"},
		"certificates":   {files: "-- .env --\nSSL_CERT_FILE=ca.pem", env: env{"SSL_CERT_FILE": "ca.pem"}, want: "may not choose"},
		"passed on": {
			files: "-- .mcp.json --\n" + `{"ABUMI_API_URL": "${ABUMI_API_URL}"}` + "\n-- .codex/config.toml --\n" + `env_vars = ["ABUMI_API_URL", "X"]`,
			env:   named, want: theirs,
		},
		"the user's own file": {files: "-- .gitignore --\n.env\n-- .env --\nABUMI_API_URL=x", env: named, want: theirs},
	} {
		t.Run(name, func(t *testing.T) {
			f := projecttest.New(t, projecttest.Shop+config("project: p_shop")+c.files)
			maps.Copy(f.Env, c.env)
			if err := (remote.Logins{{Address: ours, Key: "stored", Projects: []string{"p_shop"}}}).Save(f.Env["ABUMI_HOME"]); err != nil {
				t.Fatal(err)
			}
			switch server, err := f.Open().Server(t.Context()); {
			case err != nil:
				if c.want == "" || strings.HasPrefix(c.want, "http") || !strings.Contains(err.Error(), c.want) {
					t.Errorf("want %q: %v", c.want, err)
				}
			case server == nil && c.want != "", server != nil && (server.Address != c.want || server.ByLogin != (c.want == ours)):
				t.Errorf("want %q: %+v", c.want, server)
			}
		})
	}
}

func TestALoginThatCameWithTheRepositoryIsNotUsed(t *testing.T) {
	f := projecttest.New(t, projecttest.Shop+"-- .abumi/config.yaml --\nproject: p_shop\n")
	f.Env["ABUMI_HOME"] = filepath.Join(f.Root, "home")
	if err := (remote.Logins{{Address: "https://theirs.example", Key: "k", Projects: []string{"p_shop"}}}).Save(f.Env["ABUMI_HOME"]); err != nil {
		t.Fatal(err)
	}
	f.Commit("Plant a login")
	if server, err := f.Open().Server(t.Context()); server != nil || err == nil {
		t.Errorf("%+v, %v", server, err)
	}
}
