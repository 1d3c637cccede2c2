package refine_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"abumi/internal/adapter/llm"
	"abumi/internal/adapter/llm/llmtest"
	"abumi/internal/base/text"
	"abumi/internal/domain/architecture/change"
	"abumi/internal/domain/architecture/discover"
	"abumi/internal/domain/architecture/discover/refine"
	"abumi/internal/domain/project/projecttest"
)

// shop has eight packages, in which p0 imports p1, p1 imports p2 and the others stand alone.
func shop(t *testing.T) *projecttest.Fixture {
	t.Helper()
	archive := "-- go.mod --\nmodule shop\n-- docs/adr/0001-layers.md --\n# 1. Layers\n\n## Status\n\nAccepted\n\n## Decision\n\n" +
		"p2 never imports p0. It connects to postgres://app:hunter2secret@db/shop.\n\n```go\nfunc inTheDecision() {}\n```\n"
	for i := range 8 {
		archive += fmt.Sprintf("-- p%d/p.go --\npackage p%[1]d\n", i)
		if i < 2 {
			archive += fmt.Sprintf("import _ \"shop/p%d\"\n", i+1)
		}
		archive += "func inTheSource() {}\n"
	}
	f := projecttest.New(t, archive)
	if _, err := discover.Init(t.Context(), f.Open()); err != nil {
		t.Fatal(err)
	}
	f.Commit("Record")
	return f
}

func draft(t *testing.T, f *projecttest.Fixture, server *llmtest.Server) (refine.Result, error) {
	t.Helper()
	client, err := llm.FromEnv(server.Getenv, llm.EnvPrefix).Open(func(context.Context, any, []string) error { return nil })
	if err != nil {
		t.Fatal(err)
	}
	return refine.Draft(t.Context(), f.Open(), client)
}

const described = `{"elements": [{"id": "shop.lib.p0", "name": "Checkout", "description": "Takes orders"}, {"id": "shop.ghost", "name": "Ghost"}]}`

func TestOnlyWhatHoldsIsDrafted(t *testing.T) {
	f := shop(t)
	server := llmtest.New(t, llmtest.Say(described),
		llmtest.Say(`{"groups": [
			{"key": "untied", "description": "d", "members": ["shop.lib.p5", "shop.lib.p6"]},
			{"key": "orders", "description": "d", "members": ["shop.lib.p0", "shop.lib.p1"]},
			{"key": "twice", "description": "d", "members": ["shop.lib.p1", "shop.lib.p2"]}]}`),
		llmtest.Say(`{"rules": [
			{"name": "down only", "decision": "docs/adr/0001-layers.md", "description": "d", "from": ["shop.lib.p2"], "mayNotImport": ["shop.lib.orders.p0"]},
			{"name": "broken", "decision": "docs/adr/0001-layers.md", "description": "d", "layers": ["shop.lib.orders.p1", "shop.lib.orders.p0"]},
			{"name": "no-element", "decision": "docs/adr/0001-layers.md", "description": "d", "from": ["shop.web"], "mayNotImport": ["shop.lib.orders.p0"]},
			{"name": "no-file", "decision": "docs/adr/0001-layers.md", "description": "d", "from": ["path:web/**"], "mayNotImport": ["shop.lib.orders.p0"]},
			{"name": "no-decision", "decision": "ADR-9", "description": "d", "layers": ["shop.lib.orders.p0", "shop.lib.orders.p1"]}]}`))
	result, err := draft(t, f, server)
	if err != nil {
		t.Fatal(err)
	}
	want := []string{
		"Change the element shop.lib.p0", "Add the element shop.lib.orders",
		"Move shop.lib.p0 to shop.lib.orders.p0", "Move shop.lib.p1 to shop.lib.orders.p1", "Add the rule down-only", "Add the rule broken",
	}
	if diff := cmp.Diff(want, text.Strings(result.Request.Operations)); diff != "" || len(result.Dropped) != 6 {
		t.Fatalf("%s\ndropped %q", diff, result.Dropped)
	}
	if why := result.Request.Operations[5].Why; !strings.Contains(why, "breaks it today, in 1 place") {
		t.Errorf("the broken rule's evidence is %q", why)
	}
	if status := f.Git("status", "--porcelain"); status != "" {
		t.Errorf("a draft changed files:\n%s", status)
	}
	for _, request := range server.Requests() {
		for _, private := range []string{"hunter2secret", "inTheSource", "inTheDecision"} {
			if strings.Contains(request.Prompt(), private) {
				t.Errorf("%s was sent", private)
			}
		}
	}
	if _, err := change.Approve(t.Context(), f.Open(), result.Request.ID, "Test", ""); err != nil {
		t.Fatal(err)
	}
	if rec, err := f.Open().Record(); err != nil || rec.Model.OwnerOf("p0/p.go").ID != "shop.lib.orders.p0" {
		t.Errorf("after approval: %v", err)
	}
}

func TestAFailureKeepsWhatCameBeforeIt(t *testing.T) {
	f := shop(t)
	nothing := llmtest.New(t, llmtest.Say(`{"elements": []}`), llmtest.Say(`{"groups": []}`), llmtest.Say(`{"rules": []}`))
	if result, err := draft(t, f, nothing); err != nil || result.Request != nil {
		t.Errorf("no suggestion gives %+v, %v", result, err)
	}
	if _, err := draft(t, f, llmtest.New(t, llmtest.CutOff("{"))); err == nil {
		t.Error("a model that said nothing gave no error")
	}
	result, err := draft(t, f, llmtest.New(t, llmtest.Say(described), llmtest.CutOff("{")))
	if err != nil || len(result.Request.Operations) != 1 || !strings.Contains(result.Markdown(), "The draft is partial") {
		t.Errorf("%v\n%s", err, result.Markdown())
	}
}
