package httpapi_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"abumi/internal/domain/project/projecttest"
	"abumi/internal/front/httpapi/httpapitest"
	"abumi/internal/op"
)

// listen opens the stream of events, and reads the first.
func listen(t *testing.T, s *httpapitest.Server, key string) *bufio.Scanner {
	t.Helper()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, s.URL+"/api/v1/events?projectId=shop", nil)
	request.Header.Set("X-API-Key", key)
	response, err := http.DefaultClient.Do(request) //nolint:bodyclose // the end of the test's context closes it
	if err != nil {
		t.Fatal(err)
	}
	stream := bufio.NewScanner(response.Body)
	if stream.Scan(); stream.Text() != "data: {}" {
		t.Fatalf("the stream starts with %q", stream.Text())
	}
	return stream
}

// await repeats cause until the stream tells of a topic, since a replica may not be listening to the store yet.
func await(t *testing.T, stream *bufio.Scanner, topic string, cause func()) (heard string) {
	t.Helper()
	cause()
	for quiet := 0; stream.Scan() && quiet < 15; {
		heard += stream.Text()
		switch line := stream.Text(); {
		case strings.Contains(line, `"topic":"`+topic+`"`):
			return heard
		case line == ":" || line == "data: {}":
			quiet++
			cause()
		}
	}
	t.Fatalf("no event of %s in %q", topic, heard)
	return ""
}

func TestEventsCrossReplicasAndStayInTheirProject(t *testing.T) {
	projecttest.OnBoth(t, shop("shop"), func(t *testing.T, f *projecttest.Fixture) {
		a := newTeam(t, f)
		stream := listen(t, httpapitest.Start(t, f.Host, t.TempDir()), a.admin)
		n := 0
		heard := await(t, stream, "memory", func() {
			n++
			a.Must(a.admin, "start_work_session", `{"projectId": "vault", "task": "x"}`)
			a.Must(a.admin, "remember", fmt.Sprintf(`{"projectId": "shop", "content": "fact %d"}`, n))
		})
		if strings.Contains(heard, "sessions") {
			t.Errorf("another project's event came: %s", heard)
		}
	})
}

func TestTheWorkingFolderIsFollowed(t *testing.T) {
	f := projecttest.New(t, shop("shop"))
	s := httpapitest.Start(t, f.Host, f.Root)
	key := s.Key(op.Read, "ann")
	await(t, listen(t, s, key), "record", func() { f.Write("-- docs/adr/0008-queue.md --\n# 8. Use a queue\n\n## Status\n\nAccepted\n") })
	if body := s.Post(key, "list_decisions", "").Body; !strings.Contains(body, "Use a queue") {
		t.Errorf("list_decisions: %s", body)
	}
}

func TestACrowdedFolderIsNeverReadStale(t *testing.T) {
	t.Parallel()
	f := projecttest.New(t, shop("shop"))
	s := httpapitest.Start(t, f.Host, f.Root)
	key := s.Key(op.Read, "ann")
	for i := range 300 {
		name := fmt.Sprint("part", i, "x")
		f.Write("-- .abumi/model/more.yaml --\nelements: {" + name + ": {}}\n")
		if body := s.Post(key, "list_elements", "").Body; !strings.Contains(body, name) {
			t.Fatalf("call %d does not see the write before it: %s", i, body)
		}
	}
}

func TestAnEditToTheWorkingFoldersCodeIsAnnounced(t *testing.T) {
	t.Parallel()
	f := projecttest.New(t, shop("shop")+"-- store/extra.go --\npackage store\n")
	s := httpapitest.Start(t, f.Host, f.Root)
	content := "package store\n"
	await(t, listen(t, s, s.Key(op.Read, "ann")), "record", func() {
		content += "// more\n" // in place, so that no folder changes
		if err := os.WriteFile(filepath.Join(f.Root, "store", "extra.go"), []byte(content), 0o644); err != nil {
			t.Error(err)
		}
	})
}

