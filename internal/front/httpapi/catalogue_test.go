package httpapi_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"abumi/internal/adapter/wire"
	"abumi/internal/base/fault"
	"abumi/internal/domain/project/projecttest"
	"abumi/internal/domain/server/access"
	"abumi/internal/front/httpapi/httpapitest"
	"abumi/internal/op"
)

// shop is a project's files, with its id.
func shop(id string) string {
	return projecttest.Shop + "-- .abumi/config.yaml --\nproject: " + id + "\n"
}

// team is a server that hosts the projects "shop" and "vault".
type team struct {
	*httpapitest.Server
	shop  *projecttest.Fixture
	admin string
}

func newTeam(t *testing.T, f *projecttest.Fixture) team {
	t.Helper()
	s := team{Server: httpapitest.Start(t, f.Host, t.TempDir()), shop: f}
	s.admin = s.Key(op.Admin, "root")
	for _, root := range []string{f.Root, projecttest.NewOn(t, "", shop("vault")).Root} {
		s.Must(s.admin, "add_project", fmt.Sprintf(`{"source": %q}`, root))
	}
	return s
}

func asAgent() []string { return []string{wire.CallerHeader, wire.Caller{Agent: "claude"}.String()} }

func wantStatus(t *testing.T, what string, got httpapitest.Reply, status int) {
	t.Helper()
	if got.Status != status {
		t.Errorf("%s: %d %s, want %d", what, got.Status, got.Body, status)
	}
}

// TestEveryOperationChecksScopeAndProject covers an operation as soon as it is in the catalogue.
func TestEveryOperationChecksScopeAndProject(t *testing.T) {
	s := newTeam(t, projecttest.New(t, shop("shop")))
	scopes := []op.Scope{op.Read, op.Write, op.Review, op.Admin}
	keys := map[op.Scope]string{}
	for _, scope := range scopes {
		keys[scope] = s.Key(scope, "ann", "shop")
	}
	const unfit = `{"noSuchArgument": 1}` // refused only after the checks, so nothing runs
	for _, o := range op.All() {
		t.Run(o.Name, func(t *testing.T) {
			if !slices.Contains(scopes, o.Scope) {
				t.Fatalf("its scope is %q", o.Scope)
			}
			wantStatus(t, "no key", s.Post("", o.Name, "{}"), http.StatusUnauthorized)
			if o.Reach == op.Worktree {
				wantStatus(t, "an operation on the worktree", s.Post(s.admin, o.Name, "{}"), http.StatusNotFound)
				return
			}
			status := map[bool]int{true: http.StatusBadRequest, false: http.StatusForbidden}
			for i, scope := range scopes {
				enough := i >= slices.Index(scopes, o.Scope)
				wantStatus(t, string(scope), s.Post(keys[scope], o.Name, unfit), status[enough])
				wantStatus(t, "an agent with "+string(scope), s.Post(keys[scope], o.Name, unfit, asAgent()...), status[enough && !o.Scope.Persons()])
			}
			if o.Reach == op.Global {
				return
			}
			for _, ask := range []func(id string) httpapitest.Reply{
				func(id string) httpapitest.Reply { return s.Post(keys[op.Admin], o.Name, `{"projectId": "`+id+`"}`) },
				func(id string) httpapitest.Reply {
					return s.Post(keys[op.Admin], o.Name, `{"project\u0049d": "`+id+`"}`)
				},
				func(id string) httpapitest.Reply { return s.Post(keys[op.Admin], o.Name, "{}", wire.ProjectHeader, id) },
				func(id string) httpapitest.Reply { return s.Post(keys[op.Admin], o.Name+"?projectId="+id, "{}") },
			} {
				other, none := ask("vault"), ask("ghost")
				if wantStatus(t, "another project", other, http.StatusNotFound); strings.ReplaceAll(other.Body, "vault", "ghost") != none.Body {
					t.Errorf("another project is told from none:\n%s\n%s", other.Body, none.Body)
				}
			}
		})
	}
}

