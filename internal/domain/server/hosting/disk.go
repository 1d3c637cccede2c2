package hosting

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/gofrs/flock"

	"abumi/internal/base/digest"
	"abumi/internal/base/fault"
	"abumi/internal/domain/project"
)

// cloneOf returns this process's clone of a project, which may not be on disk yet.
func (s *Shelf) cloneOf(e entry) (*clone, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if c := s.clones[e.Origin]; c != nil {
		return c, nil
	}
	if s.lock == nil {
		var err error
		if s.lock, err = claimFolder(s.host); err != nil {
			return nil, fault.Unavailable.Errorf("make a folder for clones: %w: set ABUMI_HOME to one that you can write to", err)
		}
	}
	c := &clone{host: s.host, dir: filepath.Join(filepath.Dir(s.lock.Path()), digest.Hex(e.Origin, 8)), turn: make(chan struct{}, 1)}
	s.clones[e.Origin] = c
	return c, nil
}

// claimFolder locks the first folder for clones that no other process has, since several may share one home.
func claimFolder(h *project.Host) (*flock.Flock, error) {
	home, err := h.Home()
	if err != nil {
		return nil, err
	}
	for n := 0; ; n++ {
		dir := filepath.Join(home, "hosted", strconv.Itoa(n))
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return nil, err
		}
		lock := flock.New(filepath.Join(project.RealPath(dir), "lock"))
		if locked, err := lock.TryLock(); err != nil {
			return nil, err
		} else if locked {
			return lock, nil
		}
	}
}

// Close gives up the folder of the clones.
func (s *Shelf) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.lock == nil {
		return nil
	}
	return s.lock.Close()
}

// clear deletes the files of a clone that is no longer served, unless they are being read
// or a team's run has left commits in it. The caller has the turn.
func (c *clone) clear(ctx context.Context) {
	c.mu.Lock()
	c.current = nil
	due := c.slots != nil && !slices.ContainsFunc(c.slots, (*checkout).inUse)
	if due {
		c.slots = nil
	}
	c.mu.Unlock()
	if !due {
		return
	}
	if repo, err := c.repo(ctx); err == nil && !repo.HasOwnWork(ctx) {
		_ = os.RemoveAll(c.dir) // what is left is used again, or replaced
	}
}
