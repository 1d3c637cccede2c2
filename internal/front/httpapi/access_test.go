package httpapi_test

import (
	"bytes"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"abumi/internal/domain/project/projecttest"
	"abumi/internal/domain/server/access"
	"abumi/internal/front/httpapi/httpapitest"
	"abumi/internal/op"
)

func TestKeysEndOnEveryReplica(t *testing.T) {
	projecttest.OnBoth(t, shop("shop"), func(t *testing.T, f *projecttest.Fixture) {
		a, b := httpapitest.Start(t, f.Host, f.Root), httpapitest.Start(t, f.Host, f.Root)
		admin := a.Key(op.Admin, "root")
		lasting, brief := a.Must(admin, "create_key", `{"scope": "read", "owner": "ann"}`), a.Must(admin, "create_key", `{"scope": "admin", "expires": "2h"}`)
		key := lasting["key"].(string)
		wantStatus(t, "bearer", b.Do("POST", "/api/v1/whoami", "", "Authorization", "bearer "+key), http.StatusOK)
		cookie := signIn(t, a, `{"key": "`+key+`"}`)
		wantStatus(t, "cookie", b.Do("POST", "/api/v1/whoami", "", "Cookie", cookie), http.StatusOK)
		stream := listen(t, b, key)

		a.Must(admin, "revoke_key", fmt.Sprintf(`{"id": %q}`, lasting["id"]))
		wantStatus(t, "revoked", b.Post(key, "whoami", ""), http.StatusUnauthorized)
		wantStatus(t, "its cookie", b.Do("POST", "/api/v1/whoami", "", "Cookie", cookie), http.StatusUnauthorized)
		for stream.Scan() { // until the server ends it
		}

		child := b.Must(brief["key"].(string), "create_key", `{"scope": "read", "expires": "90d"}`)
		f.Advance(2 * time.Hour)
		for _, k := range []map[string]any{brief, child} {
			wantStatus(t, "ended", b.Post(k["key"].(string), "whoami", ""), http.StatusUnauthorized)
		}
		if listed := b.Post(admin, "list_keys", "").Body; strings.Contains(listed, "abumi_") || !strings.Contains(listed, "revokedAt") {
			t.Errorf("list_keys: %s", listed)
		}
	})
}

func signIn(t *testing.T, s *httpapitest.Server, body string) string {
	t.Helper()
	reply := s.Do("POST", "/auth/session", body)
	cookie, err := http.ParseSetCookie(reply.Header.Get("Set-Cookie"))
	if err != nil || !cookie.HttpOnly || cookie.SameSite != http.SameSiteStrictMode {
		t.Fatalf("sign in: %+v", reply)
	}
	return cookie.Name + "=" + cookie.Value
}

func TestSignInByLink(t *testing.T) {
	projecttest.OnBoth(t, shop("shop"), func(t *testing.T, f *projecttest.Fixture) {
		s := httpapitest.Start(t, f.Host, f.Root)
		link := func() string {
			key, err := op.ConsoleKey(t.Context(), &op.Call{Project: f.Open(), Caller: op.Caller{Person: true}})
			if err != nil {
				t.Fatal(err)
			}
			token, err := access.NewLink(t.Context(), f.Host, key)
			if err != nil {
				t.Fatal(err)
			}
			return `{"token": "` + token + `"}`
		}
		used, old := link(), link()
		cookie := signIn(t, s, used)
		wantStatus(t, "a second use", s.Do("POST", "/auth/session", used), http.StatusUnauthorized)
		f.Advance(access.LinkLife)
		wantStatus(t, "an old link", s.Do("POST", "/auth/session", old), http.StatusUnauthorized)
		wantStatus(t, "nothing", s.Do("POST", "/auth/session", "{}"), http.StatusUnauthorized)

		for site, status := range map[string]int{"same-origin": 200, "same-site": 403, "cross-site": 403} {
			wantStatus(t, site, s.Do("POST", "/api/v1/list_keys", "", "Cookie", cookie, "Sec-Fetch-Site", site), status)
		}
		wantStatus(t, "signing out", s.Do("DELETE", "/auth/session", "", "Cookie", cookie), http.StatusNoContent)
		wantStatus(t, "signed out", s.Do("POST", "/api/v1/whoami", "", "Cookie", cookie), http.StatusUnauthorized)
	})
}

func TestEveryRouteChecksHostAndOrigin(t *testing.T) {
	f := projecttest.New(t, shop("shop"))
	s := httpapitest.StartWith(t, f.Host, op.ServerOptions{Dir: f.Root, Hosts: []string{"https://Abumi.example.com"}})
	key := s.Key(op.Admin, "ann")
	for _, route := range []string{
		"GET /", "GET /healthz", "GET /readyz", "GET /metrics", "GET /api/v1/openapi.json", "GET /api/v1/events",
		"POST /api/v1/whoami", "POST /mcp", "POST /auth/session", "DELETE /auth/session", "GET /no/such/page", "OPTIONS /mcp",
	} {
		method, path, _ := strings.Cut(route, " ")
		for _, header := range [][2]string{
			{"Host", "other.example"}, {"Host", "localhost.other.example"}, {"Host", "192.0.2.1"},
			{"Origin", "https://other.example"}, {"Origin", "null"}, {"Origin", "http://127.0.0.1:1"}, {"Origin", "http://abumi.example.com"},
		} {
			wantStatus(t, fmt.Sprint(route, header), s.Do(method, path, "", "X-API-Key", key, header[0], header[1]), http.StatusForbidden)
		}
	}
	for _, header := range [][2]string{
		{"Host", "localhost:80"}, {"Host", "[::1]:80"}, {"Host", "abumi.example.com"}, {"Origin", s.URL}, {"Origin", "https://abumi.example.com"},
	} {
		wantStatus(t, fmt.Sprint(header), s.Post(key, "whoami", "", header[:]...), http.StatusOK)
	}
	for path, status := range map[string]int{"/healthz": 200, "/readyz": 200, "/metrics": 401, "/api/v1/events": 401, "/mcp": 401} {
		wantStatus(t, path+" with no key", s.Do("GET", path, ""), status)
	}
}

