package locate

import (
	"context"
	"maps"
	"sync"
	"time"

	"abumi/internal/adapter/embed"
	"abumi/internal/base/vector"
	"abumi/internal/core/model"
	"abumi/internal/domain/oversight/checkpoint"
	"abumi/internal/domain/project"
)

// embeddings is the vectors of a worktree's descriptions, which it makes in the background.
type embeddings struct {
	cache   project.CacheFile
	life    context.Context
	end     context.CancelFunc
	working sync.WaitGroup

	mu      sync.Mutex
	known   map[passage]vector.Vector
	busy    bool
	retryAt time.Time
}

type passage struct{ Embedder, Text string }

// vectorsOf returns the vectors that are ready, by element id, and sets about making the rest.
// In a hurry, or without a model, there are none.
func vectorsOf(p *project.Project, m *model.Model) map[string]vector.Vector {
	if p.Hurry != 0 {
		return nil
	}
	embedder, err := checkpoint.Embedder(p)
	if err != nil {
		return nil
	}
	type key struct{}
	x := project.KeepFor(p, key{}, func() *embeddings {
		x := &embeddings{cache: p.CacheFile("descriptions")}
		x.life, x.end = context.WithCancel(context.Background())
		x.cache.Load(&x.known)
		return x
	})
	x.mu.Lock()
	defer x.mu.Unlock()
	ready, wanted := map[string]vector.Vector{}, map[passage]vector.Vector{}
	var missing []string
	for _, e := range m.Elements() {
		if e.Description == "" {
			continue
		}
		if at := (passage{embedder.ID(), passageOf(e)}); x.known[at] != nil {
			ready[e.ID], wanted[at] = x.known[at], x.known[at]
		} else {
			missing = append(missing, at.Text)
		}
	}
	if x.known = wanted; len(missing) > 0 && !x.busy && p.Now().After(x.retryAt) {
		x.busy, x.retryAt = true, p.Now().Add(time.Minute)
		x.working.Go(func() { x.embed(embedder, missing) })
	}
	return ready
}

// embed takes one text at a time, so that a query never waits long for the model.
func (x *embeddings) embed(embedder embed.Embedder, texts []string) {
	for _, text := range texts {
		vectors, err := embedder.Embed(x.life, []string{text})
		if err != nil || x.life.Err() != nil {
			break
		}
		x.mu.Lock()
		x.known[passage{embedder.ID(), text}] = vectors[0]
		x.mu.Unlock()
	}
	x.mu.Lock()
	known := maps.Clone(x.known)
	x.busy = false
	x.mu.Unlock()
	x.cache.Save(known)
}

// Close gives the work a moment, so that even short commands get it done in time.
func (x *embeddings) Close() error {
	const grace = 300 * time.Millisecond
	defer x.end()
	defer time.AfterFunc(grace, x.end).Stop()
	x.working.Wait()
	return nil
}
