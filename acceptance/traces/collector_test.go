//go:build clients

// Package traces checks abumi's export against a real OpenTelemetry Collector, which it builds
// from the folder collector, and against Langfuse's own SDK. Install that with `npm ci` in this
// folder, and run the tests with -tags clients.
package traces

import (
	"encoding/json"
	"fmt"
	"net"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"abumi/acceptance/scripted"
	"abumi/internal/adapter/trace/tracetest"
	"abumi/internal/domain/loop/traces"
	"abumi/internal/domain/project/projecttest"
)

// The collector decodes what it is sent, and encodes it again for the test.
const configuration = `yaml:{
	receivers: {otlp: {protocols: {http: {endpoint: %q}}}},
	exporters: {otlp_http: {endpoint: %q, encoding: json}},
	service: {pipelines: {traces: {receivers: [otlp], exporters: [otlp_http]}}}}`

const callersTrace, callersSpan = "4bf92f3577b34da6a3ce929d0e0e4736", "00f067aa0ba902b7"

func TestACollectorGetsASessionAsOneTree(t *testing.T) {
	m := scripted.NewMachine(t, scripted.Install(t), projecttest.Shop)
	behind := tracetest.New(t)
	address := startCollector(t, behind.URL)
	m.Vars["ABUMI_TRACE_EXPORT"], m.Vars["OTEL_EXPORTER_OTLP_ENDPOINT"] = "otlp", "http://"+address

	id := work(m)
	var kept traces.Trace
	scripted.Check(t, json.Unmarshal([]byte(m.Command("trace", id, "--json")), &kept))
	// Nobody asks for an export: the last hook has started one.
	eventually(t, "all the spans arrive", func() bool { return len(behind.Spans()) >= kept.SpanCount })
	if again := m.Command("trace", "export"); !strings.HasPrefix(again, "Exported 0 spans") {
		t.Error(again)
	}

	spans := behind.Spans()
	root, err := tracetest.Root(spans)
	scripted.Check(t, err)
	if len(spans) != kept.SpanCount || root.TraceID != callersTrace || root.ParentSpanID != callersSpan ||
		root.Get("langfuse.observation.output") != "Orders have an endpoint." {
		t.Errorf("%d of %d spans came, under %+v", len(spans), kept.SpanCount, root)
	}
	for _, name := range []string{"hook prompt", "mcp start_work_session", "check the arguments", "guard", "Write", "remember", "recall", "finish_work_session", "hook stop"} {
		if !slices.ContainsFunc(spans, func(s tracetest.Span) bool { return s.Name == name && s.Get("session.id") == id }) {
			t.Errorf("no span is called %q", name)
		}
	}
	if strings.Contains(behind.Text(), "func Orders") {
		t.Error("the agent's source was exported")
	}
}

// work plays a session in nine processes, and returns its id.
func work(m *scripted.Machine) string {
	t := m.T
	hook := func(event string, fields scripted.Object) {
		fields["hook_event_name"], fields["session_id"] = event, "talk"
		payload, err := json.Marshal(fields)
		scripted.Check(t, err)
		cmd := m.Abumi("hook", "claude")
		cmd.Stdin = strings.NewReader(string(payload))
		scripted.Check(t, cmd.Run())
	}
	write := func(file, imported string) scripted.Object {
		content := fmt.Sprintf("package handlers\n\nimport _ %q\n\nfunc Orders() {}\n", imported)
		return scripted.Object{"tool_name": "Write", "tool_use_id": file, "tool_input": scripted.Object{"file_path": m.Path("api/handlers/" + file), "content": content}}
	}
	server, err := mcp.NewClient(&mcp.Implementation{Name: "claude"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: m.Abumi("mcp")}, nil)
	scripted.Check(t, err)
	call := func(tool string, arguments scripted.Object) map[string]any {
		result, err := server.CallTool(t.Context(), &mcp.CallToolParams{
			Name: tool, Arguments: arguments, Meta: mcp.Meta{"traceparent": "00-" + callersTrace + "-" + callersSpan + "-01"},
		})
		if err != nil || result.IsError {
			t.Fatalf("%s: %+v, %v", tool, result, err)
		}
		return result.StructuredContent.(map[string]any)
	}

	intent := scripted.Object{"task": "add an endpoint for orders to the handlers"}
	hook("UserPromptSubmit", scripted.Object{"prompt": intent["task"]})
	hook("PreToolUse", scripted.Object{"tool_name": "mcp__abumi__start_work_session", "tool_input": intent})
	id := call("start_work_session", intent)["sessionId"].(string)
	hook("PreToolUse", write("bad.go", "database/sql"))
	hook("PreToolUse", write("good.go", "example.com/shop/service"))
	hook("PostToolUse", write("good.go", "example.com/shop/service"))
	call("remember", scripted.Object{"content": "Orders are never deleted."})
	m.Command("call", "recall", `{"query": "orders", "sessionId": "`+id+`"}`)
	call("finish_work_session", scripted.Object{"sessionId": id, "summary": "Orders have an endpoint."})
	scripted.Check(t, server.Close())
	hook("Stop", scripted.Object{})
	return id
}

// startCollector returns the address of a collector that passes all on to another.
func startCollector(t *testing.T, next string) string {
	executable := filepath.Join(t.TempDir(), "collector")
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-C", "collector", "-o", executable).CombinedOutput(); err != nil {
		t.Fatalf("build the collector: %v\n%s", err, out)
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	scripted.Check(t, err)
	address := free.Addr().String()
	scripted.Check(t, free.Close())

	cmd := exec.CommandContext(t.Context(), executable, "--config", strings.ReplaceAll(fmt.Sprintf(configuration, address, next), "\t", " "))
	cmd.Stderr = t.Output()
	scripted.Check(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // the end of the context has killed it
	eventually(t, "the collector listens", func() bool {
		connection, err := net.Dial("tcp", address)
		return err == nil && connection.Close() == nil
	})
	return address
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("it is still not so that %s", what)
		}
	}
}
