package memory

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"abumi/internal/adapter/store"
	"abumi/internal/base/lists"
)

// Link is one end of a [[link]]. Links are resolved when they are read, so one
// to a title that does not exist yet holds from the moment that it does.
type Link struct {
	Target string `json:"target"` // as written; for a backlink, the name of the memory that links here
	To     string `json:"to" enum:"memory,element,adr,pending"`
	ID     string `json:"id,omitempty"` // of the memory or the element; for an ADR, its path
}

// What a link can lead to.
const (
	ToMemory  = "memory"
	ToElement = "element"
	ToADR     = "adr"
	Pending   = "pending"
)

const maxBacklinks = 20

// answerTo makes links to these names lead to r. It keeps the latest.
func (r *row) answerTo(names ...string) {
	const most = 16
	r.Aliases = lists.AppendNew(r.Aliases, names...)
	r.Aliases = r.Aliases[max(0, len(r.Aliases)-most):]
}

// resolve tries titles, then elements, then ADRs; and then the same without a #heading.
func (s shelf) resolve(ctx context.Context, target string) (Link, error) {
	page, _, _ := strings.Cut(target, "#")
	for _, name := range lists.AppendNew(nil, target, strings.TrimSpace(page)) {
		rows, err := s.named(ctx, name, byTitle, byAlias)
		if err != nil {
			return Link{}, err
		}
		if len(rows) > 0 && rows[0].State != Erased {
			return Link{target, ToMemory, cmp.Or(rows[0].SupersededBy, rows[0].ID)}, nil
		}
		record, err := s.p.Record()
		if err != nil { // `check` tells of a broken record; memory stays readable
			continue
		}
		if e, err := record.Model.Find(name); err == nil {
			return Link{target, ToElement, e.ID}, nil
		}
		if !strings.ContainsAny(name, "0123456789.") { // no ADR's number or file; finding the ADRs can take a walk of the tree
			continue
		}
		if d, err := record.Decisions.Find(name); err == nil {
			return Link{target, ToADR, d.Path}, nil
		}
	}
	return Link{Target: target, To: Pending}, nil
}

func (s shelf) links(ctx context.Context, r *row) ([]Link, error) {
	return linksIn(r.Content, func(target string) (Link, error) { return s.resolve(ctx, target) })
}

func linksIn(content string, resolve func(target string) (Link, error)) ([]Link, error) {
	var links []Link
	for _, target := range Targets(content) {
		link, err := resolve(target)
		if err != nil {
			return nil, err
		}
		links = append(links, link)
	}
	return links, nil
}

// linkersOf returns the active memories that link to r by any of its names.
func (s shelf) linkersOf(ctx context.Context, r *row) ([]*row, error) {
	var linkers []*row
	for _, name := range s.names(r) {
		rows, err := s.byKey(ctx, s.key(byLink, name), maxBacklinks)
		if err != nil {
			return nil, err
		}
		for _, linker := range rows {
			if linker.ID != r.ID && !slices.ContainsFunc(linkers, func(o *row) bool { return o.ID == linker.ID }) {
				linkers = append(linkers, linker)
			}
		}
	}
	return linkers, nil
}

// connect fills in the links and backlinks of m, which was read from r.
func (s shelf) connect(ctx context.Context, m *Memory, r *row) (err error) {
	if m.Links, err = s.links(ctx, r); err != nil {
		return err
	}
	linkers, err := s.linkersOf(ctx, r)
	m.Backlinks = nil
	for _, linker := range linkers {
		m.Backlinks = append(m.Backlinks, Link{linker.Name(), ToMemory, linker.ID})
	}
	return err
}

func (f *finder) connectAll(ctx context.Context, memories []Memory) error {
	linked, err := f.linkedTo(ctx, memories)
	for i := 0; i < len(memories) && err == nil; i++ {
		if m := &memories[i]; linked[m.ID] {
			err = f.connect(ctx, m, f.loaded[m.ID])
		} else {
			m.Links, err = f.links(ctx, f.loaded[m.ID])
		}
	}
	return err
}

// linkedTo finds which of the memories have any backlink, as most have not, without a query for each.
func (f *finder) linkedTo(ctx context.Context, memories []Memory) (map[string]bool, error) {
	bearers, linked := map[string][]string{}, map[string]bool{}
	for _, m := range memories {
		for _, name := range f.names(f.loaded[m.ID]) {
			key := f.key(byLink, name)
			bearers[key] = append(bearers[key], m.ID)
		}
	}
	for keys := range slices.Chunk(slices.Collect(maps.Keys(bearers)), pageSize) {
		args := store.Arguments{f.db.ID}
		list := store.List(&args, keys)
		found, err := store.Collect(store.Light(ctx), f.db.Store, store.Column[string],
			`SELECT DISTINCT digest FROM memory_keys WHERE project = $1 AND digest IN `+list, args...)
		if err != nil {
			return nil, err
		}
		for _, key := range found {
			for _, id := range bearers[key] {
				linked[id] = true
			}
		}
	}
	return linked, nil
}

// withNeighbours lets the top matches bring the memories that they link to or are linked from.
func (f *finder) withNeighbours(ctx context.Context, matches []Memory, allowed func(*entry) bool) ([]Memory, error) {
	const top, each = 3, 3
	all := slices.Clone(matches)
	for _, match := range lists.First(matches, top) {
		if match.Loose {
			continue
		}
		var ids []string
		for _, link := range slices.Concat(match.Links, match.Backlinks) {
			if link.To == ToMemory && link.ID != match.ID && f.x.has(link.ID, allowed) {
				ids = lists.AppendNew(ids, link.ID)
			}
		}
		rows, err := f.byIDs(ctx, lists.First(ids, each)...)
		if err != nil {
			return nil, err
		}
		for _, r := range rows {
			neighbour := f.reader.read(ctx, r)
			if err := f.connect(ctx, &neighbour, r); err != nil {
				return nil, err
			}
			neighbour.Via, neighbour.Score = match.Name(), rounded(match.Score*viaWeight)
			all = withNeighbour(all, neighbour)
		}
	}
	return lists.First(all, f.limit), nil
}

// withNeighbour puts m in its place by score, unless it stands higher in its own right.
func withNeighbour(all []Memory, m Memory) []Memory {
	if i := slices.IndexFunc(all, func(o Memory) bool { return o.ID == m.ID }); i >= 0 {
		if all[i].Score >= m.Score {
			return all
		}
		all = slices.Delete(all, i, i+1)
	}
	place := len(all)
	for place > 0 && all[place-1].Score < m.Score {
		place--
	}
	return slices.Insert(all, place, m)
}

func (x *index) has(id string, allowed func(*entry) bool) bool {
	x.mu.RLock()
	defer x.mu.RUnlock()
	return x.entries[id] != nil && allowed(x.entries[id])
}
