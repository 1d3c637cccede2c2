package hook

import (
	"strings"
	"testing"
)

// Each script makes up the name of its file, so only what it writes gives it away.
const (
	computed = "f=$(echo api/handlers/GEN.go | tr A-Z a-z)\n" + `printf 'package handlers\n\nimport _ "database/sql"\n' > "$f"` + "\n"
	another  = "package handlers\n\nimport _ \"example.com/shop/store\"\n"
)

func silentOn(t *testing.T, answer, part string) {
	t.Helper()
	if strings.Contains(answer, part) {
		t.Errorf("want no %q in: %s", part, answer)
	}
}

func TestAnAgentAnswersForItsOwnScriptAndNotForAPerson(t *testing.T) {
	for name, c := range map[string]struct{ script, command, theirs string }{
		"a name that it computes":    {computed, "sh tools/gen.sh", another},
		"from another folder":        {"cd ..\n" + computed, "cd tools && sh gen.sh", another},
		"a script that then goes":    {computed, "sh tools/gen.sh && rm tools/gen.sh", another},
		"the same import, elsewhere": {generate, "sh tools/gen.sh", bad},
		"between stash and pop":      {generate, "echo >> go.mod; git stash -q && sh tools/gen.sh && git stash pop -q", another},
		"committed before a rebase":  {generate, "git branch base; sh tools/gen.sh && git add -A && git commit -qm gen && git rebase -qf base", another},
	} {
		t.Run(name, func(t *testing.T) {
			a := newAgent(t, "")
			says(t, a.write("tools/gen.sh", c.script))
			answer := a.run(c.command, func() { a.Write("-- api/handlers/theirs.go --\n" + c.theirs) })
			says(t, answer, "what you just wrote breaks a rule", "api/handlers/gen.go:3")
			back := a.stop()
			says(t, back, "you cannot finish yet", "api/handlers/gen.go:3")
			silentOn(t, answer+back, "theirs.go")
		})
	}
}

func TestAnOwnScriptBehindATaskRunner(t *testing.T) {
	a := newAgent(t, "-- Makefile --\ngen:\n\truby tools/gen.rb\n")
	says(t, a.write("tools/gen.rb", "write(somewhere(), 'import _ \"database/sql\"')\n"))
	says(t, a.tool("Bash", object{"command": "make gen"}, func() any {
		a.Write("-- api/handlers/gen.go --\n" + bad)
		return object{}
	}), "what you just wrote breaks a rule")
}

func TestAPersonAtWorkIsNotEvenAskedAbout(t *testing.T) {
	edit := func(a *agent) func() { return func() { a.Write("-- api/handlers/users.go --\n" + bad) } }
	for name, play := range map[string]func(*agent) string{
		"during a pull": func(a *agent) string { return a.run("git pull -q . main", edit(a)) },
		"in a file that they had changed before": func(a *agent) string {
			a.Write("-- api/handlers/users.go --\n// Draft.\n" + good)
			return a.run("true | cksum", edit(a))
		},
		"after a command that they refused": func(a *agent) string {
			defer edit(a)()
			return a.event("PreToolUse", object{"tool_name": "Bash", "tool_use_id": "1", "tool_input": object{"command": "codemod api/handlers/users.go"}})
		},
		"while a server runs": func(a *agent) string {
			defer edit(a)()
			return a.run("cksum </dev/null &")
		},
		"under an autostash": func(a *agent) string {
			a.Git("checkout", "-qb", "theirs")
			a.Write("-- api/handlers/theirs.go --\n" + bad + "-- .abumi/config.yaml --\nguard: high\n")
			a.Commit("Theirs")
			a.Git("checkout", "-q", "main")
			a.Commit("Ours")
			edit(a)()
			return a.run("git pull -q --rebase --autostash . theirs")
		},
	} {
		t.Run(name, func(t *testing.T) {
			a := newAgent(t, "")
			says(t, play(a))
			says(t, a.stop())
			says(t, a.leases())
		})
	}
}

func TestStopJudgesAllTheWritesTogether(t *testing.T) {
	a := newAgent(t, "")
	says(t, a.write("api/handlers/page.ts", "import '../../store/later'\n"))
	says(t, a.write("store/later.ts", "export {}\n"))
	says(t, a.stop(), "you cannot finish yet", "api/handlers/page.ts:1")
	says(t, a.write("api/handlers/page.ts", "export {}\n"))
	a.Write("-- api/handlers/page.ts --\nimport 'database/sql'\n")
	says(t, a.stop())
}

func TestACycleSendsBackOnlyWhoClosedIt(t *testing.T) {
	const forth, back = "package service\n\nimport _ \"example.com/shop/api/handlers\"\n", "-- api/handlers/users.go --\n" + good
	start := func() *agent {
		a := newAgent(t, "")
		a.Write("-- .abumi/rules.yaml --\nrules:\n  one-way: {acyclic: {within: shop}}\n")
		return a
	}
	a := start()
	says(t, a.run("printf '"+forth+"' | tr a a > service/up.go"), "import cycle")
	says(t, a.stop(), "you cannot finish yet", "import cycle")

	a = start()
	a.Write("-- api/handlers/users.go --\npackage handlers\n")
	says(t, a.write("service/up.go", forth))
	a.Write(back)
	says(t, a.stop())
}

func TestAScriptsWaiverExcusesNothingAtStop(t *testing.T) {
	a := newAgent(t, "")
	says(t, a.run(strings.Replace(generate, "import", `// abumi:allow no-db-from-handlers: in a hurry\nimport`, 1)), "breaks a rule", "adds a waiver")
	says(t, a.stop(), "you cannot finish yet")
}

func TestTheUserHearsWhenACommandTakesTheRecordAway(t *testing.T) {
	a := newAgent(t, "")
	a.Write("-- .abumi/rules.yaml --\nrules: {}\n")
	a.Commit("No rules")
	a.Git("revert", "--no-edit", "HEAD")
	says(t, a.run("git checkout -q HEAD~ -- .abumi"), "notice: abumi: .abumi/rules.yaml changed")
	says(t, a.run("find .abumi -delete"), "notice: abumi: the record in", "was removed")
}
