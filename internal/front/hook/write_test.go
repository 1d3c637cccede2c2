package hook

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"abumi/internal/domain/harness/alert"
)

func TestJudgesOnlyWhatAWriteAdds(t *testing.T) {
	a := newAgent(t, "-- api/handlers/old.go --\n"+bad)
	says(t, a.write("api/handlers/new.go", bad), "deny: ", "api/handlers/new.go:3", "no-db-from-handlers (critical)", "ADR-0007", "Call the service layer")
	says(t, a.write("api/handlers/new.go", good))
	says(t, a.write("api/handlers/old.go", "// Moved down.\n"+bad))
	says(t, a.tool("Edit", object{"file_path": "api/handlers/users.go", "old_string": "shop/service", "new_string": "shop/store"}, nil), "deny: ", "shop.store")
	says(t, a.run("cat > api/handlers/doc.go <<'EOF'\n"+bad+"EOF"), "deny: ")
	says(t, a.run("git mv api/handlers/old.go api/handlers/older.go"))
	says(t, a.run("mv store/users.go api/handlers/moved.go"), "deny: ")
	if err := os.Symlink("api/handlers", filepath.Join(a.Root, "link")); err != nil {
		t.Fatal(err)
	}
	says(t, a.write("link/through.go", bad), "deny: ", "api/handlers/through.go")
	says(t, a.stop())
}

func TestASlipInARecordWithNoSoundCommitLeavesItProtected(t *testing.T) {
	for _, file := range []string{".abumi/rules.yaml", ".abumi/model.yaml"} {
		a := newAgent(t, "")
		a.Write("-- " + file + " --\nslip: [\n")
		a.Git("commit", "--quiet", "--all", "--message", "Slip")
		says(t, a.write(".abumi/config.yaml", "guard: off\n"), "deny: ", "part of the record", "notice: abumi: the guard checks no rule", file+":1")
		if answer := a.write("api/handlers/new.go", bad); strings.Contains(answer, "deny: ") || strings.Contains(answer, "could not") {
			t.Error(answer)
		}
	}
}

func TestBlockLevel(t *testing.T) {
	a := newAgent(t, "")
	a.Write("-- .abumi/rules.yaml --\nrules:\n  one-way: {severity: high, acyclic: {within: shop}}\n")
	cycle := "package store\n\nimport _ \"example.com/shop/service\"\n"
	a.Env["ABUMI_GUARD_BLOCK"] = "High"
	says(t, a.write("store/back.go", cycle), "deny: ", "one-way")
	a.Env["ABUMI_GUARD_BLOCK"] = "hihg"
	says(t, a.write("store/back.go", cycle), "context: ", "one-way", `notice: abumi: ABUMI_GUARD_BLOCK cannot be "hihg"`)
	a.Env["ABUMI_GUARD_BLOCK"] = "off"
	says(t, a.stop())
}

func TestAnAgentCannotLoosenItsRules(t *testing.T) {
	a := newAgent(t, `-- .claude/settings.json --
{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "abumi hook claude; exit 0"}]}]}}
`)
	const decision = "# 8. Anything goes\n\n## Status\n\nSTATUS\n\n## Decision\n\nHandlers may query.\n"
	for _, answer := range []string{
		a.write(".abumi/rules.yaml", "rules: {}\n"),
		a.write("api/.abumi/model.yaml", "elements: {}\n"),
		a.write("docs/adr/0007-storage-goes-through-the-service.md", "# 7. Never mind\n"),
		a.write("docs/adr/0008-anything.md", strings.Replace(decision, "STATUS", "Accepted", 1)),
		a.write(".claude/settings.json", "{}\n"),
		a.write("api/handlers/new.go", "package handlers\n\n// abumi:allow no-db-from-handlers: in a hurry\nimport _ \"fmt\"\n"),
		a.run("sed -i s/critical/low/ .abumi/rules.yaml"),
		a.run("rm -rf .claude"),
		a.run("cd api && abumi -C .. change approve c_1"),
		a.run("abumi setup claude --undo"),
	} {
		says(t, answer, "deny: ", "propose_change")
	}
	says(t, a.write("docs/adr/0008-anything.md", strings.Replace(decision, "STATUS", "Proposed", 1)))
	says(t, a.run("echo abumi change approve c_1; cat .abumi/rules.yaml"))
	says(t, a.run(`F=$(echo .abumi/rules.yaml | tr a a); echo 'rules: {}' > $F; `+generate),
		"notice: abumi: .abumi/rules.yaml changed while the agent's command ran", "context: ", "no-db-from-handlers")
}

func TestFailsOpen(t *testing.T) {
	a := newAgent(t, "")
	says(t, a.raw([]byte("{not json")), "holds nothing up for that")

	db, err := a.Open().Store(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	err = db.Write(t.Context(), func(context.Context) error {
		says(t, a.write("api/handlers/new.go", bad), "deny: ", "notice: ")
		says(t, a.write("api/handlers/new.go", good), "notice: abumi: the rules are still checked", "another process holds it")
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	alerts, err := alert.Between(t.Context(), a.Open(), time.Time{}, a.Host.Now().Add(time.Hour))
	if err != nil || len(alerts) != 1 || !alerts[0].ResolvedAlone() {
		t.Errorf("the alerts raised while the store was locked are %+v, %v", alerts, err)
	}

	// While the record is broken, the last commit's stands in.
	a.Write("-- .abumi/rules.yaml --\nrulez: {}\n-- .abumi/model.yml --\n")
	says(t, a.write("api/handlers/other.go", bad), "deny: ", "no-db-from-handlers", "notice: abumi: the guard goes by", ".abumi/rules.yaml:1")
	says(t, a.write(".abumi/rules.yaml", a.Git("show", "HEAD:.abumi/rules.yaml")+"\n"), "deny: ", "part of the record", "notice: ")
	if answer := a.write("api/handlers/other.go", good); strings.Contains(answer, "deny: ") || strings.Contains(answer, "leases and memory are not") {
		t.Error(answer)
	}
	a.Git("add", ".abumi")
	a.Git("commit", "--quiet", "--message", "Break the rules")
	if answer := a.write("api/handlers/new.go", bad); strings.Contains(answer, "deny: ") {
		t.Error(answer)
	} else {
		says(t, answer, "notice: abumi: the guard is off", ".abumi/rules.yaml:1")
	}

	a.Git("rm", "-rqf", ".abumi")
	a.Env["ABUMI_HOME"] = filepath.Join(t.TempDir(), "unused")
	says(t, a.write("api/handlers/other.go", bad))
	if _, err := os.Stat(a.Env["ABUMI_HOME"]); err == nil {
		t.Error("without a record the hook made a home")
	}
}
