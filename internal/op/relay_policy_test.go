package op_test

import (
	"regexp"
	"strings"
	"testing"

	"abumi/internal/op"
)

func TestTheMergedPolicyHoldsForRelaysThatAreCalledDirectly(t *testing.T) {
	c := newCrew(t)
	ann, key, reviewer := c.join(c.clone(), "ann", op.Write), c.server.Key(op.Write, "bob"), c.server.Key(op.Review, "eve")
	ann.agent("remember", `{"content": "The fault hit CUST-004211 first."}`)
	ann.agent("start_work_session", `{"task": "hide the zebra ledger", "elements": ["store"], "exclusive": true}`)
	const policy = `
-- .abumi/policy.yaml --
rules:
  customers: {redact: {text: 'CUST-\d{6}', at: [output]}}
  ledger: {deny: {text: 'zebra ledger', at: [output]}}
  no-sessions: {deny: {tool: start_work_session}}
  prices: {ask: {text: 'price', at: [save]}}
`
	c.origin.Write(policy)
	c.origin.Commit("Add a policy")
	c.server.Must(key, "sync_project", `{}`)
	direct := func(name, arguments, want, unwanted string) {
		t.Helper()
		if said := c.server.Post(key, name, arguments).Body; !strings.Contains(said, want) || strings.Contains(said, unwanted) {
			t.Errorf("%s: want %q and not %q in %s", name, want, unwanted, said)
		}
	}
	direct("relay_memory_page", `{"after": ""}`, "The fault hit", "004211")
	direct("relay_start", `{"intent": {"task": "tune the queries"}}`, "no-sessions", "sessionId")
	direct("relay_visit", `{"client": "talk", "elements": ["shop.store"]}`, `"exclusive":true`, "zebra")
	direct("relay_remember", `{"content": "The price is secret."}`, "q_", `"memory"`)

	// A client that has the rule asks once, and the server does not ask again.
	ann.Write(policy)
	const lesson = `{"content": "The price is rounded down."}`
	_, err := ann.try(op.Caller{Name: "bot"}, "remember", lesson)
	if err == nil {
		t.Fatal("nobody was asked")
	}
	c.server.Must(reviewer, "answer_question", `{"id": "`+regexp.MustCompile(`q_\w{12}`).FindString(err.Error())+`", "option": "allow"}`)
	ann.agent("remember", lesson, "m_")
}
