package memory

import (
	"context"
	"slices"
	"strings"
	"sync"

	"abumi/internal/base/lists"
	"abumi/internal/base/text"
	"abumi/internal/domain/oversight/checkpoint"
	"abumi/internal/domain/project"
	"abumi/internal/domain/project/search"
)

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

// newFinder reads the query's meaning while the index and the record load.
func newFinder(ctx context.Context, p *project.Project, query string, limit int) (*finder, error) {
	s, err := open(ctx, p)
	if err != nil {
		return nil, err
	}
	f := &finder{
		shelf: s, reader: s.reader(), limit: min(limit, maxLimit),
		text: text.Clip(strings.TrimSpace(query), maxQuery), loaded: map[string]*row{},
	}
	var (
		reading   sync.WaitGroup
		noMeaning error
	)
	if f.text != "" {
		reading.Go(func() {
			ctx, cancel := context.WithTimeout(ctx, embedPatience)
			defer cancel()
			f.meaning, noMeaning = checkpoint.Meaning(ctx, p, f.text)
		})
	}
	f.x, err = s.index(ctx)
	f.reader.here()
	if reading.Wait(); err == nil && f.text != "" {
		f.notice = f.x.shortfall(noMeaning)
	}
	return f, err
}

// podium has room for those that move up when others turn out to be in doubt.
func (f *finder) podium() podium { return podium{size: f.limit + max(f.limit/2, 5)} }

// hits returns what fits the text, if only loosely. The caller holds the index's lock.
func (f *finder) hits(allowed func(*entry) bool) []search.Hit[*entry] {
	if f.text == "" {
		return nil
	}
	return f.x.documents.Answer(search.Query[*entry]{Text: f.text, Meaning: f.meaning, Filter: allowed, Limit: 100 + 4*f.limit})
}

func (f *finder) matches(allowed func(*entry) bool) []candidate {
	f.x.mu.RLock()
	defer f.x.mu.RUnlock()
	top, now := f.podium(), f.now()
	for _, hit := range f.hits(allowed) {
		c := weigh(hit.Key, hit.Score, now)
		c.loose = hit.Loose
		top.offer(c)
	}
	if f.text == "" {
		for _, e := range f.x.entries {
			if allowed(e) {
				top.offer(weigh(e, 1, now))
			}
		}
	}
	return top.best()
}

// near ranks by nearness and fit together.
func (f *finder) near(nearness nearness, anywhere bool) []candidate {
	f.x.mu.RLock()
	defer f.x.mu.RUnlock()
	top, now := f.podium(), f.now()
	fits := map[*entry]bool{}
	for _, hit := range f.hits(func(e *entry) bool { return anywhere || nearness.of(e) > 0 }) {
		if !hit.Loose { // a briefing was not asked for guesses
			fits[hit.Key] = true
			top.offer(weigh(hit.Key, nearness.of(hit.Key)+hit.Score, now))
		}
	}
	for _, e := range f.x.entries {
		if near := nearness.of(e); near > 0 && !fits[e] {
			top.offer(weigh(e, near, now))
		}
	}
	return top.best()
}

// present reads the candidates, holds them against the reader's tree, and returns the best.
func (f *finder) present(ctx context.Context, candidates []candidate) ([]Memory, error) {
	ids := make([]string, len(candidates))
	for i, c := range candidates {
		ids[i] = c.id
	}
	rows, err := f.x.warm(ctx, f.shelf, ids)
	if err != nil {
		return nil, err
	}
	read, sound := map[string]Memory{}, 0
	for _, r := range rows {
		if r.State == Active && sound < f.limit {
			f.loaded[r.ID], read[r.ID] = r, f.reader.read(ctx, r)
			if read[r.ID].Verify == "" {
				sound++
			}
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
	for _, c := range lists.First(candidates, f.limit) {
		m := read[c.id]
		m.Score, m.Loose = rounded(c.score), c.loose
		memories = append(memories, m)
	}
	return memories, nil
}
