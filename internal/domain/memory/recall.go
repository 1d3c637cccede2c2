package memory

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/domain/project"
	"abumi/internal/domain/search"
)

const (
	defaultLimit = 10
	maxLimit     = 100
	maxQuery     = 4000 // characters; the rest is not read
)

// Query says what to recall. With no text, all that passes the filters is equally relevant.
type Query struct {
	Text    string
	Element string // an id: memories on it, inside it or on what holds it
	Kind    Kind
	Limit   int // 10 if 0
}

// Recalled is the answer to a query.
type Recalled struct {
	Memories []Memory `json:"memories"`
	Notice   string   `json:"notice,omitempty"` // where the search could not go by meaning
}

// Recall returns the memories that fit a query, best first, with the neighbours of the best.
func Recall(ctx context.Context, p *project.Project, q Query) (Recalled, error) {
	kind, err := ParseKind(string(q.Kind))
	if err != nil {
		return Recalled{}, err
	}
	if q.Limit < 0 {
		return Recalled{}, fault.Invalid.Errorf("the limit cannot be %d: give 1 to %d", q.Limit, maxLimit)
	}
	f, err := newFinder(ctx, p, q.Text, cmp.Or(q.Limit, defaultLimit))
	if err != nil {
		return Recalled{}, err
	}
	allowed := func(e *entry) bool { return kind == "" || e.kind == kind }
	if q.Element != "" {
		nearness, err := f.nearness(ctx, []string{q.Element})
		if err != nil {
			return Recalled{}, err
		}
		allowed = func(e *entry) bool { return (kind == "" || e.kind == kind) && nearness.of(e) > projectWide }
	}
	memories, err := f.present(ctx, f.matches(allowed))
	if err != nil {
		return Recalled{}, err
	}
	if err = f.connectAll(ctx, memories); err == nil && f.text != "" {
		memories, err = f.withNeighbours(ctx, memories, allowed)
	}
	return Recalled{memories, f.notice}, err
}

// About returns the memories for a briefing: those on the elements, inside them, on
// what holds them and on the whole project, best for the task first. Given no
// element, it takes whatever fits the task.
func About(ctx context.Context, p *project.Project, elements []string, task string, limit int) ([]Memory, error) {
	if limit <= 0 {
		return nil, nil
	}
	f, err := newFinder(ctx, p, task, limit)
	if err != nil {
		return nil, err
	}
	nearness, err := f.nearness(ctx, elements)
	if err != nil {
		return nil, err
	}
	return f.present(ctx, f.near(nearness, len(elements) == 0))
}

// finder is one search.
type finder struct {
	shelf
	x       *index
	reader  *reader
	text    string
	meaning search.Meaning
	notice  string
	limit   int
	loaded  map[string]*row
}

func newFinder(ctx context.Context, p *project.Project, query string, limit int) (*finder, error) {
	s, err := open(ctx, p)
	if err != nil {
		return nil, err
	}
	x, err := s.index(ctx)
	if err != nil {
		return nil, err
	}
	f := &finder{
		shelf: s, x: x, reader: s.reader(), limit: min(limit, maxLimit),
		text: text.Clip(strings.TrimSpace(query), maxQuery), loaded: map[string]*row{},
	}
	if f.text != "" {
		ctx, cancel := context.WithTimeout(ctx, embedPatience)
		defer cancel()
		f.meaning, err = p.Meaning(ctx, f.text)
		f.notice = x.shortfall(err)
	}
	return f, nil
}

// podium has room for those that move up when others turn out to be in doubt.
func (f *finder) podium() podium { return podium{size: f.limit + max(f.limit/2, 5)} }

// hits returns what fits the text. The caller holds the index's lock.
func (f *finder) hits(allowed func(*entry) bool) []search.Hit[*entry] {
	if f.text == "" {
		return nil
	}
	hits := f.x.documents.Search(search.Query[*entry]{Text: f.text, Meaning: f.meaning, Filter: allowed, Limit: 100 + 4*f.limit})
	return slices.DeleteFunc(hits, func(h search.Hit[*entry]) bool { return h.Score < search.Relevant })
}

func (f *finder) matches(allowed func(*entry) bool) []candidate {
	f.x.mu.RLock()
	defer f.x.mu.RUnlock()
	best, now := f.podium(), f.now()
	for _, hit := range f.hits(allowed) {
		best.offer(weigh(hit.Key, hit.Score, now))
	}
	if f.text == "" {
		for _, e := range f.x.entries {
			if allowed(e) {
				best.offer(weigh(e, 1, now))
			}
		}
	}
	return best.best
}

// near ranks by nearness and fit together.
func (f *finder) near(nearness nearness, anywhere bool) []candidate {
	f.x.mu.RLock()
	defer f.x.mu.RUnlock()
	best, now := f.podium(), f.now()
	fits := map[*entry]bool{}
	for _, hit := range f.hits(func(e *entry) bool { return anywhere || nearness.of(e) > 0 }) {
		fits[hit.Key] = true
		best.offer(weigh(hit.Key, nearness.of(hit.Key)+hit.Score, now))
	}
	for _, e := range f.x.entries {
		if near := nearness.of(e); near > 0 && !fits[e] {
			best.offer(weigh(e, near, now))
		}
	}
	return best.best
}

// present reads the candidates, holds them against the reader's tree, and returns the best.
func (f *finder) present(ctx context.Context, candidates []candidate) ([]Memory, error) {
	ids := make([]string, len(candidates))
	for i, c := range candidates {
		ids[i] = c.id
	}
	rows, err := f.byIDs(ctx, ids...)
	if err != nil {
		return nil, err
	}
	read := map[string]Memory{}
	for _, r := range rows {
		if r.State == Active {
			f.loaded[r.ID], read[r.ID] = r, f.reader.read(ctx, r)
		}
	}
	candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return f.loaded[c.id] == nil })
	for i, c := range candidates {
		if read[c.id].Verify != "" {
			candidates[i].score *= doubtedWeight
		}
	}
	order(candidates)
	var memories []Memory
	for _, c := range candidates[:min(len(candidates), f.limit)] {
		m := read[c.id]
		m.Score = rounded(c.score)
		memories = append(memories, m)
	}
	return memories, nil
}
