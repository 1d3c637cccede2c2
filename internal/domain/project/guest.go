package project

import (
	"context"

	"abumi/internal/adapter/git"
	"abumi/internal/adapter/store"
)

// Guest is a caller on another machine, for whom a server has opened its own clone of the project.
type Guest struct {
	Owner    string // of the caller's key
	Worktree string
	Head     git.Head // empty if the caller did not say
}

// Serving is what a server knows of a project beyond its files.
type Serving struct {
	ID     string // by which callers name it
	Notice string // why the record may be behind the remote's, for briefings; empty if it is not

	// These are set for a hosted project, and not for the working folder that a server was started in.
	Remote   *git.Remote
	Branch   string         // the one that is followed
	Commit   string         // whose files it has; empty if it has the record alone, and in a run's worktree
	Identity store.Identity // fixed when it was added, so that no commit can lay claim to another project's data
}

// Hosted reports whether the project is a server's own clone, whose files nothing may change.
func (p *Project) Hosted() bool { return p.Serving != nil && p.Serving.Remote != nil }

// Share readies a project that has just been opened for use by many callers, each through [Project.View].
func (p *Project) Share() { p.graph.shared, p.store.shared = true, true }

// OpenClone returns the project at root in a server's checkout, ready to be shared. repo may be nil.
func (h *Host) OpenClone(root string, repo *git.Repo) *Project {
	p := newProject(h, root, root, repo)
	p.Share()
	return p
}

// View returns the same project at the same moment, with all that it has read, for a caller to set Guest and Serving on.
func (p *Project) View() *Project {
	view := *p
	return &view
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
	// Open returns a project as it is now. A hosted one's files stay until the deadline
	// of ctx or its earlier end; if it has no deadline, for ten minutes.
	Open(ctx context.Context, id string) (*Project, error)
}
