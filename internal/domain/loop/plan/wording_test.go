package plan_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"abumi/internal/adapter/llm/llmtest"
	"abumi/internal/domain/loop/plan"
	"abumi/internal/domain/project/projecttest"
)

func TestAModelChangesOnlyTheWording(t *testing.T) {
	const task = "Speed up database access, now at postgres://app:hunter2secret@db/x"
	f := projecttest.New(t, projecttest.Shop)
	plain, err := plan.For(t.Context(), f.Open(), task)
	if err != nil || len(plain.Steps) == 0 || plain.Notice != "" {
		t.Fatalf("without a model: %+v, %v", plain, err)
	}
	answer := func(action, suffix string) llmtest.Step {
		var steps []map[string]string
		for _, s := range plain.Steps {
			steps = append(steps, map[string]string{"element": s.Element + suffix, "action": action})
		}
		return llmtest.SayJSON(map[string]any{"steps": steps})
	}
	for name, c := range map[string]struct {
		reply          llmtest.Step
		action, notice string
	}{
		"worded":          {answer("Add an\n## index.", ""), "Add an ## index.", "worded the steps"},
		"another element": {answer("Add an index.", ".x"), "", "changed the steps' elements"},
		"no steps":        {llmtest.Say(`{"steps": []}`), "", "it gave 0 steps"},
		"empty":           {answer(" ", ""), "", "is empty"},
		"cut off":         {llmtest.CutOff("{"), "", "worded plainly"},
	} {
		t.Run(name, func(t *testing.T) {
			server := llmtest.New(t, c.reply)
			for _, name := range []string{"ABUMI_LLM_URL", "ABUMI_LLM_MODEL"} {
				f.Env[name] = server.Getenv(name)
			}
			got, err := plan.For(t.Context(), f.Open(), task)
			if err != nil || !strings.Contains(got.Markdown(), c.notice) {
				t.Fatalf("%v\n%s", err, got.Markdown())
			}
			for i := range got.Steps {
				if c.action != "" && got.Steps[i].Action == c.action {
					got.Steps[i].Action = plain.Steps[i].Action
				} else if c.action != "" {
					t.Errorf("step %d says %q", i+1, got.Steps[i].Action)
				}
			}
			got.Notice = ""
			if diff := cmp.Diff(plain, got); diff != "" {
				t.Error(diff)
			}
			if strings.Contains(server.Requests()[0].Prompt(), "hunter2secret") {
				t.Error("a secret was sent")
			}
		})
	}
}
