package project

import (
	"path/filepath"

	"abumi/internal/adapter/git"
)

// In returns the project as another worktree of its repository holds it.
func (p *Project) In(worktree *git.Repo) *Project {
	root := filepath.Join(worktree.Root, p.Root[len(p.Git.Root):])
	there := newProject(p.Host, root, root, worktree)
	there.Serving = p.Serving
	return there
}
