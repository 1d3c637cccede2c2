package project_test

import (
	"os"
	"path/filepath"
	"testing"

	"abumi/internal/adapter/git"
	"abumi/internal/domain/project"
	"abumi/internal/domain/project/projecttest"
)

func openAt(t *testing.T, f *projecttest.Fixture, dir string) (*project.Project, string) {
	t.Helper()
	p, err := f.Host.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	db, err := p.Store(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return p, db.ID
}

func TestWorktreesShareAProjectAndNestedOnesDoNot(t *testing.T) {
	f := projecttest.New(t, projecttest.Shop+"-- tools/.abumi/model.yaml --\n")
	linked := filepath.Join(project.RealPath(t.TempDir()), "linked")
	f.Git("worktree", "add", "--quiet", "-b", "topic/x", linked)
	f.Git("pack-refs", "--all")

	main, mainID := openAt(t, f, filepath.Join(f.Root, "api", "handlers"))
	other, otherID := openAt(t, f, linked)
	if main.Root != f.Root || other.Root != linked || mainID != otherID || main.CacheDir() == other.CacheDir() {
		t.Errorf("roots %s and %s, projects %s and %s", main.Root, other.Root, mainID, otherID)
	}
	if got, want := other.Git.Head(t.Context()), (git.Head{Branch: "topic/x", Commit: f.Git("rev-parse", "HEAD")}); got != want {
		t.Errorf("head = %v, want %v", got, want)
	}
	if nested, id := openAt(t, f, filepath.Join(f.Root, "tools")); nested.Root == f.Root || id == mainID {
		t.Errorf("the nested project has the root %s and the id %s", nested.Root, id)
	}
}

func TestRelGivesTheRealPath(t *testing.T) {
	f := projecttest.New(t, projecttest.Shop)
	for link, target := range map[string]string{"short": "api/handlers", "later.go": "store/later.go", "loop": "loop", "out": ".."} {
		if err := os.Symlink(target, filepath.Join(f.Root, link)); err != nil {
			t.Fatal(err)
		}
	}
	for path, want := range map[string]string{
		"short/new/a.go": "api/handlers/new/a.go", "later.go": "store/later.go", "loop/a.go": "loop/a.go",
		filepath.Join(f.Root, "api", "..", "go.mod"): "go.mod", "../x": "", "out/x": "",
	} {
		if got, err := f.Open().Rel(path); got != want || (err != nil) != (want == "") {
			t.Errorf("%s gave %q, %v; want %q", path, got, err, want)
		}
	}
}
