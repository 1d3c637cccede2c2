//go:build unix

package graph

import (
	"os"
	"strings"
	"testing"

	"abumi/internal/core/tree"
)

func TestFolderTooDeepToReadIsNamed(t *testing.T) {
	w := newWorktree(t, map[string]string{"a.py": ""})
	root, err := os.OpenRoot(w.root)
	must(t, err)
	defer root.Close()
	must(t, root.MkdirAll("deep"+strings.Repeat("/"+strings.Repeat("d", 200), 25), 0o700))

	g := all(t, NewScanner(tree.Disk(w.root), ""))
	if len(g.Files) != 1 || len(g.Skipped) != 1 || g.Skipped[0].Reason != "the folder cannot be read: file name too long" {
		t.Errorf("%d files, skipped %v", len(g.Files), g.Skipped)
	}
	excluded := tree.Without(tree.Disk(w.root), func(p string) bool { return strings.HasPrefix(p, "deep/") })
	if g := all(t, NewScanner(excluded, "")); g.Skipped != nil {
		t.Errorf("an excluded folder is named: %v", g.Skipped)
	}
}
