package memory

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"abumi/internal/adapter/store"
	"abumi/internal/base/fault"
	"abumi/internal/base/lists"
	"abumi/internal/domain/project"
)

// Filter narrows a list. The zero value lists the active memories.
type Filter struct {
	Element string // an id: memories on it or inside it
	Kind    Kind
	Session string
	All     bool // also the superseded and the retired
	Limit   int  // 50 if 0
}

// Listed is memories, newest first.
type Listed struct {
	Caution  string   `json:"caution"`
	Memories []Memory `json:"memories"`
	More     bool     `json:"more,omitempty"` // the limit left some out
}

// List returns the memories that pass a filter, with their marks.
func List(ctx context.Context, p *project.Project, f Filter) (Listed, error) {
	kind, err := ParseKind(string(f.Kind))
	if err != nil {
		return Listed{}, err
	}
	if f.Limit < 0 {
		return Listed{}, fault.Invalid.Errorf("the limit cannot be %d: give 1 or more", f.Limit)
	}
	s, err := open(ctx, p)
	if err != nil {
		return Listed{}, err
	}
	var rows []*row
	limit := cmp.Or(f.Limit, 50)
	err = s.each(ctx, min(limit, pageSize-1)+1, Filter{Kind: kind, Session: f.Session, All: f.All}, func(r *row) bool {
		if r.State != Erased && (f.Element == "" || nearnessOf(r.Elements, []string{f.Element}) >= onInner) {
			rows = append(rows, r)
		}
		return len(rows) <= limit
	})
	return Listed{NotBinding, s.reader().readAll(ctx, lists.First(rows, limit)), len(rows) > limit}, err
}

// each visits the memories that have a filter's kind, session and state, newest first, until visit
// returns false. It reads them in pages, the first of which has so many, so visit may query the store.
func (s shelf) each(ctx context.Context, first int, f Filter, visit func(*row) bool) error {
	last := Memory{Created: time.UnixMilli(math.MaxInt64)}
	for size := first; ; size = pageSize {
		rows, err := s.rows(ctx, `m.created <= $2 AND (m.created < $2 OR m.id > $3) AND ($4 OR m.state = $5) AND $6 IN ('', m.kind) AND $7 IN ('', m.session)
			ORDER BY m.created DESC, m.id LIMIT $8`, last.Created.UnixMilli(), last.ID, f.All, string(Active), string(f.Kind), f.Session, size)
		if err != nil || slices.ContainsFunc(rows, func(r *row) bool { return !visit(r) }) || len(rows) < size {
			return err
		}
		last = rows[len(rows)-1].Memory
	}
}

// All returns every memory, the erased too, newest first, with its links but without the marks of the reader's tree.
func All(ctx context.Context, p *project.Project) ([]Memory, error) {
	var all []Memory
	for next := (Page{}); ; next.After = all[len(all)-1].ID {
		some, err := Paging.Run(ctx, p, next)
		if all = append(all, some...); err != nil || len(some) < pageSize {
			slices.SortFunc(all, func(a, b Memory) int { return cmp.Or(b.Created.Compare(a.Created), cmp.Compare(a.ID, b.ID)) })
			return all, err
		}
	}
}

// Page is the next few memories in the order of their ids, which later writes do not disturb.
type Page struct {
	After string `json:"after"`
}

func (s shelf) page(ctx context.Context, next Page) ([]*row, error) {
	// As in [shelf.byIDs], or every page would sort all the memories.
	return s.query(ctx, `SELECT sealed FROM memories WHERE project || '' = $1 AND id > $2 ORDER BY id LIMIT $3`, next.After, pageSize)
}

func page(ctx context.Context, p *project.Project, next Page) ([]Memory, error) {
	s, err := open(ctx, p)
	if err != nil {
		return nil, err
	}
	rows, err := s.page(ctx, next)
	memories := make([]Memory, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		rows[i].Links, err = s.links(ctx, rows[i])
		memories[i] = rows[i].Memory
	}
	return memories, err
}

// Sequence returns a number that rises with every change to the project's memories.
func Sequence(ctx context.Context, p *project.Project) (int64, error) {
	return Counting.Run(ctx, p, struct{}{})
}

func sequence(ctx context.Context, p *project.Project, _ struct{}) (int64, error) {
	db, err := p.Store(ctx)
	if err != nil {
		return 0, err
	}
	c, err := readClock(ctx, db)
	return c.seq + int64(c.joined), err
}

// Detail is all that is known of one memory.
type Detail struct {
	Caution string  `json:"caution"`
	Memory  Memory  `json:"memory"`
	Served  int     `json:"served"` // the sessions that were shown it, counted until it was cited or sank
	History []Event `json:"history"`
}

// Show returns the memory with this id or title, even one that has left search.
func Show(ctx context.Context, p *project.Project, ref string) (Detail, error) {
	s, err := open(ctx, p)
	if err != nil {
		return Detail{}, err
	}
	r, err := s.find(ctx, ref)
	if err != nil {
		return Detail{}, err
	}
	d := Detail{Caution: NotBinding, Memory: s.reader().read(ctx, r)}
	if err := s.connect(ctx, &d.Memory, r); err != nil {
		return Detail{}, err
	}
	if d.Served, err = s.timesServed(ctx, r); err != nil {
		return Detail{}, err
	}
	d.History, err = s.history(ctx, r)
	return d, err
}

func (s shelf) history(ctx context.Context, r *row) ([]Event, error) {
	return store.Collect(ctx, s.db.Store, func(scan store.Scan) (event Event, err error) {
		sealed, err := store.Column[[]byte](scan)
		if err == nil {
			err = s.db.Unseal(sealed, &event)
		}
		return event, err
	}, `SELECT sealed FROM memory_history WHERE memory = $1 ORDER BY seq`, r.ID)
}

// ByID returns the memories with these ids, whatever their state.
func ByID(ctx context.Context, p *project.Project, ids []string) ([]Memory, error) {
	s, err := open(ctx, p)
	if err != nil {
		return nil, err
	}
	rows, err := s.byIDs(store.Light(ctx), ids...)
	return s.plain(rows), err
}
