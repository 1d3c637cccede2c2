package op_test

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"abumi/internal/base/fault"
	"abumi/internal/domain/knowledge/memory"
	"abumi/internal/domain/knowledge/vault"
	"abumi/internal/domain/project/projecttest"
	"abumi/internal/domain/server/upload"
	"abumi/internal/front/httpapi/httpapitest"
	"abumi/internal/op"
)

const sharedShop = projecttest.Shop + `
-- .abumi/config.yaml --
project: p_shop
`

const billingBranch = `
-- billing/invoice.go --
package billing

// zebrafinch is source, which stays on its machine.
-- .abumi/model/billing.yaml --
within: shop
elements:
  billing: {kind: container, code: [billing/**]}
`

// crew is a server that hosts the shop, behind a proxy that keeps what it was sent.
type crew struct {
	t      *testing.T
	origin *projecttest.Fixture
	server *httpapitest.Server
	url    string

	mu   sync.Mutex
	sent bytes.Buffer
	lose string // the operation whose next answer is lost
}

func newCrew(t *testing.T) *crew {
	t.Helper()
	c := &crew{t: t, origin: projecttest.New(t, sharedShop)}
	c.server = httpapitest.Start(t, c.origin.Host, t.TempDir())
	c.server.Must(c.server.Key(op.Admin, "root"), "add_project", string(must(op.Marshal(map[string]string{"source": c.origin.Root}, false))))
	behind := httputil.NewSingleHostReverseProxy(must(url.Parse(c.server.URL)))
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := must(io.ReadAll(r.Body))
		r.Body, r.Host = io.NopCloser(bytes.NewReader(body)), strings.TrimPrefix(c.server.URL, "http://")
		c.mu.Lock()
		c.sent.Write(body)
		lost := c.lose != "" && strings.HasSuffix(r.URL.Path, c.lose)
		if lost {
			c.lose = ""
		}
		c.mu.Unlock()
		if lost {
			behind.ServeHTTP(httptest.NewRecorder(), r)
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		behind.ServeHTTP(w, r)
	}))
	t.Cleanup(proxy.Close)
	c.url = proxy.URL
	return c
}

// mate is a machine with a clone and a home of its own.
type mate struct {
	*projecttest.Fixture
	t *testing.T
}

func (c *crew) clone() mate {
	f := projecttest.New(c.t, "")
	f.Git("fetch", "--quiet", c.origin.Root, "main")
	f.Git("reset", "--quiet", "--hard", "FETCH_HEAD")
	return mate{f, c.t}
}

func (c *crew) join(m mate, owner string, scope op.Scope) mate {
	m.Env["ABUMI_API_URL"], m.Env["ABUMI_API_KEY"] = c.url, c.server.Key(scope, owner)
	return m
}

func (m mate) try(caller op.Caller, name, arguments string) (string, error) {
	all := op.All()
	result, err := all[slices.IndexFunc(all, func(o op.Operation) bool { return o.Name == name })].
		Invoke(m.t.Context(), &op.Call{Project: m.Open(), Caller: caller}, []byte(arguments))
	if err != nil {
		return "", err
	}
	return result.Markdown(), nil
}

// agent and person make a call that must succeed and say each of wants, or not say those that start with "!".
func (m mate) agent(name, arguments string, wants ...string) string {
	m.t.Helper()
	return m.as(op.Caller{Name: "bot"}, name, arguments, wants)
}

func (m mate) person(name, arguments string, wants ...string) string {
	m.t.Helper()
	return m.as(op.Caller{Person: true}, name, arguments, wants)
}

func (m mate) as(caller op.Caller, name, arguments string, wants []string) string {
	m.t.Helper()
	said, err := m.try(caller, name, arguments)
	if err != nil {
		m.t.Fatalf("%s %s: %v", name, arguments, err)
	}
	for _, want := range wants {
		if words, unwanted := strings.CutPrefix(want, "!"); strings.Contains(said, words) == unwanted {
			m.t.Errorf("%s %s: want %q in:\n%s", name, arguments, want, said)
		}
	}
	return said
}

