// Package hosting holds the projects of a server: its own clones, which follow
// their remotes, and the working folder that it was started in.
package hosting

import (
	"context"
	"slices"

	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/domain/access"
	"abumi/internal/domain/project"
)

// Shelf is the projects as one process holds them. It is a [project.Directory], and safe for concurrent use.
type Shelf struct {
	host   *project.Host
	folder *folder // nil if none is served
}

// Of returns a host's shelf.
func Of(h *project.Host) *Shelf {
	type key struct{}
	return project.Keep(h, key{}, func() *Shelf { return &Shelf{host: h} })
}

// IDs returns the ids of all projects, in order.
func (s *Shelf) IDs(ctx context.Context) ([]string, error) {
	if s.folder == nil {
		return nil, nil
	}
	return []string{s.folder.id}, nil
}

// IDsFor is [Shelf.IDs] for the projects that a key is for.
func (s *Shelf) IDsFor(ctx context.Context, key *access.Key) ([]string, error) {
	ids, err := s.IDs(ctx)
	return slices.DeleteFunc(ids, func(id string) bool { return !key.Reaches(id) }), err
}

// Open is as [project.Directory] says.
func (s *Shelf) Open(ctx context.Context, id string) (*project.Project, error) {
	if s.folder != nil && s.folder.id == id {
		return s.folder.open(), nil
	}
	return nil, noProject(id)
}

// OpenFor opens a project for a key: the one named, or if id is "", the only one that it has.
// A project that the key is not for is refused in the same words as one that does not exist.
func (s *Shelf) OpenFor(ctx context.Context, key *access.Key, id string) (*project.Project, error) {
	if id == "" {
		ids, err := s.IDsFor(ctx, key)
		switch {
		case err != nil:
			return nil, err
		case len(ids) == 0:
			return nil, fault.NotFound.Errorf("the server has no project for this key: its admin adds one with `abumi project add`")
		case len(ids) > 1:
			return nil, fault.Invalid.Errorf("more than one project fits: give projectId, one of %s", text.Some(ids, 10))
		}
		id = ids[0]
	}
	if !key.Reaches(id) {
		return nil, noProject(id)
	}
	return s.Open(ctx, id)
}

func noProject(id string) error {
	return fault.NotFound.Errorf("the server has no project %q for this key: `abumi project list` shows those that it has", text.Clip(id, 80))
}
