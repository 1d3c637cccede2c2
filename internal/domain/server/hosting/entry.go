package hosting

import (
	"context"
	"path"
	"strings"
	"time"

	"abumi/internal/adapter/git"
	"abumi/internal/adapter/store"
)

// topic tells the replicas that an entry has changed.
const topic store.Topic = "hosting"

// entry is what all replicas know of a hosted project.
type entry struct {
	ID      string     `json:"id"`
	Unnamed bool       `json:"unnamed,omitempty"` // its settings have no id, so ID is the store's
	Remote  git.Remote `json:"remote"`
	Origin  string     `json:"origin"` // as a clone of it is known to the store, with Folder
	Folder  string     `json:"folder,omitempty"`
	Pinned  string     `json:"pinned,omitempty"` // the branch to follow; empty for the remote's default

	Good      git.Head  `json:"good"` // the last commit with a sound record
	ChangedAt time.Time `json:"changedAt"`
	Broken    string    `json:"broken,omitempty"` // the tip, if it was found unsound
	Problem   string    `json:"problem,omitempty"`
}

func (e entry) identity() store.Identity {
	id := e.ID
	if e.Unnamed {
		id = ""
	}
	return store.Identity{ID: id, Dir: "hosted:" + e.Origin, Origin: func() string { return e.Origin }}
}

func (e entry) status() Status {
	name := path.Base(strings.TrimSuffix(e.Origin, "/"))
	return Status{
		ID: e.ID, Name: name, Source: e.Remote.URL, Folder: e.Folder, Hosted: true,
		Branch: e.Good.Branch, Commit: e.Good.Commit, ChangedAt: e.ChangedAt, Problem: e.Problem,
	}
}

func readEntries(ctx context.Context, db *store.Store) (map[string]entry, error) {
	list, err := store.Collect(ctx, db, store.Unsealed[entry](db), `SELECT sealed FROM hosted_projects`)
	entries := make(map[string]entry, len(list))
	for _, e := range list {
		entries[e.ID] = e
	}
	return entries, err
}

// change runs fn on all entries as they are now, while no other replica changes any.
func (s *Shelf) change(ctx context.Context, fn func(ctx context.Context, db *store.Store, entries map[string]entry) error) error {
	db, err := s.host.Store(ctx)
	if err != nil {
		return err
	}
	defer s.forget()
	return db.Write(ctx, func(ctx context.Context) error {
		entries, err := readEntries(ctx, db)
		if err != nil {
			return err
		}
		if err := fn(ctx, db, entries); err != nil {
			return err
		}
		return store.Project{Store: db}.Announce(ctx, topic, "")
	})
}

// save stores an entry, and the files of its record unless they are nil.
func (e entry) save(ctx context.Context, db *store.Store, record files) error {
	put := func(table string, value any) error {
		sealed, err := db.Seal(value)
		if err == nil {
			_, err = db.Exec(ctx, `INSERT INTO `+table+` (id, sealed) VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET sealed = $2`, e.ID, sealed)
		}
		return err
	}
	if err := put("hosted_projects", e); err != nil || record == nil {
		return err
	}
	return put("hosted_records", record)
}

func (e entry) delete(ctx context.Context, db *store.Store) error {
	if _, err := db.Exec(ctx, `DELETE FROM hosted_records WHERE id = $1`, e.ID); err != nil {
		return err
	}
	_, err := db.Exec(ctx, `DELETE FROM hosted_projects WHERE id = $1`, e.ID)
	return err
}

// keptRecord returns the files of the last good record.
func (e entry) keptRecord(ctx context.Context, db *store.Store) (files, error) {
	kept, err := store.Collect(ctx, db, store.Unsealed[files](db), `SELECT sealed FROM hosted_records WHERE id = $1`, e.ID)
	if err != nil {
		return nil, err
	}
	if len(kept) == 0 {
		return nil, noProject(e.ID)
	}
	return kept[0], nil
}
