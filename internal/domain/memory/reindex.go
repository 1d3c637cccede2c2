package memory

import (
	"context"
	"slices"

	"abumi/internal/adapter/store"
	"abumi/internal/base/fault"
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
	if result.Memories, err = s.rewriteCards(ctx); err != nil {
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

// rewriteCards works in short transactions, so that other writers get their turn.
func (s shelf) rewriteCards(ctx context.Context) (int, error) {
	ids, err := store.Collect(ctx, s.db.Store, store.Column[string], `SELECT id FROM memories WHERE project = $1 AND state = $2`, s.db.ID, string(Active))
	if err != nil {
		return 0, err
	}
	for page := range slices.Chunk(ids, 200) {
		err := s.db.Write(ctx, func(ctx context.Context) error {
			rows, err := s.byIDs(ctx, page...)
			if err != nil {
				return err
			}
			seq, err := s.tick(ctx)
			for i := 0; i < len(rows) && err == nil; i++ {
				err = s.saveCard(ctx, rows[i], seq)
			}
			return err
		})
		if err != nil {
			return 0, err
		}
	}
	return len(ids), nil
}
