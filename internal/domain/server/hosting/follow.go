package hosting

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"sync"
	"time"

	"abumi/internal/adapter/store"
	"abumi/internal/base/fault"
	"abumi/internal/domain/loop/locate"
	"abumi/internal/domain/project"
)

// Hear takes an event of the store.
func (s *Shelf) Hear(e store.Event) {
	if e.Topic == topic || e.Topic == "" {
		s.forget()
	}
}

// Follow keeps the projects up to date until ctx ends, asking each remote this often.
// Each is tended by itself, so that a slow remote holds up no other.
func (s *Shelf) Follow(ctx context.Context, every time.Duration, log *slog.Logger) error {
	ctx, cancel := context.WithCancel(ctx)
	var working sync.WaitGroup
	defer working.Wait()
	defer cancel()
	if s.folder != nil {
		working.Go(func() { s.folder.watch(ctx) })
	}
	followers := map[*clone]*follower{}
	tick := time.NewTicker(time.Second)
	defer tick.Stop()
	for {
		clones, err := s.allClones(ctx)
		if err != nil {
			return err
		}
		for origin, c := range clones {
			if followers[c] == nil {
				followers[c] = &follower{shelf: s, clone: c, origin: origin, every: cmp.Or(every, time.Minute), log: log}
			}
			if f := followers[c]; f.busy.TryLock() {
				working.Go(func() {
					defer f.busy.Unlock()
					f.tend(ctx)
				})
			}
		}
		select {
		case <-ctx.Done():
			return nil
		case <-s.wake:
		case <-tick.C:
		}
	}
}

// allClones returns the clone of each hosted project, and of each that was one.
func (s *Shelf) allClones(ctx context.Context) (map[string]*clone, error) {
	entries, err := s.entries(ctx)
	if err != nil {
		return nil, err
	}
	for _, e := range entries {
		if _, err := s.cloneOf(e); err != nil {
			return nil, err
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.clones), nil
}

// follower tends one clone.
type follower struct {
	shelf  *Shelf
	clone  *clone
	origin string
	every  time.Duration
	log    *slog.Logger

	busy    sync.Mutex
	asked   time.Time
	told    *checkout // the last that was announced
	problem string    // likewise
}

func (f *follower) tend(ctx context.Context) {
	e, err := f.update(ctx)
	if err != nil && ctx.Err() == nil {
		f.log.Error("cannot follow a project", "project", e.ID, "kind", fault.KindOf(err))
	}
	k := f.clone.inForce()
	if err != nil || k == nil || k == f.told && e.Problem == f.problem {
		return
	}
	f.told, f.problem = k, e.Problem
	f.log.Info("project in force", "project", e.ID, "commit", k.commit, "upToDate", e.Problem+k.notice == "")
	ctx, cancel := context.WithTimeout(ctx, 10*time.Minute)
	defer cancel()
	if p, err := f.shelf.openHosted(ctx, e); err == nil {
		announce(ctx, p) // each replica does, as a reader may ask any of them
		locate.Prepare(ctx, p)
	}
}

// update does what is due, and returns the clone's entry, which is empty if it has none any more.
func (f *follower) update(ctx context.Context) (entry, error) {
	done, err := f.clone.take(ctx)
	if err != nil {
		return entry{}, err
	}
	defer done()
	entries, err := f.shelf.entries(ctx)
	if err != nil {
		return entry{}, err
	}
	for _, e := range entries {
		switch k := f.clone.inForce(); {
		case e.Origin != f.origin:
			continue
		case k == nil || k.commit != e.Good.Commit:
			return e, f.clone.catchUp(ctx, e)
		case time.Since(f.asked) >= f.every:
			f.asked = time.Now()
			return f.shelf.sync(ctx, f.clone, e.ID)
		}
		return e, nil
	}
	f.clone.clear(ctx)
	return entry{}, nil
}

// announce says that a project's record has changed. Whoever misses it is told to read everything once the store is back.
func announce(ctx context.Context, p *project.Project) {
	if db, err := p.Store(ctx); err == nil {
		_ = db.Announce(ctx, store.Record, "")
	}
}
