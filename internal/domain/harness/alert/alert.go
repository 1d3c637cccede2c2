// Package alert keeps what the guard told agents, and what came of it.
package alert

import (
	"cmp"
	"context"
	"errors"
	"os"
	"time"

	"abumi/internal/adapter/store"
	"abumi/internal/domain/loop/phase"
	"abumi/internal/domain/project"
)

// Action is what the guard did.
type Action string

// The actions.
const (
	Blocked Action = "block" // it refused a write, or demanded that one be mended
	Warned  Action = "warn"
)

// Alert is one thing that an agent was told.
type Alert struct {
	ID        string    `json:"id"`
	At        time.Time `json:"at"`
	Rule      string    `json:"rule"` // a rule's name; in brackets, one of the guard's own
	Severity  string    `json:"severity"`
	Action    Action    `json:"action"`
	Operation string    `json:"operation"` // the client's name for the tool
	Phase     string    `json:"phase,omitempty"`
	Client    string    `json:"client"`
	Session   string    `json:"sessionId,omitempty"`
	Branch    string    `json:"branch,omitempty"`
	Element   string    `json:"element,omitempty"`
	File      string    `json:"file"`
	Resolved  bool      `json:"resolved"`        // the agent's own work made it go away
	Person    bool      `json:"personSteppedIn"` // the user spoke while it stood, or somebody else mended it
}

// ResolvedAlone reports whether the agent dealt with the alert without help.
func (a Alert) ResolvedAlone() bool { return a.Resolved && !a.Person }

// NewID returns the id for an alert.
func NewID() string { return store.NewID("a_") }

// Save stores new alerts and what came of known ones. If the store cannot be
// reached, they wait in files for the next call, and the error says why.
func Save(ctx context.Context, p *project.Project, alerts []Alert) error {
	waiting, files := readWaiting(p)
	if len(alerts)+len(waiting) == 0 {
		return nil
	}
	if _, err := Saving.Run(ctx, p, Batch{append(waiting, alerts...)}); err != nil {
		return errors.Join(err, Defer(p, alerts))
	}
	for _, file := range files {
		_ = os.Remove(file) // storing it again would change nothing
	}
	return nil
}

// Store writes the batch to the project's own store. A new alert that names no phase gets that of the run, or of the project.
func (b Batch) Store(ctx context.Context, p *project.Project) error {
	if len(b.Alerts) == 0 {
		return nil
	}
	db, err := p.Store(ctx)
	if err != nil {
		return err
	}
	now, _ := phase.Get(ctx, p, phase.RunOf(ctx)) // an alert without its phase is better than none
	return db.Write(ctx, func(ctx context.Context) error {
		for _, a := range b.Alerts {
			a.Phase = cmp.Or(a.Phase, now.Phase)
			if p.Guest != nil {
				a = a.tidied(p)
			}
			_, err := db.Exec(ctx, `
				INSERT INTO alerts (id, project, raised_at, rule, severity, action, operation, phase, client, session, branch, element, file, resolved, person)
				VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15)
				ON CONFLICT (id) DO UPDATE SET resolved = alerts.resolved OR $14, person = alerts.person OR $15 WHERE alerts.project = $2`,
				a.ID, db.ID, a.At.UnixMilli(), a.Rule, a.Severity, string(a.Action), a.Operation, a.Phase, a.Client, a.Session, a.Branch, a.Element, a.File, a.Resolved, a.Person)
			if err != nil {
				return err
			}
		}
		return db.Announce(ctx, store.Alerts, "")
	})
}

// Between returns the alerts raised from one time until another, oldest first.
func Between(ctx context.Context, p *project.Project, from, until time.Time) ([]Alert, error) {
	if err := SendWaiting(ctx, p); err != nil {
		return nil, err
	}
	db, err := p.Store(ctx)
	if err != nil {
		return nil, err
	}
	return store.Collect(ctx, db.Store, func(scan store.Scan) (a Alert, err error) {
		var at int64
		err = scan(&a.ID, &at, &a.Rule, &a.Severity, &a.Action, &a.Operation, &a.Phase, &a.Client, &a.Session, &a.Branch, &a.Element, &a.File, &a.Resolved, &a.Person)
		a.At = time.UnixMilli(at).UTC()
		return a, err
	}, `SELECT id, raised_at, rule, severity, action, operation, phase, client, session, branch, element, file, resolved, person
		FROM alerts WHERE project = $1 AND raised_at >= $2 AND raised_at < $3 ORDER BY raised_at, id`, db.ID, from.UnixMilli(), until.UnixMilli())
}

// Prune deletes up to limit of a project's alerts that were raised before a time, and returns how many.
func Prune(ctx context.Context, db store.Project, before time.Time, limit int) (int64, error) {
	n, err := db.Exec(ctx, `DELETE FROM alerts WHERE id IN (SELECT id FROM alerts WHERE project = $1 AND raised_at < $2 LIMIT $3)`, db.ID, before.UnixMilli(), limit)
	if err != nil || n == 0 {
		return 0, err
	}
	return n, db.Announce(ctx, store.Alerts, "")
}
