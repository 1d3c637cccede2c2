package phase_test

import (
	"strings"
	"testing"

	"abumi/internal/base/fault"
	"abumi/internal/base/yamlfile"
	"abumi/internal/core/record"
	"abumi/internal/core/tree"
	"abumi/internal/domain/loop/phase"
	"abumi/internal/domain/project/projecttest"
)

func TestARunsPhasesAreItsOwnAndOnlyMoveForward(t *testing.T) {
	p, ctx := projecttest.New(t, projecttest.Shop).Open(), t.Context()
	var phases yamlfile.Map[record.Phase]
	for _, name := range []string{"design", "build", "test", "ship"} {
		phases = append(phases, yamlfile.Entry[record.Phase]{Key: yamlfile.Word{Text: name}})
	}
	for _, step := range []struct {
		to, want string
		skip     bool
		refusal  fault.Kind
	}{
		{to: "design", want: "design"},
		{to: "test", want: "design", refusal: fault.Conflict},
		{to: "Build", want: "build"},
		{to: "design", want: "build", skip: true, refusal: fault.Conflict},
		{to: "shop", want: "build", refusal: fault.NotFound},
		{to: "ship", want: "ship", skip: true},
	} {
		if err := phase.Begin(ctx, p, "r_1", phases); err != nil {
			t.Fatal(err)
		}
		_, err := phase.Enter(ctx, p, "r_1", phase.Move{Phase: step.to}, step.skip)
		if (err != nil) != (step.refusal != "") || err != nil && fault.KindOf(err) != step.refusal {
			t.Errorf("entering %s: %v", step.to, err)
		}
		if state, err := phase.Get(ctx, p, "r_1"); err != nil || state.Phase != step.want {
			t.Errorf("after %s the phase is %q, %v", step.to, state.Phase, err)
		}
	}
	if state, err := phase.Get(ctx, p, ""); err != nil || state.Phase != "" {
		t.Errorf("the project is in %q, %v", state.Phase, err)
	}
}

func TestReadGivesSectionsAndNamesWhatItLeavesOut(t *testing.T) {
	files := tree.Memory(map[string]string{
		"spec.md": "---\na: b\n---\n# Spec\r\n## API\r\nRoutes.\r\n```\r\n## Not a heading\r\n```\r\n### Errors\r\nCodes.\r\n## Storage\r\nTables.\r\n",
		"big.md":  strings.Repeat("x", phase.MaxText+1),
	})
	shelf, err := phase.Read(files, []yamlfile.Word{{Text: "spec.md#api"}, {Text: "spec.md#Billing"}, {Text: "big.md"}})
	if err != nil || len(shelf.Documents) != 1 {
		t.Fatalf("%+v, %v", shelf, err)
	}
	if got := shelf.Documents[0].Text; got != "## API\nRoutes.\n```\n## Not a heading\n```\n### Errors\nCodes." {
		t.Errorf("the section is %q", got)
	}
	if strings.Join(shelf.Missing, "") != "spec.md#Billing" || strings.Join(shelf.TooLong, "") != "big.md" {
		t.Errorf("left out: %q and %q", shelf.Missing, shelf.TooLong)
	}
}
