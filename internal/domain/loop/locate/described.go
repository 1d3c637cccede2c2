package locate

import (
	"context"
	"strings"
	"sync"
	"time"

	"abumi/internal/base/text"
	"abumi/internal/core/model"
	"abumi/internal/domain/oversight/checkpoint"
	"abumi/internal/domain/project"
	"abumi/internal/domain/project/search"
)

// descriptions is what the model says of its elements, by id.
type descriptions struct {
	mu       sync.Mutex
	passages map[string]string
	index    search.Index[string]
}

// searchModel returns the ids of the elements whose names and descriptions fit, in words or in meaning.
func searchModel(ctx context.Context, p *project.Project, m *model.Model, subject, task string) []search.Hit[string] {
	const most = 10
	type key struct{}
	d := project.KeepFor(p, key{}, func() *descriptions { return &descriptions{passages: map[string]string{}} })
	d.mu.Lock()
	defer d.mu.Unlock()
	d.follow(m)
	query := search.Query[string]{Text: subject, Limit: most}
	if vectors := vectorsOf(p, m); len(vectors) > 0 {
		for id, v := range vectors {
			d.index.SetVector(id, v)
		}
		const patience = 10 * time.Second // for an endpoint
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		query.Meaning, _ = checkpoint.Meaning(ctx, p, task) // without it, words rank
	}
	return d.index.Search(query)
}

func (t *tally) addDescribed(hits []search.Hit[string]) {
	// A description that has all of a task's words is about as good as the code's certainty.
	const weight, sureAt = 2, 0.25
	for _, hit := range hits {
		// Without a description there is only the name, which the code's folders have too.
		if e := t.model.ByID(hit.Key); hit.Score >= search.Relevant && (e.Description+e.Technology != "" || len(e.Code) == 0) {
			t.add(e, weight*hit.Score, hit.Score >= sureAt)
		}
	}
}

func (d *descriptions) follow(m *model.Model) {
	for id := range d.passages {
		if m.ByID(id) == nil {
			delete(d.passages, id)
			d.index.Remove(id)
		}
	}
	var analyzer search.Analyzer
	for _, e := range m.Elements() {
		name, about := e.Key+" "+e.Name, passageOf(e)+" "+strings.Join(e.Tags, " ")
		if d.passages[e.ID] != name+about {
			d.passages[e.ID] = name + about
			d.index.Put(e.ID, search.Document{Words: analyzer.Analyze(search.Field{Text: name, Weight: 2}, search.Field{Text: about})})
		}
	}
}

func passageOf(e *model.Element) string {
	return strings.TrimSpace(e.Title() + ": " + text.Clip(e.Description, 600) + " " + e.Technology)
}
