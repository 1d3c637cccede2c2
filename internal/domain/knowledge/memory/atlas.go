package memory

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"abumi/internal/domain/project"
)

// Atlas is the knowledge map: what is known about each element, and how memories connect.
type Atlas struct {
	Project   Region   `json:"project"`  // the memories on no element
	Elements  []Region `json:"elements"` // all of the model's, and then those that it no longer has
	Unwritten []string `json:"unwritten" jsonschema:"The elements with no memory on them or inside them."`
	Nodes     []Node   `json:"nodes" jsonschema:"The memories that an edge touches."`
	Edges     []Edge   `json:"edges"`
}

// Region counts the active memories on one element.
type Region struct {
	ID       string         `json:"id,omitempty"`
	Memories int            `json:"memories"`
	Inside   int            `json:"inside,omitempty"` // on its parts
	Kinds    map[string]int `json:"kinds,omitempty"`
	Verified int            `json:"verified,omitempty"`
	Latest   time.Time      `json:"latest,omitzero"`
	Gone     bool           `json:"gone,omitempty"` // the model has no such element
}

// Node is a memory in the graph.
type Node struct {
	ID       string   `json:"id"`
	Title    string   `json:"title,omitempty"`
	Kind     Kind     `json:"kind"`
	State    State    `json:"state"`
	Elements []string `json:"elements,omitempty"`
}

// Edge leads from a memory along one of its links, or to a memory that it supersedes.
type Edge struct {
	From string `json:"from"`
	Link
	Supersedes bool `json:"supersedes,omitempty"`
}

// Map returns the knowledge map.
func Map(ctx context.Context, p *project.Project) (Atlas, error) {
	record, err := p.Record()
	if err != nil {
		return Atlas{}, err
	}
	memories, err := allLinked(ctx, p)
	if err != nil {
		return Atlas{}, err
	}
	var atlas Atlas
	regions := map[string]*Region{}
	for _, e := range record.Model.Elements() {
		regions[e.ID] = &Region{ID: e.ID}
	}
	for _, m := range memories {
		if m.State != Active {
			continue
		}
		if len(m.Elements) == 0 {
			atlas.Project.count(m)
		}
		for _, id := range m.Elements {
			regions[id] = cmp.Or(regions[id], &Region{ID: id, Gone: true})
			regions[id].count(m)
			for e := record.Model.ByID(id); e != nil && e.Parent != nil; e = e.Parent {
				regions[e.Parent.ID].Inside++
			}
		}
	}
	for _, e := range record.Model.Elements() {
		region := *regions[e.ID]
		if atlas.Elements = append(atlas.Elements, region); region.Memories+region.Inside == 0 {
			atlas.Unwritten = append(atlas.Unwritten, e.ID)
		}
		delete(regions, e.ID)
	}
	for _, id := range slices.Sorted(maps.Keys(regions)) {
		atlas.Elements = append(atlas.Elements, *regions[id])
	}
	atlas.Nodes, atlas.Edges = web(memories)
	return atlas, nil
}

// allLinked is [All] for the one who holds the store. It follows a link to a title that one memory has without a query.
func allLinked(ctx context.Context, p *project.Project) ([]*Memory, error) {
	s, err := open(ctx, p)
	if err != nil {
		return nil, err
	}
	memories, err := gather(ctx, s, func(m *Memory) (*Memory, bool) { return m, true })
	titled := map[string][]string{}
	for _, m := range memories {
		if title := foldTitle(m.Title); m.State == Active && title != "" && !strings.HasPrefix(title, idPrefix) {
			titled[title] = append(titled[title], m.ID)
		}
	}
	for i := 0; i < len(memories) && err == nil; i++ {
		memories[i].Links, err = linksIn(memories[i].Content, func(target string) (Link, error) {
			if ids := titled[foldTitle(target)]; len(ids) == 1 {
				return Link{target, ToMemory, ids[0]}, nil
			}
			return s.resolve(ctx, target)
		})
	}
	return memories, err
}

func (r *Region) count(m *Memory) {
	if r.Kinds == nil {
		r.Kinds = map[string]int{}
	}
	r.Memories++
	r.Kinds[string(m.Kind)]++
	if m.Verified != nil {
		r.Verified++
	}
	if m.Created.After(r.Latest) {
		r.Latest = m.Created
	}
}

func web(memories []*Memory) (nodes []Node, edges []Edge) {
	touched := map[string]bool{}
	for _, m := range memories {
		for _, link := range m.Links {
			edges = append(edges, Edge{From: m.ID, Link: link})
		}
		if m.SupersededBy != "" {
			edges = append(edges, Edge{From: m.SupersededBy, Link: Link{m.Name(), ToMemory, m.ID}, Supersedes: true})
		}
	}
	for _, e := range edges {
		touched[e.From], touched[e.ID] = true, true
	}
	for _, m := range memories {
		if touched[m.ID] {
			nodes = append(nodes, Node{m.ID, m.Title, m.Kind, m.State, m.Elements})
		}
	}
	return nodes, edges
}
