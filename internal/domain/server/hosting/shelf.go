// Package hosting holds the projects of a server: its own clones, which follow
// their remotes, and the working folder that it was started in.
//
// The store says which commit of each project is in force, and keeps a copy of
// its record. Any replica may find a newer sound commit; all then follow the store.
package hosting

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/domain/project"
	"abumi/internal/domain/server/access"
)

// Shelf is the projects as one process holds them. It is a [project.Directory], and safe for concurrent use.
type Shelf struct {
	host   *project.Host
	folder *folder // nil if none is served
	wake   chan struct{}

	changes atomic.Int64 // of the entries, that this process has made or heard of
	known   atomic.Pointer[known]

	mu     sync.Mutex
	lock   *flock.Flock      // on the folder of this process's clones; nil until it has one
	clones map[string]*clone // by origin
}

// known is the entries as they were last read.
type known struct {
	entries map[string]entry
	changes int64
	at      time.Time
}

// Of returns a host's shelf.
func Of(h *project.Host) *Shelf {
	type key struct{}
	return project.Keep(h, key{}, func() *Shelf { return &Shelf{host: h, wake: make(chan struct{}, 1), clones: map[string]*clone{}} })
}

// forget makes the next caller read the entries again.
func (s *Shelf) forget() {
	s.changes.Add(1)
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// entries returns the hosted projects as they were a moment ago. Callers must not change the map.
func (s *Shelf) entries(ctx context.Context) (map[string]entry, error) {
	const trusted = 2 * time.Second // in case an event is lost
	if k := s.known.Load(); k != nil && k.changes == s.changes.Load() && time.Since(k.at) < trusted {
		return k.entries, nil
	}
	return s.freshEntries(ctx)
}

func (s *Shelf) freshEntries(ctx context.Context) (map[string]entry, error) {
	k := &known{changes: s.changes.Load(), at: time.Now()}
	db, err := s.host.Store(ctx)
	if err == nil {
		k.entries, err = readEntries(ctx, db)
	}
	if last := s.known.Load(); err == nil && (last == nil || last.at.Before(k.at)) {
		s.known.CompareAndSwap(last, k) // a slow reader must not put older entries back
	}
	return k.entries, err
}

// IDs returns the ids of all projects, in order.
func (s *Shelf) IDs(ctx context.Context) ([]string, error) {
	entries, err := s.entries(ctx)
	return s.idsFor(nil, entries), err
}

func (s *Shelf) idsFor(key *access.Key, entries map[string]entry) []string {
	ids := slices.Collect(maps.Keys(entries))
	if s.folder != nil {
		ids = append(ids, s.folder.id)
	}
	slices.Sort(ids)
	return slices.DeleteFunc(slices.Compact(ids), func(id string) bool { return !key.Reaches(id) })
}

// choose finds a key's project: the one named, or if id is "", the only one that it has. A project that the
// key is not for is refused in the same words as one that does not exist. The entry is nil for the working folder.
func (s *Shelf) choose(key *access.Key, id string, entries map[string]entry) (*entry, error) {
	if id == "" {
		ids := s.idsFor(key, entries)
		switch {
		case len(ids) == 0:
			return nil, fault.NotFound.Errorf("the server has no project for this key: its admin adds one with `abumi project add`")
		case len(ids) > 1:
			return nil, fault.Invalid.Errorf("more than one project fits: give projectId, one of %s", text.Some(ids, 10))
		}
		id = ids[0]
	}
	switch e, hosted := entries[id]; {
	case !key.Reaches(id):
	case hosted: // what was merged comes before a working folder of the same project
		return &e, nil
	case s.folder != nil && s.folder.id == id:
		return nil, nil
	}
	return nil, noProject(id)
}

func noProject(id string) error {
	return fault.NotFound.Errorf("the server has no project %q for this key: `abumi project list` shows those that it has", text.Clip(id, 80))
}

// Open is as [project.Directory] says.
func (s *Shelf) Open(ctx context.Context, id string) (*project.Project, error) {
	return s.OpenFor(ctx, nil, id)
}

// OpenFor is [Shelf.Open] for a key, which need not name its only project.
func (s *Shelf) OpenFor(ctx context.Context, key *access.Key, id string) (*project.Project, error) {
	find := func(read func(context.Context) (map[string]entry, error)) (*entry, error) {
		entries, err := read(ctx)
		if err != nil {
			return nil, err
		}
		return s.choose(key, id, entries)
	}
	e, err := find(s.entries)
	if err != nil { // another replica may have added it just now
		e, err = find(s.freshEntries)
	}
	switch {
	case err != nil:
		return nil, err
	case e == nil:
		return s.folder.open(), nil
	}
	return s.openHosted(ctx, *e)
}

func (s *Shelf) openHosted(ctx context.Context, e entry) (*project.Project, error) {
	c, err := s.cloneOf(e)
	if err != nil {
		return nil, err
	}
	k := c.read(ctx)
	for ; k == nil; k = c.read(ctx) {
		done, err := c.take(ctx)
		if err != nil {
			return nil, err
		}
		if c.inForce() == nil {
			err = c.catchUp(ctx, e)
		}
		if done(); err != nil {
			return nil, err
		}
	}
	p := k.View()
	p.Serving = &project.Serving{ID: e.ID, Notice: cmp.Or(k.notice, e.Problem), Remote: &e.Remote, Branch: e.Good.Branch, Identity: e.identity()}
	if k.notice == "" {
		p.Serving.Commit = k.commit
	}
	return p, nil
}
