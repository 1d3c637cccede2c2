package memory

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/domain/project"
)

// Retire takes a memory out of search. It stays in history, and can be restored.
func Retire(ctx context.Context, p *project.Project, ref string, by Actor) (Changed, error) {
	return amend(ctx, p, ref, func(_ context.Context, s shelf, r *row) (*Event, error) {
		if r.State != Active {
			return nil, nil
		}
		r.State = Retired
		return s.event(by, "retired"), nil
	})
}

// Restore brings a retired or superseded memory back into search.
func Restore(ctx context.Context, p *project.Project, ref string, by Actor) (Changed, error) {
	return amend(ctx, p, ref, func(_ context.Context, s shelf, r *row) (*Event, error) {
		if r.State == Active {
			return nil, nil
		}
		r.State, r.SupersededBy = Active, ""
		return s.event(by, "restored"), nil
	})
}

// Erase destroys a memory's text, history and vector, and rewrites the store so
// that no copy stays in its files. Its id is kept, so that nothing brings it back.
func Erase(ctx context.Context, p *project.Project, ref string, by Actor) (Changed, error) {
	erased, err := amend(ctx, p, ref, func(ctx context.Context, s shelf, r *row) (*Event, error) {
		*r = row{Revision: r.Revision + 1, Memory: Memory{ID: r.ID, Kind: r.Kind, Created: r.Created, State: Erased, SupersededBy: r.SupersededBy}}
		for _, table := range []string{"memory_history", "memory_uses"} {
			if _, err := s.db.Exec(ctx, `DELETE FROM `+table+` WHERE memory = $1`, r.ID); err != nil {
				return nil, err
			}
		}
		return s.event(by, "erased"), nil
	})
	if err != nil {
		return Changed{}, err
	}
	db, err := p.Store(ctx)
	if err == nil {
		err = db.Scrub(ctx)
	}
	if err != nil {
		return Changed{}, fmt.Errorf("memory %s is erased, but sealed copies may stay in the store's free pages: %w", erased.Memory.ID, err)
	}
	return erased, nil
}

// Withdrawn is what became of a session's memories.
type Withdrawn struct {
	Retired  []Memory `json:"retired"`
	Restored []Memory `json:"restored"` // those of others that it had superseded
}

// Withdraw retires all that a session wrote, and brings back what it superseded.
func Withdraw(ctx context.Context, p *project.Project, session string, by Actor) (Withdrawn, error) {
	s, err := open(ctx, p)
	if err != nil {
		return Withdrawn{}, err
	}
	var retired, restored []*row
	err = s.db.Write(ctx, func(ctx context.Context) error {
		// Adding 0 keeps SQLite from walking all memories by their index of time.
		written, err := s.rows(ctx, `m.session = $2 AND m.session <> '' ORDER BY m.created + 0, m.id`, session)
		if err != nil || len(written) == 0 {
			return cmp.Or(err, fault.NotFound.Errorf("no memory was written by a session %s: `abumi session list` shows the ids", text.Quote(text.Clip(session, 80))))
		}
		retired = slices.DeleteFunc(written, func(r *row) bool { return r.State != Active })
		for _, r := range retired {
			displaced, err := s.displacedBy(ctx, r)
			if err != nil {
				return err
			}
			restored = append(restored, displaced...)
			r.State = Retired
			if err := s.save(ctx, r, s.event(by, "withdrawn with its session")); err != nil {
				return err
			}
		}
		for _, r := range restored {
			r.State, r.SupersededBy = Active, ""
			if err := s.save(ctx, r, s.event(by, "restored")); err != nil {
				return err
			}
		}
		return nil
	})
	return Withdrawn{s.plain(retired), s.plain(restored)}, err
}

// displacedBy returns the memories of others that r superseded, directly or through its own session's.
func (s shelf) displacedBy(ctx context.Context, r *row) ([]*row, error) {
	older, err := s.byIDs(ctx, r.Supersedes...)
	if err != nil {
		return nil, err
	}
	var displaced []*row
	for _, old := range older {
		switch {
		case old.State != Superseded || old.SupersededBy != r.ID:
		case old.Session != r.Session:
			displaced = append(displaced, old)
		default:
			further, err := s.displacedBy(ctx, old)
			if err != nil {
				return nil, err
			}
			displaced = append(displaced, further...)
		}
	}
	return displaced, nil
}
