package memory

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"abumi/internal/base/lists"
	"abumi/internal/base/text"
	"abumi/internal/domain/project"
)

// Coverage is how much is known of each element, and how fresh that is. Unlike an [Atlas] it reads no memory's words.
type Coverage struct {
	Cells    []Cell `json:"cells" jsonschema:"The model's elements, each before its parts, and then those that it no longer has."`
	Project  int    `json:"project" jsonschema:"How many memories are on no element."`
	Counting bool   `json:"counting,omitempty" jsonschema:"The counts may still change: ask again shortly."`
}

// Cell counts the active memories on one element.
type Cell struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	Memories int    `json:"memories"`
	Inside   int    `json:"inside,omitempty" jsonschema:"On its parts."`
	Fresh    int    `json:"fresh,omitempty" jsonschema:"Those that are verified or fresh."`
	Suspect  int    `json:"suspect,omitempty"`
	Gone     bool   `json:"gone,omitempty"`
}

// Markdown says how many elements there are.
func (c Coverage) Markdown() string { return text.Count(len(c.Cells), "element") + "." }

// Cover returns a cell for each element, the empty ones included.
func Cover(ctx context.Context, p *project.Project) (Coverage, error) {
	rec, err := p.Record()
	if err != nil {
		return Coverage{}, err
	}
	s, err := open(ctx, p)
	if err != nil {
		return Coverage{}, err
	}
	var c Coverage
	cells, now := map[string]Cell{}, s.now()
	c.Counting, err = s.tally(ctx, func(m *standing) {
		if m.state != Active {
			return
		}
		if len(m.elements) == 0 {
			c.Project++
		}
		for _, id := range m.elements {
			cells[id] = cells[id].with(m.trust(now))
		}
	})
	inside := map[string]int{}
	for _, e := range rec.Model.Elements() {
		for outer := e.Parent; outer != nil; outer = outer.Parent {
			inside[outer.ID] += cells[e.ID].Memories
		}
	}
	for _, e := range rec.Model.Elements() {
		cell := cells[e.ID]
		cell.ID, cell.Name, cell.Inside = e.ID, cmp.Or(e.Name, e.ID), inside[e.ID]
		c.Cells = append(c.Cells, cell)
		delete(cells, e.ID)
	}
	for _, id := range slices.Sorted(maps.Keys(cells)) {
		cell := cells[id]
		cell.ID, cell.Name, cell.Gone = id, id, true
		c.Cells = append(c.Cells, cell)
	}
	return c, err
}

func (c Cell) with(t Trust) Cell {
	c.Memories++
	switch t {
	case "verified", "fresh":
		c.Fresh++
	case "suspect":
		c.Suspect++
	}
	return c
}

// mostWebEdges keeps a graph readable.
const mostWebEdges = 90

// Web is a part of the link graph.
type Web struct {
	Memories []Slip `json:"memories" jsonschema:"Those that an edge touches."`
	Edges    []Edge `json:"edges"`
	Partial  bool   `json:"partial,omitempty" jsonschema:"There are more links than these."`
	Counting bool   `json:"counting,omitempty" jsonschema:"More may be found: ask again shortly."`
}

// Markdown says how large it is.
func (w Web) Markdown() string {
	return fmt.Sprintf("%s and %s.", text.Count(len(w.Memories), "memory"), text.Count(len(w.Edges), "link"))
}

// Weave returns the links around one memory, the nearest first, or for "" those of the newest memories that have any.
func Weave(ctx context.Context, p *project.Project, around string) (Web, error) {
	s, err := open(ctx, p)
	if err != nil {
		return Web{}, err
	}
	var (
		w    Web
		next []string
	)
	if around != "" {
		r, err := s.find(ctx, around)
		if err != nil {
			return Web{}, err
		}
		next = []string{r.ID}
	} else if w.Counting, err = s.tally(ctx, func(m *standing) {
		if m.linked && m.state == Active && len(next) <= mostWebEdges {
			next = append(next, m.id)
		}
	}); err != nil {
		return Web{}, err
	}
	for i := 0; i < len(next) && !w.Partial; i++ {
		edges, err := s.edgesAt(ctx, next[i], around != "")
		if err != nil {
			return Web{}, err
		}
		if w.take(edges); around != "" {
			next = lists.AppendNew(next, ends(edges)...)
		}
	}
	w.Memories, err = s.slips(ctx, ends(w.Edges))
	return w, err
}

func (w *Web) take(edges []Edge) {
	for _, e := range edges {
		known := slices.ContainsFunc(w.Edges, func(o Edge) bool {
			return o.From == e.From && o.Supersedes == e.Supersedes && cmp.Or(o.ID, o.Target) == cmp.Or(e.ID, e.Target)
		})
		if known || e.From == e.ID {
			continue
		}
		if w.Partial = len(w.Edges) == mostWebEdges; w.Partial {
			return
		}
		w.Edges = append(w.Edges, e)
	}
}

// ends returns the ids of the memories that some edges touch.
func ends(edges []Edge) (ids []string) {
	for _, e := range edges {
		if ids = lists.AppendNew(ids, e.From); e.To == ToMemory {
			ids = lists.AppendNew(ids, e.ID)
		}
	}
	return ids
}

// edgesAt returns the edges that leave a memory, and if asked also those that reach it.
func (s shelf) edgesAt(ctx context.Context, id string, arriving bool) (edges []Edge, err error) {
	rows, err := s.byIDs(ctx, id)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	m := rows[0].Memory
	if err := s.connect(ctx, &m, rows[0]); err != nil {
		return nil, err
	}
	for _, link := range m.Links {
		edges = append(edges, Edge{From: id, Link: link})
	}
	for _, old := range m.Supersedes {
		edges = append(edges, Edge{From: id, Link: Link{old, ToMemory, old}, Supersedes: true})
	}
	if !arriving {
		return edges, nil
	}
	self := Link{m.Name(), ToMemory, id}
	if m.SupersededBy != "" {
		edges = append(edges, Edge{From: m.SupersededBy, Link: self, Supersedes: true})
	}
	for _, linker := range m.Backlinks {
		edges = append(edges, Edge{From: linker.ID, Link: self})
	}
	return edges, nil
}
