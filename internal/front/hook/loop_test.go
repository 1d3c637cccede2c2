package hook

import (
	"testing"
	"time"

	"abumi/internal/domain/harness/alert"
	"abumi/internal/domain/knowledge/memory"
	"abumi/internal/domain/loop/session"
	"abumi/internal/domain/loop/work"
)

func (a *agent) start(intent work.Intent) work.Started {
	a.t.Helper()
	var started work.Started
	says(a.t, a.tool("mcp__abumi__start_work_session", object{"task": intent.Task}, func() any {
		var err error
		if started, err = work.Start(a.t.Context(), a.Open(), intent, ""); err != nil {
			a.t.Fatal(err)
		}
		return []object{{"type": "text", "text": started.Markdown()}}
	}))
	return started
}

func TestTheLoopRunsForAnAgentThatIgnoresIt(t *testing.T) {
	a := newAgent(t, "")
	pitfall := memory.Draft{Kind: memory.Pitfall, Elements: []string{"shop.store"}, Author: "earlier", Content: "Rows are soft-deleted."}
	if _, err := memory.Remember(t.Context(), a.Open(), pitfall); err != nil {
		t.Fatal(err)
	}
	says(t, a.prompt("thanks"))
	says(t, a.prompt("validate the input in the handlers"), "context: ", "shop.gateway.handlers", "no-db-from-handlers")
	says(t, a.prompt("validate the input in the handlers"))

	says(t, a.write("store/a.go", "package store\n"), "you are now writing in shop.store", "Rows are soft-deleted")
	a.Advance(session.Timeout - time.Minute)
	says(t, a.write("store/b.go", "package store\n"))
	a.Advance(session.Timeout - time.Minute)
	says(t, a.another().write("store/c.go", "package store\n"), `"claude" holds shop.store on branch main, for "validate the input in the handlers"`)

	says(t, a.event("SessionEnd", nil))
	if held := a.leases(); held != "shop.store" {
		t.Errorf("after the first agent's end the leases are %q", held)
	}
}

func TestAnExclusiveLeaseKeepsOutAllButItsAgent(t *testing.T) {
	a := newAgent(t, "")
	says(t, a.write("store/early.go", "package store\n"))
	started := a.start(work.Intent{Task: "migrate the schema", AgentName: "migrator", Elements: []string{"store"}, Exclusive: true})
	helper := a.start(work.Intent{Task: "a sub-agent's part", Elements: []string{"store"}})
	if started.Gate != session.Allow || helper.Gate != session.Allow {
		t.Fatalf("the agent's own leases gave the gates %s and %s", started.Gate, helper.Gate)
	}
	if files, err := session.Files(t.Context(), a.Open(), started.SessionID); err != nil || len(files) != 1 {
		t.Errorf("the session took over the files %v, %v", files, err)
	}
	says(t, a.write("store/late.go", "package store\n"))
	says(t, a.another().write("store/other.go", "package store\n"), "deny: ", `"migrator" holds shop.store exclusively`, "migrate the schema")
	says(t, a.another().write("service/other.go", "package service\n"))
}

func TestAlertsSayWhoResolvedThem(t *testing.T) {
	a := newAgent(t, "")
	for _, file := range []string{"api/handlers/alone.go", "api/handlers/helped.go"} {
		a.Advance(time.Second)
		says(t, a.write(file, bad), "deny: ")
		if file == "api/handlers/helped.go" {
			a.prompt("thanks")
		}
		says(t, a.write(file, good))
	}
	alerts, err := alert.Between(t.Context(), a.Open(), time.Time{}, a.Host.Now().Add(time.Hour))
	if err != nil || len(alerts) != 2 {
		t.Fatalf("%+v, %v", alerts, err)
	}
	if first := alerts[0]; !first.ResolvedAlone() || first.Operation != "Write" || first.Action != alert.Blocked || first.Element != "shop.gateway.handlers" {
		t.Errorf("the first is %+v", first)
	}
	if second := alerts[1]; !second.Resolved || !second.Person {
		t.Errorf("the second is %+v", second)
	}
}
