package session

import (
	"context"
	"fmt"
	"slices"
	"time"

	"abumi/internal/adapter/store"
	"abumi/internal/base/text"
	"abumi/internal/core/model"
	"abumi/internal/domain/project"
)

// Conflict is another live session's lease that overlaps an element.
type Conflict struct {
	Element     string    `json:"element" jsonschema:"The element that the other session holds."`
	Session     string    `json:"sessionId"`
	Agent       string    `json:"agentName"`
	Task        string    `json:"task"`
	Exclusive   bool      `json:"exclusive"`
	Branch      string    `json:"branch,omitempty"`
	HeartbeatAt time.Time `json:"heartbeatAt"`
}

// String says who holds what and why, with the other agent's words as quoted data.
func (c Conflict) String() string {
	how := ""
	if c.Exclusive {
		how = " exclusively"
	}
	if c.Branch != "" {
		how += " on branch " + text.Clip(c.Branch, 60)
	}
	return fmt.Sprintf("%s holds %s%s, for %s", text.Quote(c.Agent), c.Element, how, text.Quote(c.Task))
}

// Self says whose leases are one's own: those of a session, and of all sessions of a client.
// The zero value is nobody's.
type Self struct{ Session, Client string }

// Self returns the session and the client that it is tied to.
func (s *Session) Self() Self { return Self{s.ID, s.Client} }

// Conflicts returns the leases of others that overlap any of the elements: exclusive ones first.
func Conflicts(ctx context.Context, p *project.Project, elements []string, self Self) ([]Conflict, error) {
	r, err := open(ctx, p)
	if err != nil {
		return nil, err
	}
	return r.conflicts(ctx, elements, self)
}

func (r rows) conflicts(ctx context.Context, elements []string, self Self) ([]Conflict, error) {
	if len(elements) == 0 {
		return nil, nil
	}
	held, err := store.Collect(ctx, r.Store, func(scan store.Scan) (c Conflict, err error) {
		err = scan(&c.Session, &c.Element, &c.Exclusive)
		return c, err
	}, `SELECT l.session, l.element, l.exclusive FROM sessions s JOIN leases l ON l.session = s.id
		WHERE s.project = $1 AND s.status = 'active' AND s.heartbeat_at > $2 AND s.id <> $3 AND (s.client = '' OR s.client <> $4)
		ORDER BY l.exclusive DESC, s.started_at, s.id, l.element`, r.ID, r.cutoff(), self.Session, self.Client)
	if err != nil {
		return nil, err
	}
	held = slices.DeleteFunc(held, func(c Conflict) bool {
		return !slices.ContainsFunc(elements, func(e string) bool { return model.Overlap(e, c.Element) })
	})
	var holder Session
	for i := range held {
		c := &held[i]
		if holder.ID != c.Session {
			if holder, err = r.get(ctx, c.Session); err != nil {
				return nil, err
			}
		}
		c.Agent, c.Task, c.Branch, c.HeartbeatAt = holder.Agent, text.Clip(holder.Task, 160), holder.Branch, holder.HeartbeatAt
	}
	return held, nil
}

// AnyExclusive reports whether one of the conflicts keeps others out.
func AnyExclusive(conflicts []Conflict) bool {
	return slices.ContainsFunc(conflicts, func(c Conflict) bool { return c.Exclusive })
}

// hold gives a session leases on the elements that it does not yet have, and saves it.
func (r rows) hold(ctx context.Context, s *Session, elements []string, exclusive bool) error {
	first := len(s.Leases)
	for _, e := range elements {
		if !slices.Contains(s.Leases, e) {
			s.Leases, s.Elements = append(s.Leases, e), append(s.Elements, e)
		}
	}
	if err := r.save(ctx, s); err != nil {
		return err
	}
	for _, e := range s.Leases[first:] {
		if _, err := r.Exec(ctx, `INSERT INTO leases (session, element, exclusive) VALUES ($1, $2, $3)`, s.ID, e, exclusive); err != nil {
			return err
		}
	}
	return nil
}