func TestACallSentAgainHasOneEffect(t *testing.T) {
	projecttest.OnBoth(t, shop("shop"), func(t *testing.T, f *projecttest.Fixture) {
		replicas := []*httpapitest.Server{httpapitest.Start(t, f.Host, f.Root), httpapitest.Start(t, f.Host, f.Root)}
		a, b := replicas[0], replicas[1]
		key, other := a.Key(op.Admin, "ann"), a.Key(op.Write, "bob")
		const start = `{"task": "migrate", "elements": ["store"], "exclusive": true}`
		answers := make([]httpapitest.Reply, 6)
		var calls sync.WaitGroup
		for i := range answers {
			calls.Go(func() { answers[i] = replicas[i%2].Post(key, "start_work_session", start, "Idempotency-Key", "1") })
		}
		calls.Wait()
		for _, answer := range answers {
			if answer.Status != http.StatusOK || answer.Body != answers[0].Body {
				t.Errorf("the answers differ:\n%s\n%s", answers[0].Body, answer.Body)
			}
		}
		if sessions := a.Must(key, "list_work_sessions", "")["sessions"].([]any); len(sessions) != 1 {
			t.Errorf("there are %d sessions", len(sessions))
		}
		if gate := b.Must(other, "start_work_session", start, "Idempotency-Key", "1")["gate"]; gate != "deny" {
			t.Errorf("another key's call of the same name got %v", gate)
		}
		wantStatus(t, "the name on another call", b.Post(key, "start_work_session", `{"task": "y"}`, "Idempotency-Key", "1"), http.StatusBadRequest)

		for _, call := range [][2]string{{"remember", `{"title": "t", "content": "c"}`}, {"retire_memory", `{"memory": "t"}`}} {
			if first, second := a.Must(key, call[0], call[1], "Idempotency-Key", call[0]), b.Must(key, call[0], call[1], "Idempotency-Key", call[0]); fmt.Sprint(first) != fmt.Sprint(second) {
				t.Errorf("%s answers\n%v\nand then\n%v", call[0], first, second)
			}
		}
		a.Must(key, "create_key", `{"scope": "read"}`, "Idempotency-Key", "2")
		wantStatus(t, "a key's secret again", b.Post(key, "create_key", `{"scope": "read"}`, "Idempotency-Key", "2"), http.StatusConflict)
	})
}

func TestMCP(t *testing.T) {
	f := projecttest.New(t, shop("shop"))
	a, b := httpapitest.Start(t, f.Host, f.Root), httpapitest.Start(t, f.Host, f.Root)
	key := a.Key(op.Admin, "ann")
	send := func(s *httpapitest.Server, path, session, method, params string) httpapitest.Reply {
		return s.Do("POST", path, fmt.Sprintf(`{"jsonrpc": "2.0", "id": 1, "method": %q, "params": %s}`, method, params), "Mcp-Session-Id", session,
			"X-API-Key", key, "Content-Type", "application/json", "Accept", "application/json, text/event-stream")
	}
	for path, profile := range map[string]op.Profile{"/mcp": op.Full, "/mcp?profile=coding": op.Coding} {
		if n := strings.Count(send(a, path, "", "tools/list", "{}").Body, `"inputSchema"`); n != len(op.Offered(profile)) {
			t.Errorf("%s offers %d tools", path, n)
		}
	}
	wantStatus(t, "an unknown profile", send(a, "/mcp?profile=admin", "", "tools/list", "{}"), http.StatusBadRequest)
	if body := send(a, "/mcp", "", "tools/call", `{"name": "create_key", "arguments": {"scope": "admin"}}`).Body; !strings.Contains(body, "unknown tool") {
		t.Errorf("create_key: %s", body)
	}

	connect := func() string {
		return send(a, "/mcp", "", "initialize", `{"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "my client", "version": "1"}}`).Header.Get("Mcp-Session-Id")
	}
	if body := send(b, "/mcp", connect(), "tools/call", `{"name": "remember", "arguments": {"content": "c"}}`).Body; !strings.Contains(body, `"author":"my client for ann"`) || strings.Contains(body, `"byPerson":true`) {
		t.Errorf("remember: %s", body)
	}
	for _, c := range []struct{ session, meta string }{{connect(), "{}"}, {"", `{"abumi/idempotencyKey": "1"}`}} {
		start := `{"name": "start_work_session", "_meta": ` + c.meta + `, "arguments": {"task": "x", "elements": ["store"]}}`
		first, again := send(a, "/mcp", c.session, "tools/call", start).Body, send(b, "/mcp", c.session, "tools/call", start).Body
		if first != again || !strings.Contains(first, "sessionId") {
			t.Errorf("a call sent again is answered\n%s\nand then\n%s", first, again)
		}
		if twin := send(b, "/mcp", connect(), "tools/call", strings.Replace(start, c.meta, "{}", 1)).Body; twin == first {
			t.Error("two clients with one key and one task share a session")
		}
	}
}

