package hosting

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"strings"

	"abumi/internal/adapter/git"
	"abumi/internal/adapter/store"
	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/domain/project"
	"abumi/internal/domain/server/access"
)

// Source says where a project is.
type Source struct {
	Source string `json:"source" jsonschema:"A git URL, or an absolute path on the server. Credentials in a URL are sealed and never shown."`
	Branch string `json:"branch,omitempty" jsonschema:"The branch to follow. By default, the remote's default branch."`
	Folder string `json:"folder,omitempty" jsonschema:"The project's folder, if it is not the top of the repository."`
}

func (src Source) entry(ctx context.Context) (entry, error) {
	remote, err := git.ParseRemote(src.Source)
	if err != nil {
		return entry{}, err
	}
	e := entry{Remote: remote, Pinned: src.Branch, Folder: filepath.ToSlash(src.Folder)}
	if filepath.IsAbs(remote.URL) {
		root, folder, branch := git.Locate(ctx, remote.URL)
		e.Remote.URL, e.Folder, e.Pinned = root, path.Join(folder, e.Folder), cmp.Or(e.Pinned, branch)
	}
	if e.Folder = path.Clean(e.Folder); !filepath.IsLocal(e.Folder) {
		return entry{}, fault.Invalid.Errorf("the folder %q is not inside the repository", text.Clip(src.Folder, 80))
	}
	if e.Origin = e.Remote.Origin(); e.Folder == "." {
		e.Folder = ""
	} else {
		e.Origin += "/" + e.Folder
	}
	return e, nil
}

// Add starts to follow a repository, whose tip must have a sound record.
// Since the server fetches with its own access, it takes a key for all projects.
func (s *Shelf) Add(ctx context.Context, key *access.Key, src Source) (Status, error) {
	if key.Limited() {
		return Status{}, fault.Denied.Errorf("adding a project needs an admin key for all projects")
	}
	e, err := src.entry(ctx)
	if err != nil {
		return Status{}, err
	}
	c, err := s.cloneOf(e)
	if err != nil {
		return Status{}, err
	}
	done, err := c.take(ctx)
	if err != nil {
		return Status{}, err
	}
	defer done()
	if e.Good, err = c.tip(ctx, e); err != nil {
		return Status{}, fault.Invalid.Errorf("the repository cannot be read: %w", err)
	}
	k, err := c.checkOut(ctx, e, e.Good.Commit)
	if err != nil {
		return Status{}, err
	}
	record, err := readRecord(k.Tree)
	if err != nil {
		return Status{}, fault.Record.Errorf("%s of %s cannot be served: %w", e.Good.Branch, e.Remote.URL, err)
	}
	if err := s.name(ctx, &e, k); err != nil {
		return Status{}, err
	}
	e.ChangedAt = s.host.Now().UTC()
	if err := s.insert(ctx, e, record.files); err != nil {
		return Status{}, err
	}
	c.settle(ctx, e, k)
	return e.status(), nil
}

// name gives a new entry the id in the project's settings, or else the store's own.
func (s *Shelf) name(ctx context.Context, e *entry, k *checkout) error {
	config, err := k.Config()
	if e.ID, e.Unnamed = config.Project, config.Project == ""; err != nil || !e.Unnamed {
		return err
	}
	p := k.View()
	p.Serving = &project.Serving{Remote: &e.Remote, Identity: e.identity()}
	db, err := p.Store(ctx)
	e.ID = db.ID
	return err
}

func (s *Shelf) insert(ctx context.Context, e entry, record files) error {
	return s.change(ctx, func(ctx context.Context, db *store.Store, entries map[string]entry) error {
		for _, other := range entries {
			switch {
			case other.ID == e.ID && other.Origin != e.Origin:
				return fault.Conflict.Errorf("the project %s is served from %s: if it has moved, remove it first; a fork needs an id of its own in .abumi/config.yaml", e.ID, other.Remote.URL)
			case other.ID != e.ID && other.Origin == e.Origin:
				return fault.Conflict.Errorf("this repository is served as %s: remove that first", other.ID)
			}
		}
		return e.save(ctx, db, record)
	})
}

// Remove stops serving a project, and forgets its credentials. Its share of the store stays.
func (s *Shelf) Remove(ctx context.Context, key *access.Key, id string) (status Status, err error) {
	if strings.TrimSpace(id) == "" {
		return Status{}, fault.Invalid.Errorf("give the id of the project to remove: `abumi project list` shows them")
	}
	err = s.change(ctx, func(ctx context.Context, db *store.Store, entries map[string]entry) error {
		e, err := s.choose(key, id, entries)
		if err != nil {
			return err
		}
		if e == nil {
			return fault.Invalid.Errorf("%s is the folder that the server was started in: start it elsewhere", id)
		}
		status = e.status()
		return e.delete(ctx, db)
	})
	return status, err
}
