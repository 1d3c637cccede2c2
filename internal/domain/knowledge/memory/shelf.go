package memory

import (
	"context"
	"slices"
	"strings"
	"time"

	"abumi/internal/adapter/store"
	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/domain/project"
)

// row is a memory as it is stored.
type row struct {
	Memory
	Revision int64    `json:"revision"`          // rises when the text changes
	Aliases  []string `json:"aliases,omitempty"` // the hashes of names that it had or took over
	Anchor   anchor   `json:"anchor,omitzero"`
	Usurps   bool     `json:"usurps,omitempty"` // an agent put it in the place of a verified memory
}

// shelf is a project's memories in the store, for one piece of work.
type shelf struct {
	p  *project.Project
	db store.Project
}

func open(ctx context.Context, p *project.Project) (shelf, error) {
	db, err := p.Store(ctx)
	return shelf{p, db}, err
}

// now is by the database's clock, as are the heartbeats that ask what is new.
func (s shelf) now() time.Time {
	now := s.p.Now()
	if s.db.Store != nil { // a client of a team server has none
		now = now.Add(s.db.Skew())
	}
	return now.UTC().Truncate(time.Millisecond)
}

// rows returns the memories that meet a condition on the table m. Its parameters start at $2.
func (s shelf) rows(ctx context.Context, condition string, args ...any) ([]*row, error) {
	return s.query(ctx, `SELECT m.sealed FROM memories m WHERE m.project = $1 AND `+condition, args...)
}

func (s shelf) query(ctx context.Context, query string, args ...any) ([]*row, error) {
	return store.Collect(ctx, s.db.Store, s.scanRow, query, append([]any{s.db.ID}, args...)...)
}

func (s shelf) scanRow(scan store.Scan) (*row, error) {
	sealed, err := store.Column[[]byte](scan)
	if err != nil {
		return nil, err
	}
	r := new(row)
	return r, s.db.Unseal(sealed, r)
}

// pageSize is how many memories are read or written at a time.
const pageSize = 200

// byIDs returns those of the memories that exist, in the order of ids.
func (s shelf) byIDs(ctx context.Context, ids ...string) ([]*row, error) {
	found := make(map[string]*row, len(ids))
	for batch := range slices.Chunk(ids, pageSize) {
		args := store.Arguments{s.db.ID}
		list := store.List(&args, batch)
		// Joining '' to the project keeps SQLite from preferring an index on it to the primary key.
		rows, err := store.Collect(ctx, s.db.Store, s.scanRow, `SELECT sealed FROM memories WHERE project || '' = $1 AND id IN `+list, args...)
		if err != nil {
			return nil, err
		}
		for _, r := range rows {
			found[r.ID] = r
		}
	}
	var rows []*row
	for _, id := range ids {
		if r := found[id]; r != nil {
			rows = append(rows, r)
		}
	}
	return rows, nil
}

// byKey returns up to limit memories that have a key, the most recently touched first.
func (s shelf) byKey(ctx context.Context, key string, limit int) ([]*row, error) {
	return s.query(ctx, `SELECT m.sealed FROM memory_keys k CROSS JOIN memories m
		WHERE k.project = $1 AND k.digest = $2 AND m.id = k.memory ORDER BY k.touched DESC LIMIT $3`, key, limit)
}

const idPrefix = "m_"

// named returns the memories that ref may mean: the one with that id, or else
// those with that title under the first of the roles that has any.
func (s shelf) named(ctx context.Context, ref string, roles ...role) ([]*row, error) {
	if id := strings.ToLower(ref); strings.HasPrefix(id, idPrefix) {
		if rows, err := s.byIDs(ctx, id); len(rows) > 0 || err != nil {
			return rows, err
		}
	}
	for _, role := range roles {
		if rows, err := s.byKey(ctx, s.titleKey(role, ref), 8); len(rows) > 0 || err != nil {
			return rows, err
		}
	}
	return nil, nil
}

// find returns the one memory with this id or title, in any state but erased.
func (s shelf) find(ctx context.Context, ref string) (*row, error) {
	ref = strings.TrimSpace(ref)
	if inner, ok := strings.CutPrefix(ref, "[["); ok {
		ref = strings.TrimSuffix(inner, "]]")
	}
	rows, err := s.named(ctx, ref, byTitle, byPastTitle, byAlias)
	switch {
	case err != nil:
		return nil, err
	case len(rows) == 0:
		return nil, unknown(ref)
	case len(rows) > 1:
		return nil, fault.Invalid.Errorf("several memories have the title %s: give one of %s", text.Quote(ref), strings.Join(IDs(s.plain(rows)), ", "))
	case rows[0].State == Erased:
		return nil, fault.NotFound.Errorf("memory %s was erased", rows[0].ID)
	}
	return rows[0], nil
}

func unknown(ref string) error {
	return fault.NotFound.Errorf("no memory has the id or title %s: recall it to see its id", text.Quote(text.Clip(ref, maxTitle)))
}

func (r *row) mustBeActive() error {
	switch r.State {
	case Active:
		return nil
	case Superseded:
		return fault.Conflict.Errorf("memory %s was superseded by %s: use that one", r.ID, r.SupersededBy)
	default:
		return fault.Conflict.Errorf("memory %s was retired: a person can bring it back with `abumi memory restore`", r.ID)
	}
}

// plain returns the memories with their freshness, and nothing that needs the reader's tree.
func (s shelf) plain(rows []*row) []Memory {
	memories := make([]Memory, len(rows))
	for i, r := range rows {
		memories[i] = r.Memory
		memories[i].Freshness = rounded(freshness(s.now().Sub(r.touched())))
	}
	return memories
}
