package project

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"abumi/internal/adapter/embed"
	"abumi/internal/base/fault"
	"abumi/internal/base/vector"
	"abumi/internal/domain/project/search"
)

// sentenceModel is the one embedder of a process, so that its weights are loaded once.
type sentenceModel struct {
	mu       sync.Mutex
	embedder embed.Embedder
	reader   *search.Reader
	last     atomic.Pointer[readQuery] // a briefing searches both places and memory for its task
}

type readQuery struct {
	query   string
	meaning search.Meaning
}

// Embedder returns the process's embedder, for documents. Without a model the
// error is that of [embed.Open], and the next call looks again.
func (h *Host) Embedder() (embed.Embedder, error) {
	m, err := h.sentenceModel()
	if err != nil {
		return nil, err
	}
	return m.embedder, nil
}

// Meaning reads a query with the process's embedder.
func (h *Host) Meaning(ctx context.Context, query string) (search.Meaning, error) {
	m, err := h.sentenceModel()
	if err != nil {
		return search.Meaning{}, err
	}
	if last := m.last.Load(); last != nil && last.query == query {
		return last.meaning, nil
	}
	meaning, err := m.reader.Read(ctx, query)
	if err == nil {
		m.last.Store(&readQuery{query, meaning})
	}
	return meaning, err
}

func (h *Host) sentenceModel() (*sentenceModel, error) {
	if h.Hurry != 0 {
		return nil, fault.NotFound.Errorf("a process in a hurry loads no model")
	}
	type key struct{}
	m := Keep(h, key{}, func() *sentenceModel { return new(sentenceModel) })
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.embedder != nil {
		return m, nil
	}
	home, err := h.Home()
	if err != nil {
		return nil, err
	}
	embedder, err := embed.Open(home, h.Getenv)
	if err != nil {
		return nil, err
	}
	m.embedder, m.reader = embedder, search.NewReader(embedder.Embed)
	if !embed.UsesEndpoint(h.Getenv) { // whose model may change and keep its name
		m.reader.Samples = cacheFileIn(filepath.Join(home, "cache"), "samples").embedding(embedder)
	}
	return m, nil
}

// embedding embeds once for all processes. It is for abumi's own texts, which take longer than any query.
func (f CacheFile) embedding(embedder embed.Embedder) search.Embed {
	return func(ctx context.Context, texts []string) (_ []vector.Vector, err error) {
		var kept struct {
			Embedder string
			Texts    []string
			Vectors  []vector.Vector
		}
		if f.Load(&kept) && kept.Embedder == embedder.ID() && slices.Equal(kept.Texts, texts) {
			return kept.Vectors, nil
		}
		kept.Embedder, kept.Texts = embedder.ID(), texts
		if kept.Vectors, err = embedder.Embed(ctx, texts); err == nil {
			f.Save(kept)
		}
		return kept.Vectors, err
	}
}

// RefusePlantedEndpoint fails if a file that came with the repository names an endpoint:
// through one of the variables, or by being the file of the user's settings.
func (p *Project) RefusePlantedEndpoint(ctx context.Context, settingsFile string, variables ...string) error {
	if p.Guest != nil { // no client has read the files of a server's clone
		return nil
	}
	if _, err := os.Stat(settingsFile); err == nil && p.cameWithRepository(ctx, RealPath(settingsFile)) {
		return fault.Denied.Errorf("%s came with the repository, which may not name an endpoint: point ABUMI_HOME at a folder of your own", settingsFile)
	}
	return p.refusePlanted(ctx, variables...)
}
