package project

import (
	"io"
	"path/filepath"
	"strings"

	"abumi/internal/adapter/git"
)

// In returns the project as another worktree of its repository holds it.
func (p *Project) In(worktree *git.Repo) *Project {
	root := filepath.Join(worktree.Root, p.Root[len(p.Git.Root):])
	there := newProject(p.Host, root, root, worktree)
	if p.Serving != nil {
		there.Serving = new(*p.Serving)
		there.Serving.Commit = "" // agents change its files
	}
	return there
}

// local is the key of what a host keeps for one worktree.
type local struct {
	root string
	key  any
}

// KeepFor is [Keep] for a value that belongs to the project's worktree, and that [Host.Forget] lets go.
func KeepFor[T any](p *Project, key any, create func() T) T {
	return Keep(p.Host, local{p.Root, key}, create)
}

// Forget lets go of what is kept for the worktrees whose paths start with prefix. Nothing may be at work in them.
func (h *Host) Forget(prefix string) {
	for key, once := range h.kept.Range {
		if l, ok := key.(local); !ok || !strings.HasPrefix(l.root, prefix) {
			continue
		}
		h.kept.Delete(key)
		if closer, ok := once.(func() any)().(io.Closer); ok {
			_ = closer.Close() // it holds only what can be made again
		}
	}
}
