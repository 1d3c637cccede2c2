package memory

import (
	"context"
	"slices"

	"abumi/internal/adapter/store"
)

// mostWarm is how many rows an index keeps. A few memories are in most briefings.
const mostWarm = 4096

// warm is [shelf.byIDs] as of the index's last [index.follow]. An entry keeps its row
// once that has been read, which is safe since every change to a memory replaces its entry.
func (x *index) warm(ctx context.Context, s shelf, ids []string) ([]*row, error) {
	if store.Writing(ctx) {
		return s.byIDs(ctx, ids...)
	}
	rows, cold := make([]*row, len(ids)), map[string]*entry{}
	var missing []string
	x.mu.RLock()
	for i, id := range ids {
		e := x.entries[id]
		if e != nil {
			rows[i] = e.row.Load()
		}
		if rows[i] == nil {
			cold[id], missing = e, append(missing, id)
		}
	}
	if x.warmed.Add(int64(len(missing))) > mostWarm {
		x.warmed.Store(0)
		for _, e := range x.entries {
			e.row.Store(nil)
		}
	}
	x.mu.RUnlock()
	read, err := s.byIDs(store.Light(ctx), missing...)
	for _, r := range read {
		if rows[slices.Index(ids, r.ID)] = r; cold[r.ID] != nil {
			cold[r.ID].row.Store(r)
		}
	}
	rows = slices.DeleteFunc(rows, func(r *row) bool { return r == nil })
	for i, r := range rows {
		rows[i] = r.copied()
	}
	return rows, err
}

// copied shares nothing that a result holds, since policy redacts a result in place.
func (r *row) copied() *row {
	c := *r
	for _, list := range []*[]string{&c.Elements, &c.Files, &c.Keywords, &c.Supersedes, &c.Grounds.Evidence, &c.Grounds.Sources} {
		*list = slices.Clone(*list)
	}
	c.Grounds.Objections, c.Grounds.Unverified = slices.Clone(c.Grounds.Objections), slices.Clone(c.Grounds.Unverified)
	if c.Verified != nil {
		c.Verified = new(*c.Verified)
	}
	return &c
}
