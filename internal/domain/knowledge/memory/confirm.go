package memory

import (
	"context"

	"abumi/internal/domain/project"
)

// Confirm vouches for a memory as the caller's tree stands: it is fresh again and
// loses its [VERIFY] mark. A person's word also takes it out of the review queue.
func Confirm(ctx context.Context, p *project.Project, ref string, by Actor) (Changed, error) {
	server, err := p.Server(ctx)
	switch {
	case err != nil:
		return Changed{}, err
	case server == nil:
		return confirm(ctx, p, Confirmation{Ref: ref, By: by})
	}
	r, err := fetch(ctx, server, ref)
	if err != nil {
		return Changed{}, err
	}
	return Confirming.Send(ctx, by.on(server), Confirmation{Ref: r.ID, Session: by.Session, Seen: shelf{p: p}.reader().sight(ctx, r)})
}

// Confirmation is the arguments of [Confirm].
type Confirmation struct {
	Ref     string    `json:"memory"`
	Session string    `json:"sessionId,omitempty"`
	Seen    *Sighting `json:"seen,omitempty"` // by default, the tree here is looked at
	By      Actor     `json:"-"`
}

func confirm(ctx context.Context, p *project.Project, c Confirmation) (Changed, error) {
	if err := c.Seen.check(); err != nil {
		return Changed{}, err
	}
	return amend(ctx, p, c.Ref, func(ctx context.Context, s shelf, r *row) (*Event, error) {
		return s.event(c.By, "confirmed"), s.confirm(ctx, r, c.By, c.Seen)
	})
}

func (s shelf) confirm(ctx context.Context, r *row, by Actor, seen *Sighting) error {
	if err := r.mustBeActive(); err != nil {
		return err
	}
	r.Confirmed = s.now()
	r.Confirmations++
	if seen == nil {
		seen = s.reader().sight(ctx, r)
	}
	r.repin(seen, by)
	if !by.Person {
		return nil
	}
	r.Ignored, r.Usurps = false, false
	_, err := s.db.Exec(ctx, `DELETE FROM memory_uses WHERE memory = $1 AND NOT cited`, r.ID)
	return err
}

// Changed is a memory after something was done to it.
type Changed struct {
	Memory Memory `json:"memory"`
}

// amend changes one memory in a transaction. If change returns no event, nothing is saved.
func amend(ctx context.Context, p *project.Project, ref string, change func(context.Context, shelf, *row) (*Event, error)) (Changed, error) {
	s, err := open(ctx, p)
	if err != nil {
		return Changed{}, err
	}
	var r *row
	err = s.db.Write(ctx, func(ctx context.Context) (err error) {
		if r, err = s.find(ctx, ref); err != nil {
			return err
		}
		event, err := change(ctx, s, r)
		if err != nil || event == nil {
			return err
		}
		return s.save(ctx, r, event)
	})
	if err != nil {
		return Changed{}, err
	}
	return Changed{s.plain([]*row{r})[0]}, nil
}
