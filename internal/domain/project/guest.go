package project

import (
	"context"

	"abumi/internal/adapter/git"
)

// Guest is a caller on another machine, for whom a server has opened its own clone of the project.
type Guest struct {
	Owner    string // of the caller's key
	Worktree string
	Head     git.Head // empty if the caller did not say
}

// Whereabouts returns the worktree and the head that the caller works on, to put on what it writes.
func (p *Project) Whereabouts(ctx context.Context) (worktree string, head git.Head) {
	if p.Guest != nil {
		return p.Guest.Worktree, p.Guest.Head
	}
	return p.Root, p.Git.Head(ctx)
}

// Directory finds the projects that a server holds, for work that no request starts.
type Directory interface {
	IDs(ctx context.Context) ([]string, error)
	Open(ctx context.Context, id string) (*Project, error)
}
