// Package audit keeps the log of what people decided. An entry names its subject by id
// and quotes nothing, so the log can outlast what is erased.
package audit

import (
	"cmp"
	"context"
	"strings"
	"time"

	"abumi/internal/adapter/store"
	"abumi/internal/base/text"
	"abumi/internal/domain/project"
	"abumi/internal/domain/server/access"
)

// Entry is one decision.
type Entry struct {
	ID          string    `json:"id"`
	At          time.Time `json:"at"`
	By          string    `json:"by"`
	KeyID       string    `json:"keyId,omitempty" jsonschema:"Absent if it was done on the store's own machine."`
	Action      string    `json:"action" jsonschema:"The operation."`
	Project     string    `json:"project,omitempty"`
	Subject     string    `json:"subject,omitempty"`
	Unconfirmed bool      `json:"unconfirmed,omitempty" jsonschema:"It was begun and did not end cleanly, so it may not have taken effect."`
}

// Save adds an entry, or rewrites it.
func Save(ctx context.Context, s *store.Store, e Entry) error {
	sealed, err := s.Seal(e)
	if err == nil {
		_, err = s.Exec(ctx, `INSERT INTO audit_log (id, project, made_at, sealed) VALUES ($1, $2, $3, $4)
			ON CONFLICT (id) DO UPDATE SET project = $2, sealed = $4`, e.ID, e.Project, e.At.UnixMilli(), sealed)
	}
	return err
}

// Retract takes out the entry of what was refused, and so did not happen.
func Retract(ctx context.Context, s *store.Store, e Entry) error {
	_, err := s.Exec(ctx, `DELETE FROM audit_log WHERE id = $1`, e.ID)
	return err
}

// Query says which entries to list.
type Query struct {
	Project string    `json:"project,omitempty" jsonschema:"The id of the one project to list. By default, all that your key is for."`
	Before  time.Time `json:"before,omitzero" jsonschema:"List only what is older than this RFC 3339 time."`
	Limit   int       `json:"limit,omitempty" jsonschema:"By default 50, and at most 1000."`
}

// Log is entries, the newest first.
type Log struct {
	Entries []Entry `json:"entries"`
}

// List returns the entries of the projects that a key is for. Those of no project are for a key that has all.
func List(ctx context.Context, h *project.Host, key *access.Key, q Query) (Log, error) {
	s, err := h.Store(ctx)
	if err != nil || q.Project != "" && !key.Reaches(q.Project) {
		return Log{}, err
	}
	query, args := q.sql(key)
	entries, err := store.Collect(ctx, s, store.Unsealed[Entry](s), query, args...)
	return Log{entries}, err
}

func (q Query) sql(key *access.Key) (query string, args store.Arguments) {
	query = `SELECT sealed FROM audit_log WHERE TRUE`
	if q.Project != "" {
		query += ` AND project = ` + args.Mark(q.Project)
	} else if key.Limited() {
		query += ` AND project IN ` + store.List(&args, key.Projects)
	}
	if !q.Before.IsZero() {
		query += ` AND made_at < ` + args.Mark(q.Before.UnixMilli())
	}
	query += ` ORDER BY made_at DESC, id DESC LIMIT ` + args.Mark(min(cmp.Or(max(q.Limit, 0), 50), 1000))
	return query, args
}

// String words the entry in a line.
func (e Entry) String() string {
	line := e.At.UTC().Format(time.RFC3339) + " " + e.By
	if e.KeyID != "" {
		line += " (" + e.KeyID + ")"
	}
	line = strings.TrimSpace(line + ": " + e.Action + " " + e.Subject)
	if e.Project != "" {
		line += ", in " + e.Project
	}
	if e.Unconfirmed {
		line += " [unconfirmed]"
	}
	return line
}

// Markdown lists the entries.
func (l Log) Markdown() string {
	if len(l.Entries) == 0 {
		return "The audit log has no entries."
	}
	var page text.Page
	page.List("", text.Strings(l.Entries))
	return page.String()
}
