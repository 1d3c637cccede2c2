package hosting

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"abumi/internal/adapter/git"
	"abumi/internal/domain/project"
)

// clone is one replica's copy of a hosted project. A new commit is checked out in a slot that no
// request reads, and then takes over at one stroke. Slots are used again, so that only the files
// that differ are written, scanned and indexed.
type clone struct {
	host *project.Host
	dir  string
	turn chan struct{} // holds a value while git is at work in dir

	mu      sync.Mutex
	slots   []*checkout // the last one made in each
	current *checkout
}

// checkout is a project at one commit. It never changes, so requests share all that is read from it.
type checkout struct {
	*project.Project
	commit string
	notice string // set if it holds the record alone

	readers   int
	heldUntil time.Time // for readers who never say that they have left
}

// take waits for the turn to work on the clone.
func (c *clone) take(ctx context.Context) (done func(), err error) {
	select {
	case c.turn <- struct{}{}:
		return func() { <-c.turn }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (c *clone) repo(ctx context.Context) (*git.Repo, error) {
	return git.Bare(ctx, filepath.Join(c.dir, "git"))
}

// read returns the checkout that is in force, or nil, and keeps its files as [project.Directory] says.
func (c *clone) read(ctx context.Context) *checkout {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := c.current
	if now == nil {
		return nil
	}
	if _, ends := ctx.Deadline(); !ends {
		now.heldUntil = time.Now().Add(10 * time.Minute)
		return now
	}
	now.readers++
	context.AfterFunc(ctx, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		now.readers--
	})
	return now
}

func (k *checkout) inUse() bool { return k != nil && (k.readers > 0 || time.Now().Before(k.heldUntil)) }

func (c *clone) inForce() *checkout {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.current
}

func (c *clone) putInForce(k *checkout) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.current = k
}

// fill opens what write puts in a free slot. The caller has the turn.
func (c *clone) fill(commit string, write func(dir string) (root string, _ *git.Repo, _ error)) (*checkout, error) {
	c.mu.Lock()
	slot := slices.IndexFunc(c.slots, func(k *checkout) bool { return k == nil || k != c.current && !k.inUse() })
	if slot < 0 {
		slot, c.slots = len(c.slots), append(c.slots, nil)
	}
	c.mu.Unlock()
	root, repo, err := write(filepath.Join(c.dir, strconv.Itoa(slot)))
	if err != nil {
		return nil, err
	}
	k := &checkout{Project: c.host.OpenClone(root, repo), commit: commit}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.slots[slot] = k
	return k, nil
}

// checkOut fetches a commit if need be, and opens it. The caller has the turn.
func (c *clone) checkOut(ctx context.Context, e entry, commit string) (*checkout, error) {
	repo, err := c.repo(ctx)
	if err != nil {
		return nil, err
	}
	if !repo.Has(ctx, commit) {
		if _, err := repo.Tip(ctx, e.Remote, e.Pinned); err != nil { // it gives up on a silent remote much sooner than a fetch
			return nil, err
		}
		if err := repo.Fetch(ctx, e.Remote, commit); err != nil {
			return nil, err
		}
	}
	return c.fill(commit, func(dir string) (string, *git.Repo, error) {
		worktree, err := repo.Checkout(ctx, dir, commit)
		return project.RealPath(filepath.Join(dir, filepath.FromSlash(e.Folder))), worktree, err
	})
}

// catchUp puts the entry's last good commit in force. If that cannot be had, the store's copy of its record stands in. The caller has the turn.
func (c *clone) catchUp(ctx context.Context, e entry) error {
	now := c.inForce()
	same := now != nil && now.commit == e.Good.Commit
	if same && now.notice == "" {
		return nil
	}
	k, err := c.checkOut(ctx, e, e.Good.Commit)
	switch {
	case err == nil:
		c.settle(ctx, e, k)
		return nil
	case ctx.Err() != nil:
		return err
	case same:
		return nil
	}
	notice := fmt.Sprintf("This replica has the record of commit %.12s but not its code, so answers about the code are empty: %v", e.Good.Commit, err)
	if k, err = c.standIn(ctx, e); err == nil {
		k.notice = notice
		c.putInForce(k)
	}
	return err
}

// settle puts a real checkout in force.
func (c *clone) settle(ctx context.Context, e entry, k *checkout) {
	_ = k.Git.Point(ctx, e.Good) // it only lets callers say "main" for "origin/main"
	c.putInForce(k)
}

func (c *clone) standIn(ctx context.Context, e entry) (*checkout, error) {
	db, err := c.host.Store(ctx)
	if err != nil {
		return nil, err
	}
	record, err := e.keptRecord(ctx, db)
	if err != nil {
		return nil, err
	}
	return c.fill(e.Good.Commit, func(dir string) (string, *git.Repo, error) { return dir, nil, record.write(dir) })
}
