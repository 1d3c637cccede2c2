package locate

import (
	"path/filepath"
	"strings"
	"testing"

	"abumi/internal/adapter/git"
	"abumi/internal/domain/project/projecttest"
)

func TestATaskGivesNoPlaceAway(t *testing.T) {
	taskOf := taskReader()
	for _, subject := range []string{
		"reverseproxy: retry once (#12)", "fix(css)!: retry once", "[docs] retry once", "a, b/c: d: retry once", "retry pkg/x once main.go",
	} {
		if got := taskOf(subject); got != "retry once" {
			t.Errorf("%q gives %q", subject, got)
		}
	}
}

func TestNoCommitThatIsAskedIsInTheHistory(t *testing.T) {
	f := projecttest.New(t, projecttest.Shop)
	f.Git("checkout", "--quiet", "-b", "side")
	f.Write("-- side/a.go --\npackage a\n")
	f.Commit("On the side")
	f.Git("checkout", "--quiet", "main")
	f.Write("-- store/b.go --\npackage store\n")
	f.Commit("On main")
	f.Git("merge", "--quiet", "--no-edit", "side")
	f.Write("-- store/b_test.go --\npackage store\n")
	f.Commit("Only a test")

	dir := filepath.Join(t.TempDir(), "clone")
	questions, err := rewind(t.Context(), f.Root, dir, 0, 2)
	if err != nil {
		t.Fatal(err)
	}
	history, err := git.Find(dir).Run(t.Context(), "log", "--format=%s")
	if err != nil || history != "Start" || len(questions) != 2 || !strings.HasPrefix(questions[0].task, "On ") {
		t.Errorf("asked %v with the history %q, %v", questions, history, err)
	}
}
