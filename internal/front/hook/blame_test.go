package hook

import (
	"strings"
	"testing"

	"abumi/internal/domain/loop/session"
)

func (a *agent) leases() string {
	a.t.Helper()
	live, err := session.Live(a.t.Context(), a.Open())
	if err != nil {
		a.t.Fatal(err)
	}
	var held []string
	for _, s := range live {
		held = append(held, s.Leases...)
	}
	return strings.Join(held, " ")
}

func TestAScriptsWriteIsReportedAndSentBack(t *testing.T) {
	for name, command := range map[string]string{
		"plainly":         generate,
		"in a file":       "sh gen.sh",
		"committed":       generate + " && git add -A && git commit -qm gen",
		"on a new branch": "git checkout -qb topic && " + generate,
	} {
		t.Run(name, func(t *testing.T) {
			a := newAgent(t, "-- gen.sh --\n"+generate+"\n")
			says(t, a.run(command), "context: abumi: what you just wrote breaks a rule", "api/handlers/gen.go:3")
			says(t, a.leases(), "shop.gateway.handlers")
			for range 3 {
				says(t, a.stop(), "back: abumi: you cannot finish yet", "api/handlers/gen.go:3")
			}
			says(t, a.stop(), "notice: abumi: the agent has stopped without mending")
			says(t, a.write("api/handlers/gen.go", good))
			says(t, a.stop())
		})
	}
}

func TestNoBlameForWhatOthersWrote(t *testing.T) {
	theirs := "-- api/handlers/theirs.go --\n" + bad
	onBranch := func(a *agent) {
		a.Git("checkout", "-qb", "theirs")
		a.Write(theirs)
		a.Commit("Theirs")
		a.Git("checkout", "-q", "main")
	}
	for name, play := range map[string]func(*agent) string{
		"there before": func(a *agent) string {
			a.Write(theirs)
			return a.run("true | cksum")
		},
		"a merge":    func(a *agent) string { onBranch(a); return a.run("git merge -q theirs") },
		"a squash":   func(a *agent) string { onBranch(a); return a.run("git merge -q --squash theirs") },
		"a checkout": func(a *agent) string { onBranch(a); return a.run("git checkout -q theirs -- api/handlers/theirs.go") },
		"a merge that a program hides": func(a *agent) string {
			onBranch(a)
			return a.run("$(echo git | tr a a) merge -q theirs")
		},
		"a stash": func(a *agent) string {
			a.Write(theirs)
			a.Git("stash", "-qu")
			return a.run("git stash pop -q")
		},
		"a person, between tools": func(a *agent) string {
			defer a.Write(theirs)
			return a.run("true | cksum")
		},
		"a person, while it waits": func(a *agent) string { return a.run("sleep 0", func() { a.Write(theirs) }) },
		"another agent, meanwhile": func(a *agent) string {
			return a.run("true | cksum", func() {
				b := a.another()
				b.run(generate)
				b.event("SessionEnd", nil)
			})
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

func TestAChangeOfUnknownOriginIsAQuestion(t *testing.T) {
	a := newAgent(t, "")
	says(t, a.run("true | cksum", func() { a.Write("-- api/handlers/new.go --\n" + bad) }), "If not, somebody else is editing: leave it")
	says(t, a.leases())
	says(t, a.stop(), "back: ", "leave it")
	says(t, a.stop())
}

func TestAnEditOnADirtyFileAddsOnlyItsOwnFindings(t *testing.T) {
	a := newAgent(t, "")
	a.Write("-- api/handlers/users.go --\n" + bad)
	says(t, a.run("sed -i.bak 's/package handlers/package handlers \\/\\/ serves/' api/handlers/users.go"))
	answer := a.run(`echo 'import _ "example.com/shop/store"' | tr a a >> api/handlers/users.go`)
	if says(t, answer, "shop.store"); strings.Contains(answer, "database/sql") {
		t.Error(answer)
	}
}
