package acceptance

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"abumi/internal/base/secret/secrettest"
	"abumi/internal/domain/project/projecttest"
)

const confidentialText = "Northwind Traders pays 14.75 a seat until the merger closes in the autumn"

// outside stands for every endpoint, and keeps what each was sent.
type outside struct {
	mu   sync.Mutex
	sent map[string]string // by path
}

func (o *outside) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	if unzipped, err := gzip.NewReader(bytes.NewReader(body)); err == nil {
		body, _ = io.ReadAll(unzipped)
	}
	o.mu.Lock()
	o.sent[r.URL.Path] += string(body)
	o.mu.Unlock()
	var request struct{ Input []string }
	_ = json.Unmarshal(body, &request)
	var vectors []any
	for i := range request.Input {
		vectors = append(vectors, map[string]any{"index": i, "embedding": []int{1, len(request.Input[i]) % 7}})
	}
	if r.URL.Path != "/v1/traces" {
		_ = json.NewEncoder(w).Encode(map[string]any{"data": vectors, "choices": []any{map[string]any{"message": map[string]string{"content": "{}"}}}})
	}
}

func TestSecretsAndConfidentialTextGoNowhere(t *testing.T) {
	f := projecttest.New(t, projecttest.Shop+"-- .abumi/policy.yaml --\nconfidential: {paths: deals/**}\n-- deals/prices.txt --\n"+confidentialText)
	world := &outside{sent: map[string]string{}}
	server := httptest.NewServer(world)
	defer server.Close()
	places := map[string]string{}
	run := func(stdin any, args ...string) string {
		t.Helper()
		cmd := abumi(f, args...)
		cmd.Env = append(cmd.Env, "ABUMI_LLM_URL="+server.URL+"/v1", "ABUMI_LLM_MODEL=m", "ABUMI_EMBED_URL="+server.URL+"/v1", "ABUMI_EMBED_MODEL=m",
			"ABUMI_TRACE_EXPORT=otlp", "OTEL_EXPORTER_OTLP_ENDPOINT="+server.URL)
		input, _ := json.Marshal(stdin)
		var log strings.Builder
		cmd.Stdin, cmd.Stderr = bytes.NewReader(input), &log
		out, err := cmd.Output()
		if places["the log"] += log.String(); err != nil {
			t.Fatalf("abumi %.40v: %v\n%s", args, err, &log)
		}
		return string(out)
	}
	type object = map[string]any
	call := func(tool string, arguments object) string {
		t.Helper()
		written, _ := json.Marshal(arguments)
		return run(nil, "call", tool, string(written))
	}

	needles, kinds := []string{"Northwind Traders", "merger closes"}, map[string]bool{}
	var lines []string
	for _, s := range secrettest.Samples() {
		if kinds[s.Kind] {
			continue
		}
		longest := ""
		for part := range strings.FieldsSeq(s.Secret) {
			if len(part) > len(longest) {
				longest = part
			}
		}
		kinds[s.Kind], needles, lines = true, append(needles, longest), append(lines, s.Before+s.Secret+s.After)
	}
	if len(kinds) < 20 {
		t.Fatalf("only %d kinds are planted", len(kinds))
	}
	planted := "Change the handlers of the ApiGateway. " + confidentialText + "\n" + strings.Join(lines, "\n")

	var started struct{ SessionID string }
	if err := json.Unmarshal([]byte(call("start_work_session", object{"task": planted, "agentName": "a", "elements": []string{"handlers"}})), &started); err != nil {
		t.Fatal(err)
	}
	call("plan_work", object{"task": planted})
	call("remember", object{"content": planted, "sessionId": started.SessionID})
	call("recall", object{"query": planted, "sessionId": started.SessionID})
	run(object{"session_id": "c", "hook_event_name": "UserPromptSubmit", "prompt": planted}, "hook", "claude")
	for tool, input := range map[string]object{
		"Write": {"file_path": "service/notes.txt", "content": planted},
		"Bash":  {"command": "deploy <<'END'\n" + planted + "\nEND"},
	} {
		run(object{"session_id": "c", "hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": input}, "hook", "claude")
		run(object{"session_id": "c", "hook_event_name": "PostToolUse", "tool_name": tool, "tool_input": input, "tool_response": planted}, "hook", "claude")
	}
	call("finish_work_session", object{"sessionId": started.SessionID, "summary": planted, "followUps": []string{confidentialText}})
	run(nil, "trace", "export")
	places["memory"] = call("recall", object{"query": "handlers of the ApiGateway"}) + run(nil, "memory", "list", "--json")
	places["the sessions"] = call("list_work_sessions", object{})
	places["the trace"] = run(nil, "trace", started.SessionID, "--json") + call("get_trace", object{"id": started.SessionID, "texts": true})

	world.mu.Lock()
	for _, path := range []string{"/v1/chat/completions", "/v1/embeddings", "/v1/traces"} {
		places[path] = world.sent[path]
	}
	world.mu.Unlock()
	for place, content := range places {
		if place != "the log" && !strings.Contains(content, "[REDACTED:confidential]") {
			t.Errorf("the text never got as far as %s: %.300s", place, content)
		}
	}
	_ = filepath.WalkDir(f.Env["ABUMI_HOME"], func(path string, _ fs.DirEntry, _ error) error {
		data, _ := os.ReadFile(path)
		places[path] = string(data)
		return nil
	})
	for place, content := range places {
		for _, needle := range needles {
			if strings.Contains(content, needle) {
				t.Errorf("%s has %s", place, needle)
			}
		}
	}
}
