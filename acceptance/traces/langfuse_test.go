//go:build clients

package traces

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"abumi/acceptance/scripted"
	"abumi/internal/adapter/llm"
	"abumi/internal/adapter/llm/llmtest"
	"abumi/internal/adapter/trace"
	"abumi/internal/adapter/trace/tracetest"
	"abumi/internal/domain/loop/traces"
	"abumi/internal/domain/oversight/checkpoint"
	"abumi/internal/domain/project"
	"abumi/internal/domain/project/projecttest"
)

func TestSpansAreThoseOfLangfusesOwnSDK(t *testing.T) {
	if _, err := os.Stat("node_modules"); err != nil {
		t.Fatal("Langfuse's SDK is not installed: run `npm ci` in acceptance/traces")
	}
	theirs, ours := tracetest.New(t), tracetest.New(t)
	sdk := exec.CommandContext(t.Context(), "node", "langfuse.js")
	sdk.Env = []string{"LANGFUSE_BASE_URL=" + theirs.URL, "LANGFUSE_PUBLIC_KEY=pk-test", "LANGFUSE_SECRET_KEY=sk-test"}
	if out, err := sdk.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}

	model := llmtest.New(t, llmtest.Raw(http.StatusOK, nil,
		`{"choices": [{"finish_reason": "stop", "message": {"content": "The <orders> API."}}], "usage": {"prompt_tokens": 90, "completion_tokens": 7}}`))
	f := projecttest.New(t, projecttest.Shop)
	maps.Copy(f.Env, map[string]string{
		trace.ExportVariable: "langfuse", "LANGFUSE_BASE_URL": ours.URL, "LANGFUSE_PUBLIC_KEY": "pk-test", "LANGFUSE_SECRET_KEY": "sk-test",
		"ABUMI_LLM_URL": model.Getenv("ABUMI_LLM_URL"), "ABUMI_LLM_MODEL": "scripted",
	})
	scripted.Check(t, makeTheSameCalls(t.Context(), f.Open()))
	_, err := traces.Send(t.Context(), f.Open(), true)
	scripted.Check(t, err)

	if diff := cmp.Diff(digest(t, theirs), digest(t, ours)); diff != "" || len(ours.Spans()) != 6 {
		t.Errorf("Langfuse's SDK (-) and abumi (+) differ:\n%s", diff)
	}
}

func makeTheSameCalls(ctx context.Context, p *project.Project) error {
	ctx, done := traces.Record(ctx, p, "r_notes")
	defer done()
	ctx, run := trace.Await(ctx, trace.Dispatch, "run notes", "r_notes", "Write the notes.")
	defer run.End("merged", nil)

	_, span := trace.Start(ctx, trace.ToolWait, "read_file", map[string]string{"name": "notes.md"})
	span.Set("agent", "writer")
	span.End("No notes yet.", nil)
	_, span = trace.Start(ctx, trace.Keeping, "recall", "release notes")
	span.Is(trace.Retriever)
	span.End("Nothing is known.", nil)
	_, span = trace.Start(ctx, trace.Moderation, "gate", "The docs build")
	span.End("passed", nil)
	_, span = trace.Start(ctx, trace.Policy, "guard", "git push")
	span.End(nil, errors.New("refused"))

	client, err := checkpoint.For(p, "", nil).Model("")
	if err == nil {
		_, err = client.Chat(ctx, llm.Request{Messages: []llm.Message{{Role: llm.User, Content: "What changed?"}}})
	}
	return err
}

// digest lists all that Langfuse reads of what a collector got. It leaves out what abumi
// adds: the trace's name, and the same usage under OpenTelemetry's names.
func digest(t *testing.T, c *tracetest.Collector) map[string]string {
	root, err := tracetest.Root(c.Spans())
	scripted.Check(t, err)
	request := c.Requests()[0]
	facts := map[string]string{"request": request.Method + " " + request.URL.Path, "root": root.Name}
	for _, header := range []string{"Authorization", "Content-Type", "X-Langfuse-Ingestion-Version"} {
		facts[header] = request.Header.Get(header)
	}
	for _, s := range c.Spans() {
		for _, a := range s.Attributes {
			if a.Key != "langfuse.trace.name" && !strings.HasPrefix(a.Key, "gen_ai.") {
				facts[s.Name+" "+a.Key] = fmt.Sprint(a.Value)
			}
		}
	}
	return facts
}