// dial sends the head of a call by hand, and leaves the body to the test.
func dial(t *testing.T, s *httpapitest.Server, key, path, more string) (net.Conn, *bufio.Reader) {
	t.Helper()
	connection, err := new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(s.URL, "http://"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { connection.Close() })
	fmt.Fprintf(connection, "POST %s HTTP/1.1\r\nHost: localhost\r\nX-API-Key: %s\r\n%s\r\n\r\n", path, key, more)
	return connection, bufio.NewReader(connection)
}

func TestLargeBodiesAreRefusedUnread(t *testing.T) {
	f := projecttest.New(t, shop("shop"))
	s := httpapitest.Start(t, f.Host, f.Root)
	for _, path := range []string{"/api/v1/remember", "/mcp", "/auth/session"} {
		_, answer := dial(t, s, s.Key(op.Write, "ann"), path, fmt.Sprint("Content-Length: ", op.MaxArguments+1))
		if line, _ := answer.ReadString('\n'); !strings.Contains(line, "413") {
			t.Errorf("%s: %s", path, line)
		}
	}
	wantStatus(t, "deep nesting", s.Post(s.Key(op.Write, "ann"), "remember", strings.Repeat("[", 1<<20)), http.StatusBadRequest)
}

func TestStoppingLetsCallsFinish(t *testing.T) {
	f := projecttest.New(t, shop("shop"))
	s := httpapitest.Start(t, f.Host, f.Root)
	key := s.Key(op.Write, "ann")
	stream := listen(t, s, key)
	const body = `{"content": "last words"}`
	connection, answer := dial(t, s, key, "/api/v1/remember", fmt.Sprint("Expect: 100-continue\r\nContent-Length: ", len(body)))
	if line, _ := answer.ReadString('\n'); !strings.Contains(line, "100") {
		t.Fatal(line)
	}
	go s.Stop()
	for stream.Scan() { // it ends once the stop has begun
	}
	fmt.Fprint(connection, body)
	if rest, _ := io.ReadAll(answer); !strings.Contains(string(rest), "200 OK") {
		t.Errorf("the call got %s", rest)
	}
}

func TestMetrics(t *testing.T) {
	f := projecttest.New(t, shop("shop"))
	s := httpapitest.Start(t, f.Host, f.Root)
	key := s.Key(op.Read, "ann")
	s.Post(key, "list_elements", "")
	s.Post(key, "list_elements", "")
	s.Post("", "list_elements", "")
	page := s.Do("GET", "/metrics", "", "X-API-Key", key).Body
	for _, line := range []string{
		`abumi_calls_total{project="shop",operation="list_elements",outcome="ok"} 2`,
		`abumi_calls_total{project="",operation="",outcome="unknown_key"} 1`,
		`abumi_call_duration_seconds_bucket{project="shop",operation="list_elements",outcome="ok",le="+Inf"} 2`,
	} {
		if !strings.Contains(page, line+"\n") {
			t.Errorf("no %s in\n%s", line, page)
		}
	}
}

func TestTooManyValuesAreRefusedUnparsed(t *testing.T) {
	f := projecttest.New(t, shop("shop"))
	s := httpapitest.Start(t, f.Host, f.Root)
	key := s.Key(op.Write, "ann")
	values := `{"files": [` + strings.Repeat("0,", 300_000) + `0]}`
	batch := "[" + strings.Repeat(`{"jsonrpc": "2.0", "method": "ping"},`, 100) + "{}]"
	for _, c := range []struct{ path, body, want string }{
		{"/api/v1/impact_of", values, "more than 200000 values"},
		{"/mcp", values, "more than 200000 values"},
		{"/mcp", batch, "more than 100 messages"},
	} {
		if got := s.Do(http.MethodPost, c.path, c.body, "X-API-Key", key); got.Status != http.StatusBadRequest || !strings.Contains(got.Body, c.want) {
			t.Errorf("%s answered %d %.200s, want %q", c.path, got.Status, got.Body, c.want)
		}
	}
}