func idIn(said, prefix string) string {
	return regexp.MustCompile(`\b` + prefix + `_[a-z2-7]{12}\b`).FindString(said)
}

func TestTheLoopReadsTheSameAloneAndOnAServer(t *testing.T) {
	walk := func(m mate) string {
		m.Git("config", "user.name", "ann")
		started := m.agent("start_work_session", `{"task": "tune the user queries", "elements": ["store"]}`)
		session := `"sessionId": "` + idIn(started, "s") + `"`
		proposed := m.agent("propose_change", `{"reason": "It needs it.", "operations": [{"op": "add_use", "element": "gateway", "to": "service"}]}`)
		said := []string{
			started, proposed,
			m.agent("remember", `{"content": "Queries time out after a second.", "title": "Timeout", "kind": "pitfall", "element": "store"}`),
			m.agent("remember", `{"content": "Queries time out after two seconds.", "title": "Limit", "supersedes": "Timeout", `+session+`}`),
			m.agent("remember", `{"content": "Queries time out after two seconds.", "element": "store"}`),
			m.agent("confirm_memory", `{"memory": "Limit", `+session+`}`),
			m.agent("recall", `{"query": "queries time out", "element": "store"}`),
			m.agent("find_relevant_context", `{"task": "database access"}`),
			m.agent("plan_work", `{"task": "database access"}`),
			m.agent("impact_of", `{"element": "store"}`),
			m.agent("heartbeat_work_session", `{`+session+`}`),
			m.agent("list_work_sessions", `{}`),
			m.person("edit_memory", `{"memory": "Limit", "element": "service"}`),
			m.agent("show_memory", `{"memory": "Limit"}`),
			m.agent("knowledge_map", `{}`),
			m.agent("get_change_request", `{"id": "`+idIn(proposed, "cr")+`"}`),
			m.agent("finish_work_session", `{"summary": "Tuned.", "decisions": ["Keep one pool"], `+session+`}`),
			m.person("reject_change_request", `{"id": "`+idIn(proposed, "cr")+`", "reason": "No."}`),
			m.agent("list_change_requests", `{"status": "draft"}`),
			m.agent("get_alerts", `{}`),
		}
		return regexp.MustCompile(`_[a-z2-7]{12}\b| for ann| at [0-9a-f]{12}`).ReplaceAllString(strings.Join(said, "\n"), "")
	}
	c := newCrew(t)
	if diff := cmp.Diff(walk(c.clone()), walk(c.join(c.clone(), "ann", op.Review))); diff != "" {
		t.Errorf("-alone +on a server:\n%s", diff)
	}
}

