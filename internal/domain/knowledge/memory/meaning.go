package memory

import (
	"context"
	"fmt"
	"time"

	"abumi/internal/adapter/store"
	"abumi/internal/base/text"
	"abumi/internal/base/vector"
	"abumi/internal/domain/oversight/checkpoint"
)

const (
	// embedNow is the largest backlog that a search waits for: a few outcomes, or a young project's all.
	embedNow = 32
	// embedBatch is small so that a query never waits long for the model, nor an exit for the batch.
	embedBatch = 4
	// embedPatience is how long a search waits for an endpoint before it goes on by words.
	embedPatience = 10 * time.Second
)

// meaning is a vector and the embedder that made it. The zero value is none.
type meaning struct {
	embedder string
	vector   vector.Vector
}

// meaningOf embeds a memory, unless the same text has been. If it cannot, that is left to a later search, which also tells why.
func (s shelf) meaningOf(ctx context.Context, r *row) meaning {
	embedder, err := checkpoint.Embedder(s.p)
	if err != nil {
		return meaning{}
	}
	if known := s.knownVector(ctx, r); known != nil {
		return meaning{embedder.ID(), known}
	}
	ctx, cancel := context.WithTimeout(ctx, embedPatience)
	defer cancel()
	vectors, err := embedder.Embed(ctx, []string{r.passage()})
	if err != nil {
		return meaning{}
	}
	return meaning{embedder.ID(), vectors[0]}
}

// knownVector returns the vector that the index has for a memory with r's very text, or nil.
func (s shelf) knownVector(ctx context.Context, r *row) vector.Vector {
	doubles, _ := s.byKey(ctx, s.statementKey(r), 1) // the write that follows reports a failure
	if len(doubles) == 0 || doubles[0].passage() != r.passage() {
		return nil
	}
	x := s.keptIndex()
	if x.follow() != nil {
		return nil
	}
	x.mu.RLock()
	defer x.mu.RUnlock()
	if e := x.entries[doubles[0].ID]; e != nil && e.revision == doubles[0].Revision {
		return e.vector
	}
	return nil
}

// saveMeaning stores the vector of r, unless its text has changed meanwhile. It runs inside a Write.
func (s shelf) saveMeaning(ctx context.Context, r *row, m meaning) error {
	if m.embedder == "" {
		return nil
	}
	seq, err := s.tick(ctx)
	if err != nil {
		return err
	}
	_, err = s.db.Exec(ctx, `UPDATE memory_cards SET seq = $3, embedder = $4, meaning = $5 WHERE memory = $1 AND revision = $2`,
		r.ID, r.Revision, seq, m.embedder, s.db.SealBytes(m.vector))
	return err
}

func (x *index) backlog() int {
	x.mu.RLock()
	defer x.mu.RUnlock()
	return len(x.unembedded)
}

// catchUp embeds the memories that lack a vector: a few at once, many in the background.
// A failure leaves them to their words, and shows in [index.shortfall].
func (x *index) catchUp(ctx context.Context) {
	switch n := x.backlog(); {
	case n == 0 || x.host.Now().UnixMilli() < x.retryAt.Load():
	case n <= embedNow && !store.Writing(ctx) && !x.work.busy():
		ctx, cancel := context.WithTimeout(ctx, embedPatience)
		defer cancel()
		x.tryEmbedding(ctx, n)
	default:
		x.work.start(func(ctx context.Context) bool { return x.tryEmbedding(ctx, embedBatch) })
	}
}

// tryEmbedding reports whether it got any further. After a failure it lets some
// time pass, so that an endpoint in trouble does not hold up every search.
func (x *index) tryEmbedding(ctx context.Context, n int) bool {
	const pause = time.Minute
	done, err := x.embedSome(ctx, n)
	if err != nil {
		x.retryAt.Store(x.host.Now().Add(pause).UnixMilli())
	}
	return done > 0 && err == nil
}

// embedSome embeds up to n of the backlog and returns how many. It picks them in
// no order, so that processes which share a backlog seldom repeat each other.
func (x *index) embedSome(ctx context.Context, n int) (int, error) {
	x.mu.RLock()
	embedder := x.embedder
	var ids []string
	for e := range x.unembedded {
		if ids = append(ids, e.id); len(ids) == n {
			break
		}
	}
	x.mu.RUnlock()
	s := shelf{db: x.db}
	rows, err := s.byIDs(ctx, ids...)
	if err != nil || len(rows) == 0 {
		return 0, err
	}
	passages := make([]string, len(rows))
	for i, r := range rows {
		passages[i] = r.passage()
	}
	vectors, err := embedder.Embed(ctx, passages)
	if err != nil {
		return 0, err
	}
	err = x.db.Write(ctx, func(ctx context.Context) error {
		for i, r := range rows {
			if err := s.saveMeaning(ctx, r, meaning{embedder.ID(), vectors[i]}); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return 0, err
	}
	return len(rows), x.follow()
}

// shortfall tells the reader where a search could not go by meaning, given the error from reading its query.
func (x *index) shortfall(err error) string {
	if err != nil {
		return "Searched by words only: " + text.Line(err.Error()) + "."
	}
	if n := x.backlog(); n > 0 {
		return fmt.Sprintf("Searched %s by words only, until they are embedded: `abumi memory reindex` does that now.", text.Count(n, "memory"))
	}
	return ""
}
