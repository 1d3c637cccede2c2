package worktree_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"abumi/internal/domain/project"
	"abumi/internal/domain/project/projecttest"
	"abumi/internal/domain/teamwork/run/worktree"
)

func TestWorktreesComeAndGoSideBySide(t *testing.T) {
	f := projecttest.New(t, projecttest.Shop)
	g, head, home := worktree.Of(f.Open().Git), f.Git("rev-parse", "HEAD"), project.RealPath(t.TempDir())
	var all sync.WaitGroup
	for lane := range 8 {
		all.Go(func() {
			for round := range 4 {
				name := fmt.Sprintf("run%d-%d", lane, round)
				if _, err := g.Ensure(t.Context(), filepath.Join(home, name), name, head); err != nil {
					t.Error(err)
				}
				if kept, err := g.Retire(t.Context(), filepath.Join(home, name), name, head); kept || err != nil {
					t.Errorf("%s is kept: %v, %v", name, kept, err)
				}
			}
		})
	}
	all.Wait()
	if left := f.Git("worktree", "list"); strings.Contains(left, home) {
		t.Errorf("these are left:\n%s", left)
	}
}

func TestACheckoutThatWasCutShortIsNoWork(t *testing.T) {
	f := projecttest.New(t, projecttest.Shop)
	g, head, home := worktree.Of(f.Open().Git), f.Git("rev-parse", "HEAD"), project.RealPath(t.TempDir())
	for _, name := range []string{"resumed", "cancelled"} {
		dir := filepath.Join(home, name)
		f.Git("worktree", "add", "--quiet", "--no-checkout", "-b", name, dir)
		if name == "resumed" {
			if _, err := g.Ensure(t.Context(), dir, name, head); err != nil || f.Git("-C", dir, "status", "--porcelain") != "" {
				t.Errorf("it lacks its files: %v", err)
			}
		}
		if kept, err := g.Retire(t.Context(), dir, name, head); kept || err != nil {
			t.Errorf("%s is kept: %v, %v", name, kept, err)
		}
	}
}
