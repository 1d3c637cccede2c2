package memory

import (
	"context"
	"slices"
	"time"

	"abumi/internal/adapter/store"
	"abumi/internal/base/fault"
	"abumi/internal/base/lists"
	"abumi/internal/domain/project"
)

// Reindexed says how much of memory can be searched by meaning.
type Reindexed struct {
	Memories int    `json:"memories"`
	Embedded int    `json:"embedded"` // by this call
	Notice   string `json:"notice,omitempty"`
}

// Reindex rebuilds what is searched from the memories themselves, and embeds
// all that lack a vector of the current model. If it is cut short, it loses nothing.
func Reindex(ctx context.Context, p *project.Project, progress func(done, total int)) (Reindexed, error) {
	s, err := open(ctx, p)
	if err != nil {
		return Reindexed{}, err
	}
	var result Reindexed
	if result.Memories, err = s.rewriteAllCards(ctx); err != nil {
		return Reindexed{}, err
	}
	if _, err := p.Embedder(); fault.KindOf(err) == fault.NotFound {
		result.Notice = "Recall goes by words only: " + err.Error() + "."
		return result, nil
	} else if err != nil {
		return Reindexed{}, err
	}
	x := s.keptIndex()
	if err := x.follow(); err != nil {
		return Reindexed{}, err
	}
	for total := x.backlog(); ; {
		n, err := x.embedSome(ctx, embedNow)
		if n == 0 || err != nil {
			return result, err
		}
		result.Embedded += n
		progress(min(result.Embedded, total), total)
	}
}

// rewriteAllCards works in short transactions, so that other writers get their turn.
func (s shelf) rewriteAllCards(ctx context.Context) (int, error) {
	ids, err := store.Collect(ctx, s.db.Store, store.Column[string], `SELECT id FROM memories WHERE project = $1 AND state = $2`, s.db.ID, string(Active))
	if err != nil {
		return 0, err
	}
	for page := range slices.Chunk(ids, pageSize) {
		if err := s.rewriteCards(ctx, page); err != nil {
			return 0, err
		}
		time.Sleep(writersTurn)
	}
	return len(ids), nil
}

func (s shelf) rewriteCards(ctx context.Context, ids []string) error {
	return s.db.Write(ctx, func(ctx context.Context) error {
		rows, err := s.byIDs(ctx, ids...)
		if err != nil {
			return err
		}
		seq, err := s.tick(ctx)
		for i := 0; i < len(rows) && err == nil; i++ {
			err = s.saveCard(ctx, rows[i], seq)
		}
		return err
	})
}

// refreshCards writes outdated cards again in the background, so that later processes start quickly.
func (x *index) refreshCards() {
	x.mu.RLock()
	due := len(x.outdated) > 0
	x.mu.RUnlock()
	if !due {
		return
	}
	x.work.start(func(ctx context.Context) bool {
		x.mu.Lock()
		page := lists.First(x.outdated, pageSize)
		x.outdated = x.outdated[len(page):]
		x.mu.Unlock()
		if len(page) == 0 || (shelf{db: x.db}).rewriteCards(ctx, page) != nil {
			return false
		}
		time.Sleep(writersTurn)
		return true
	})
}

// writersTurn is a pause between transactions. SQLite keeps no queue: without one, a writer in another process could starve.
const writersTurn = 20 * time.Millisecond
