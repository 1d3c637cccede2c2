package hook

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"abumi/internal/adapter/trace"
	"abumi/internal/domain/loop/session"
	"abumi/internal/domain/loop/traces"
	"abumi/internal/op"
)

func (a *agent) onlyTrace() traces.Trace {
	a.t.Helper()
	listing, err := traces.List(a.t.Context(), a.Open(), 10)
	if err != nil || len(listing.Traces) != 1 {
		a.t.Fatalf("%+v, %v", listing, err)
	}
	got, err := traces.Get(a.t.Context(), a.Open(), listing.Traces[0].ID, true)
	if err != nil {
		a.t.Fatal(err)
	}
	return got
}

func TestATraceHasVerdictsAndNoSource(t *testing.T) {
	a := newAgent(t, "")
	a.event("UserPromptSubmit", object{"prompt": "add orders"})
	a.write("api/handlers/bad.go", "package handlers // marker\nimport _ \"database/sql\"\n")
	a.write("service/good.go", "package service // marker\n")
	for _, command := range []string{"echo 'package service // marker' > service/a.go", "python3 - <<E\nprint('marker')\nE"} {
		a.tool("Bash", object{"command": command}, func() any { return "marker" })
	}
	got := a.onlyTrace()
	words := got.Markdown()
	for _, want := range []string{"in: add orders", "guard (this write was refused", "in: Write service/good.go", "in: echo …, which writes service/a.go"} {
		if !strings.Contains(words, want) {
			t.Errorf("it lacks %q", want)
		}
	}
	if got.Kind != "session" || got.Errors != 1 || strings.Contains(words, "marker") {
		t.Error(words)
	}
}

func TestKnownDelaysAreFound(t *testing.T) {
	a := newAgent(t, "")
	var modelTook time.Duration
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		a.Advance(700 * time.Millisecond)
		modelTook += 700 * time.Millisecond
		_, _ = w.Write([]byte(`{"choices": [{"finish_reason": "stop", "message": {"content": "{}"}}], "usage": {"prompt_tokens": 9, "completion_tokens": 1}}`))
	}))
	defer model.Close()
	a.Env["ABUMI_LLM_URL"], a.Env["ABUMI_LLM_MODEL"] = model.URL+"/v1", "scripted"
	connection, disconnect := session.Connect(a.Host)
	defer disconnect()
	call := &op.Call{Project: a.Open(), Caller: op.Caller{Name: "claude", Connection: connection}}

	if _, err := op.PlanWork.Run(t.Context(), call, op.PlanInput{Task: "add orders to the service"}); err != nil {
		t.Fatal(err)
	}
	model.Close()
	a.Advance(5 * time.Second)
	a.tool("Write", object{"file_path": filepath.Join(a.Root, "service/a.go"), "content": "package service\n"}, func() any {
		a.Advance(1100 * time.Millisecond)
		return nil
	})
	got := a.onlyTrace()
	b := got.Breakdown
	if len(b.Layers) != 2 || b.Layers[0] != (traces.Share{Layer: trace.Model, Micros: modelTook.Microseconds()}) ||
		b.Layers[1] != (traces.Share{Layer: trace.ToolWait, Micros: 1100e3}) || b.Between != 5e6 || got.InputTokens == 0 {
		t.Error(got.Markdown())
	}
}
