package hosting

import (
	"context"
	"fmt"

	"abumi/internal/adapter/git"
	"abumi/internal/adapter/store"
	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/domain/server/access"
)

// Sync looks at a project's branch now. Trouble with the remote or its tip is no error: the status tells of it.
func (s *Shelf) Sync(ctx context.Context, key *access.Key, id string) (Status, error) {
	entries, err := s.freshEntries(ctx)
	if err != nil {
		return Status{}, err
	}
	e, err := s.choose(key, id, entries)
	if err != nil {
		return Status{}, err
	}
	if e == nil {
		return s.folder.status(ctx), nil
	}
	c, err := s.cloneOf(*e)
	if err != nil {
		return Status{}, err
	}
	done, err := c.take(ctx)
	if err != nil {
		return Status{}, err
	}
	defer done()
	now, err := s.sync(ctx, c, e.ID)
	return now.status(), err
}

// sync brings the store up to date with the remote, and the clone with the store. The caller has the turn.
func (s *Shelf) sync(ctx context.Context, c *clone, id string) (entry, error) {
	entries, err := s.freshEntries(ctx) // before the remote is asked, so that its answer is the newer
	if err != nil {
		return entry{}, err
	}
	before, hosted := entries[id]
	if !hosted {
		return entry{}, noProject(id)
	}
	now, k, record := c.look(ctx, before)
	if ctx.Err() != nil {
		return entry{}, ctx.Err()
	}
	if now != before {
		if now, err = s.replace(ctx, before, now, record); err != nil {
			return entry{}, err
		}
	}
	if k != nil && k.commit == now.Good.Commit {
		c.settle(ctx, now, k)
	}
	return now, c.catchUp(ctx, now)
}

// look returns the entry as the remote now makes it, with the checkout and the record of a new sound commit.
func (c *clone) look(ctx context.Context, e entry) (_ entry, _ *checkout, record files) {
	stays := func(broken, why string, cause error) (entry, *checkout, files) {
		e.Broken, e.Problem = broken, fmt.Sprintf("The record of commit %.12s stays in force, since %s: %s", e.Good.Commit, why, text.Clip(text.Line(cause.Error()), 600))
		return e, nil, nil
	}
	tip, err := c.tip(ctx, e)
	switch {
	case err != nil:
		return stays("", "the remote cannot be reached", err)
	case tip.Commit == e.Broken:
		return e, nil, nil
	case tip.Commit == e.Good.Commit:
		e.Good, e.Broken, e.Problem = tip, "", ""
		return e, nil, nil
	}
	k, err := c.checkOut(ctx, e, tip.Commit)
	if err != nil {
		return stays("", fmt.Sprintf("commit %.12s cannot be fetched", tip.Commit), err)
	}
	read, err := readRecord(k.Tree)
	if config, _ := k.Config(); err == nil && config.Project != e.identity().ID {
		err = fault.Record.Errorf("it changes the project's id: undo that, or remove the project and add it again")
	}
	if err != nil {
		return stays(tip.Commit, fmt.Sprintf("commit %.12s is broken", tip.Commit), err)
	}
	e.Good, e.ChangedAt, e.Broken, e.Problem = tip, c.host.Now().UTC(), "", ""
	return e, k, read.files
}

func (c *clone) tip(ctx context.Context, e entry) (git.Head, error) {
	repo, err := c.repo(ctx)
	if err != nil {
		return git.Head{}, err
	}
	return repo.Tip(ctx, e.Remote, e.Pinned)
}

// replace stores a changed entry, unless another replica has got further meanwhile, and returns the one that stands.
func (s *Shelf) replace(ctx context.Context, before, after entry, record files) (stands entry, err error) {
	err = s.change(ctx, func(ctx context.Context, db *store.Store, entries map[string]entry) error {
		var hosted bool
		switch stands, hosted = entries[before.ID]; {
		case !hosted:
			return noProject(before.ID)
		case stands.Good != before.Good || stands.Remote != before.Remote || stands.Pinned != before.Pinned:
			return nil
		}
		stands = after
		return after.save(ctx, db, record)
	})
	return stands, err
}