func TestWorkOnABranchThatTheServerLacks(t *testing.T) {
	c := newCrew(t)
	ann, bob := c.join(c.clone(), "ann", op.Review), c.join(c.clone(), "bob", op.Write)
	ann.Git("switch", "--quiet", "--create", "billing")
	ann.Write(billingBranch)
	ann.Commit("Add billing")

	file := string(must(op.Marshal(filepath.Join(ann.Root, "billing", "invoice.go"), false)))
	session := idIn(ann.agent("start_work_session", `{"task": "bill", "exclusive": true, "files": [`+file+`]}`, "Leases: shop.billing"), "s")
	bob.agent("start_work_session", `{"task": "all", "elements": ["shop"]}`, "Gate: deny", "holds shop.billing exclusively on branch billing")
	ann.agent("impact_of", `{"element": "billing"}`, "holds shop.billing")
	if _, err := bob.try(op.Caller{}, "start_work_session", `{"task": "bill", "elements": ["billing"]}`); fault.KindOf(err) != fault.NotFound {
		t.Errorf("an element that neither side has: %v", err)
	}
	ann.agent("remember", `{"content": "Invoices round half up.", "element": "billing", "files": [`+file+`]}`)
	ann.agent("recall", `{"element": "billing"}`, "round half up", "![VERIFY]", "!does not have")
	bob.agent("recall", `{"query": "invoices"}`, `about code that your branch does not have, on "billing"`, "![VERIFY]")

	ann.Write("-- billing/pay.go --\npackage billing\n\nimport _ \"example.com/shop/store\"\n\nconst zebrafinch = 1\n")
	if err := os.Chtimes(filepath.Join(ann.Root, "billing", "pay.go"), time.Time{}, ann.Host.Now()); err != nil {
		t.Fatal(err)
	}
	request := idIn(ann.agent("finish_work_session", `{"sessionId": "`+session+`", "summary": "Payments are stored.", "createChangeRequest": true}`,
		"Drafted the change request", "shop.billing", "once that is merged"), "cr")
	ann.agent("recall", `{"kind": "outcome"}`, "Payments", "!is not in")
	bob.agent("recall", `{"kind": "outcome"}`, "its work is not in your branch")
	if _, err := ann.try(op.Caller{Person: true}, "approve_change_request", `{"id": "`+request+`"}`); fault.KindOf(err) != fault.Conflict {
		t.Errorf("approval before the merge: %v", err)
	}

	ann.Commit("Pay")
	c.origin.Git("pull", "--quiet", "--ff-only", ann.Root, "billing")
	c.server.Must(c.server.Key(op.Admin, "root"), "sync_project", `{"id": "p_shop"}`)
	bob.agent("remember", `{"content": "Refunds are manual.", "element": "billing"}`, "on shop.billing") // he is behind
	if _, err := bob.try(op.Caller{Person: true}, "approve_change_request", `{"id": "`+request+`"}`); fault.KindOf(err) != fault.Denied {
		t.Errorf("approval with a write key: %v", err)
	}
	if _, err := ann.try(op.Caller{Person: true}, "approve_change_request", `{"id": "`+request+`", "branch": "main"}`); fault.KindOf(err) != fault.Invalid {
		t.Errorf("approval on the default branch: %v", err)
	}
	ann.person("approve_change_request", `{"id": "`+request+`"}`, "of the branch abumi/"+request)
	if diff := c.origin.Git("diff", "main", "abumi/"+request); !strings.Contains(diff, "shop.store") {
		t.Errorf("the pushed branch has:\n%s", diff)
	}
	ann.agent("propose_drift_fix", `{}`, request+" asked for this already")
	if strings.Contains(c.sent.String(), "zebrafinch") {
		t.Error("source was uploaded")
	}
}

func TestMarksAreTheReadersOwn(t *testing.T) {
	c := newCrew(t)
	ann, bob := c.join(c.clone(), "ann", op.Write), c.join(c.clone(), "bob", op.Write)
	ann.agent("remember", `{"content": "It opens one pool.", "title": "Pool", "element": "store", "files": ["store/users.go"]}`)
	bob.Git("mv", "store/users.go", "store/people.go")
	for name, arguments := range map[string]string{
		"recall": `{}`, "list_memories": `{}`, "show_memory": `{"memory": "Pool"}`,
		"find_relevant_context": `{"task": "database access"}`, "start_work_session": `{"task": "pool", "elements": ["store"]}`,
	} {
		ann.agent(name, arguments, "one pool", "![VERIFY]")
		bob.agent(name, arguments, `[VERIFY] "store/users.go" was moved or removed`)
	}
	bob.agent("confirm_memory", `{"memory": "Pool"}`)
	bob.agent("recall", `{}`, "![VERIFY]")
}

func TestALostAnswerCostsNoSecondEffect(t *testing.T) {
	c := newCrew(t)
	ann := c.join(c.clone(), "ann", op.Write)
	c.lose = "relay_start"
	ann.agent("start_work_session", `{"task": "migrate", "elements": ["store"], "exclusive": true}`, "!Gate: deny")
	c.lose = "relay_remember"
	ann.agent("remember", `{"content": "It opens one pool."}`, "Remembered:")
	if live := ann.agent("list_work_sessions", `{}`); strings.Count(live, "migrate") != 1 {
		t.Error(live)
	}
}