// TestTheCatalogueChecksWithoutAFrontEnd is for operations that call others.
func TestTheCatalogueChecksWithoutAFrontEnd(t *testing.T) {
	p := projecttest.New(t, shop("shop")).Open()
	for _, key := range []access.Key{{Scope: op.Read}, {Scope: op.Admin, Projects: []string{"vault"}}} {
		_, err := op.HeartbeatWorkSession.Run(t.Context(), &op.Call{Project: p, Caller: op.Caller{Key: &key}}, op.SessionInput{})
		if fault.KindOf(err) != fault.Denied {
			t.Errorf("%v: %v", key, err)
		}
	}
}

// TestNothingOfAnotherProjectShows calls all that reads, with a key for one project, while another is busy.
func TestNothingOfAnotherProjectShows(t *testing.T) {
	projecttest.OnBoth(t, shop("shop"), func(t *testing.T, f *projecttest.Fixture) {
		s := newTeam(t, f)
		theirs, ours := s.Key(op.Admin, "zed", "vault"), s.Key(op.Admin, "ann", "shop")
		session := s.Must(theirs, "start_work_session", `{"task": "zebra handlers", "elements": ["handlers"], "exclusive": true}`)["sessionId"].(string)
		memory := s.Must(theirs, "remember", `{"content": "zebra handlers need care"}`)["memory"].(map[string]any)["id"].(string)
		s.Must(theirs, "propose_change", `{"reason": "zebra", "operations": [{"op": "add_use", "element": "shop.store", "to": "shop.service"}]}`)
		s.Must(theirs, "create_key", `{"scope": "read", "name": "zebra"}`)
		keyID := s.Must(theirs, "whoami", "")["keyId"].(string)

		shown := map[string]string{"metrics": s.Do("GET", "/metrics", "", "X-API-Key", ours).Body}
		for _, o := range op.All() {
			if o.Scope == op.Read || strings.HasPrefix(o.Name, "list_") {
				for _, word := range []string{"handlers", session, memory} {
					arguments, _ := json.Marshal(least(o.Input(), word))
					shown[o.Name] += strings.ReplaceAll(s.Post(ours, o.Name, string(arguments)).Body, word, "")
				}
			}
		}
		for name, body := range shown {
			for _, word := range []string{"zebra", "vault", `"zed"`, session, memory} {
				if strings.Contains(body, word) {
					t.Errorf("%s shows %s: %s", name, word, body)
				}
			}
		}
		for operation, arguments := range map[string]string{
			"finish_work_session": `{"sessionId": "` + session + `", "summary": "x"}`, "cancel_work_session": `{"sessionId": "` + session + `"}`,
			"erase_memory": `{"memory": "` + memory + `"}`, "revoke_key": `{"id": "` + keyID + `"}`,
			"remove_project": `{"id": "vault"}`, "sync_project": `{"id": "vault"}`,
		} {
			wantStatus(t, operation, s.Post(ours, operation, arguments), http.StatusNotFound)
		}
		wantStatus(t, "events", s.Do("GET", "/api/v1/events?projectId=vault", "", "X-API-Key", ours), http.StatusNotFound)
		wantStatus(t, "a key for more", s.Post(ours, "create_key", `{"scope": "read", "projects": ["vault"]}`), http.StatusForbidden)
		wantStatus(t, "adding", s.Post(ours, "add_project", `{"source": "/"}`), http.StatusForbidden)
		if got := s.Must(ours, "create_key", `{"scope": "admin"}`)["projects"]; fmt.Sprint(got) != "[shop]" {
			t.Errorf("a key for one project made one for %v", got)
		}
		if gate := s.Must(ours, "start_work_session", `{"task": "x", "elements": ["handlers"], "exclusive": true}`)["gate"]; gate == "deny" {
			t.Error("a lease in another project is in the way")
		}
	})
}

// least gives a value with what a schema requires, and word for every text.
func least(s *jsonschema.Schema, word string) any {
	switch {
	case s.Enum != nil:
		return s.Enum[0]
	case s.Type == "object":
		fields := map[string]any{}
		for name, property := range s.Properties {
			if slices.Contains(s.Required, name) || name == "query" {
				fields[name] = least(property, word)
			}
		}
		return fields
	case s.Type == "array":
		return []any{least(s.Items, word)}
	case s.Type == "boolean":
		return false
	case s.Type == "string":
		return word
	}
	return 1
}