func TestWritesBelongToTheKeysOwner(t *testing.T) {
	f := projecttest.New(t, shop("shop"))
	s := httpapitest.Start(t, f.Host, f.Root)
	ann, bot := s.Key(op.Review, "ann"), s.Key(op.Write, "bot")
	session := s.Must(bot, "start_work_session", `{"task": "x", "agentName": "ann", "elements": ["store"]}`)["sessionId"].(string)
	for i, c := range []struct {
		key, more, author string
		headers           []string
		person            bool
	}{
		{key: ann, author: "ann", person: true},
		{key: ann, author: "claude for ann", headers: asAgent()},
		{key: bot, author: "bot"},
		{key: bot, author: "ann for bot", headers: []string{"Abumi-Caller", "agent=ann"}},
		{key: bot, author: "ann for bot", more: `, "sessionId": "` + session + `"`},
	} {
		m := s.Must(c.key, "remember", fmt.Sprintf(`{"content": "fact %d"%s}`, i, c.more), c.headers...)["memory"].(map[string]any)
		if m["author"] != c.author || (m["byPerson"] == true) != c.person {
			t.Errorf("want %q, a person: %t; got %v", c.author, c.person, m)
		}
	}
	if reply := s.Post(ann, "finish_work_session", `{"sessionId": "`+session+`", "summary": "x"}`); reply.Status == http.StatusOK {
		t.Error("one key finished another owner's session")
	}
}

func TestAuditLog(t *testing.T) {
	projecttest.OnBoth(t, shop("shop"), func(t *testing.T, f *projecttest.Fixture) {
		s := httpapitest.Start(t, f.Host, f.Root)
		key := s.Key(op.Admin, "ann")
		memory := s.Must(key, "remember", `{"title": "zebra", "content": "zebra crossing"}`, "Idempotency-Key", "1")["memory"].(map[string]any)["id"]
		session := s.Must(key, "start_work_session", `{"task": "x", "elements": ["store"]}`)["sessionId"]
		for _, call := range [][2]string{
			{"erase_memory", `{"memory": "zebra"}`}, {"cancel_work_session", fmt.Sprintf(`{"sessionId": %q}`, session)},
			{"reject_change_request", `{"id": "cr_none"}`}, {"list_keys", ""}, {"create_key", `{"scope": "read", "owner": "bob"}`},
		} {
			f.Advance(time.Second)
			s.Post(key, call[0], call[1], "Idempotency-Key", call[0])
		}
		var got []string
		for _, e := range s.Must(key, "list_audit", "")["entries"].([]any) {
			e := e.(map[string]any)
			_, subject, _ := strings.Cut(e["subject"].(string), ": ")
			got = append(got, fmt.Sprintln(e["by"], e["action"], e["project"], e["unconfirmed"], subject == "read scope on all projects, owned by bob" || e["subject"] == memory || e["subject"] == session))
		}
		const want = "ann create_key <nil> <nil> true\nann cancel_work_session shop <nil> true\nann erase_memory shop <nil> true\n"
		if strings.Join(got, "") != want {
			t.Errorf("the log is\n%s", got)
		}
		again := s.Post(key, "remember", `{"title": "zebra", "content": "zebra crossing"}`, "Idempotency-Key", "1")
		wantStatus(t, "a call whose answer was erased", again, http.StatusConflict)
		if answer := s.Post(key, "erase_memory", `{"memory": "zebra"}`, "Idempotency-Key", "erase_memory").Body; strings.Contains(answer, "zebra") {
			t.Errorf("the receipt of an erasure holds the text: %s", answer)
		}
	})
}

func TestNoKeyOrTextInTheLogOrOnDisk(t *testing.T) {
	f := projecttest.New(t, shop("shop"))
	var log bytes.Buffer
	s := httpapitest.StartWith(t, f.Host, op.ServerOptions{Dir: f.Root, Log: slog.New(slog.NewJSONHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))})
	key := s.Key(op.Admin, "ann")
	made := s.Must(key, "create_key", `{"scope": "read"}`, "Idempotency-Key", "1")["key"].(string)
	s.Must(key, "remember", `{"content": "zebra"}`, "Idempotency-Key", "2", "Abumi-Caller", "agent=zebra")
	s.Post(key, "remember", `{"zebra": 1}`)
	s.Post(key, "zebra?projectId=zebra", "")
	s.Post("zebra", "whoami", "", "Host", "zebra")
	s.Stop()

	kept := map[string]string{"the log": log.String()}
	files, _ := filepath.Glob(filepath.Join(f.Env["ABUMI_HOME"], "*"))
	for _, file := range files {
		data, _ := os.ReadFile(file)
		kept[file] = string(data)
	}
	for where, content := range kept {
		for _, secret := range []string{key, made, "zebra"} {
			if strings.Contains(content, secret) {
				t.Errorf("%s holds %s", where, secret)
			}
		}
	}
	if !strings.Contains(log.String(), `"operation":"remember","project":"shop"`) {
		t.Errorf("the log is\n%s", &log)
	}
}