func TestAnAgentIsNoPersonWhoeverLoggedIn(t *testing.T) {
	c := newCrew(t)
	ann := c.join(c.clone(), "ann", op.Admin)
	ann.agent("remember", `{"content": "By an agent."}`, `"bot for ann"`, "!a person")
	ann.person("remember", `{"content": "By herself."}`, `"ann" (a person)`)
	session := idIn(ann.agent("start_work_session", `{"task": "x", "agentName": "bob"}`), "s")
	ann.person("remember", `{"content": "In a session.", "sessionId": "`+session+`"}`, `"bob for ann"`, "!a person")
}

func TestAVaultKeepsInStepWithTheServer(t *testing.T) {
	c := newCrew(t)
	ann, bob, dir := c.join(c.clone(), "ann", op.Review), c.join(c.clone(), "bob", op.Write), t.TempDir()
	bob.agent("remember", `{"content": "It opens one pool.", "title": "Pool"}`)
	sync := func() { must(vault.Sync(t.Context(), ann.Open(), dir, memory.Actor{Name: "ann", Person: true})) }
	sync()
	note := filepath.Join(dir, "Memories", "Pool.md")
	for file, content := range map[string][]byte{
		note: bytes.Replace(must(os.ReadFile(note)), []byte("one pool"), []byte("two pools"), 1), filepath.Join(dir, "Rounding.md"): []byte("Half goes up."),
	} {
		if err := os.WriteFile(file, content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	sync()
	bob.agent("list_memories", `{}`, "two pools", `edited by "ann"`, "Half goes up", `"ann" (a person)`)
}

func TestUploadKeepsHistoryAndGainsNoTrust(t *testing.T) {
	for scope, trust := range map[op.Scope]string{op.Write: "!", op.Review: ""} {
		c := newCrew(t)
		ann := c.clone()
		ann.Advance(-72 * time.Hour)
		ann.person("remember", `{"content": "It opens one pool.", "title": "Old"}`)
		ann.person("remember", `{"content": "It opens two pools.", "title": "Pools", "supersedes": "Old"}`)
		ann.person("verify_memory", `{"memory": "Pools", "evidence": ["Seen."], "sources": ["a log"], "appliesTo": "production"}`)
		ann.agent("remember", `{"content": "See [[Old]].", "title": "Pointer"}`)
		ann.agent("remember", `{"content": "To be erased.", "title": "Secret"}`)
		ann.person("erase_memory", `{"memory": "Secret"}`)
		request := idIn(ann.agent("propose_change", `{"reason": "Needed.", "operations": [{"op": "add_use", "element": "gateway", "to": "service"}]}`), "cr")

		c.join(ann, "ann", scope)
		first, second := must(upload.Send(t.Context(), ann.Open(), "")), must(upload.Send(t.Context(), ann.Open(), ""))
		if first.Memories != (upload.Tally{Added: 3}) || first.Changes.Added != 1 || (first.Lowered == 2) != (scope == op.Write) || len(first.Refused) > 0 ||
			second.Memories != (upload.Tally{Known: 3}) || second.Changes != (upload.Tally{Known: 1}) {
			t.Errorf("%s: first %+v, then %+v", scope, first, second)
		}
		bob := c.join(c.clone(), "bob", op.Write)
		bob.agent("show_memory", `{"memory": "Pools"}`, "2027-02-26: verified", "uploaded", `Linked from: "Pointer"`, trust+"[verified]", trust+"(a person)")
		bob.agent("list_memories", `{}`, "!one pool")
		bob.agent("get_change_request", `{"id": "`+request+`"}`, "2027-02-26", "!Stale")
	}
}
