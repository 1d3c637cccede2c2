package memory

import (
	"context"
	"slices"
	"strings"
	"time"

	"abumi/internal/adapter/store"
	"abumi/internal/base/lists"
)

// role says what a key in memory_keys stands for.
type role string

const (
	byStatement role = "statement"
	byTitle     role = "title"
	byAlias     role = "alias"      // a title that the memory had, or that one it superseded had
	byPastTitle role = "past title" // the title of a memory that has left search
	byLink      role = "link"       // the target of one of its [[links]]
	byPitfall   role = "pitfall"    // an element that it warns about
)

func (s shelf) key(r role, parts ...string) string {
	return s.db.Digest(append([]string{string(r)}, parts...)...)
}

// name returns a hash of a title or an id, so that a memory can answer to a title without holding it.
func (s shelf) name(title string) string { return s.db.Digest(foldTitle(title)) }

func (s shelf) titleKey(r role, title string) string { return s.key(r, s.name(title)) }

// names returns the hashes of all that a link may call r.
func (s shelf) names(r *row) []string {
	return lists.AppendNew(slices.Clone(r.Aliases), s.name(r.ID), s.name(r.Name()))
}

func (s shelf) keys(r *row) []string {
	if r.State != Active {
		if r.Title == "" {
			return nil
		}
		return []string{s.titleKey(byPastTitle, r.Title)}
	}
	keys := []string{s.statementKey(r)}
	for _, alias := range r.Aliases {
		keys = append(keys, s.key(byAlias, alias))
	}
	if r.Title != "" {
		keys = append(keys, s.titleKey(byTitle, r.Title))
	}
	for _, target := range Targets(r.Content) {
		page, _, _ := strings.Cut(target, "#")
		keys = append(keys, s.titleKey(byLink, target), s.titleKey(byLink, page))
	}
	if r.Kind == Pitfall {
		for _, id := range r.Elements {
			keys = append(keys, s.key(byPitfall, id))
		}
		if len(r.Elements) == 0 {
			keys = append(keys, s.key(byPitfall, ""))
		}
	}
	return lists.Set(keys)
}

func (s shelf) statementKey(r *row) string {
	return s.key(byStatement, strings.ToLower(strings.Join(wording(r.Content), " ")), strings.Join(r.Elements, " "))
}

// Event is one step of a memory's history.
type Event struct {
	At     time.Time `json:"at"`
	By     string    `json:"by"`
	Action string    `json:"action"`
	// The text before an edit.
	Title   string `json:"title,omitempty"`
	Content string `json:"content,omitempty"`
}

func (s shelf) event(by Actor, action string) *Event {
	return &Event{At: s.now(), By: by.Name, Action: action}
}

// save writes a memory with all that derives from it, and the event if there is one. It runs inside a Write.
func (s shelf) save(ctx context.Context, r *row, event *Event) error {
	seq, err := s.tick(ctx)
	if err != nil {
		return err
	}
	sealed, err := s.db.Seal(r)
	if err != nil {
		return err
	}
	err = s.db.Queue(ctx, `INSERT INTO memories (id, project, kind, state, session, created, sealed) VALUES ($1, $2, $3, $4, $5, $6, $7)
		ON CONFLICT (id) DO UPDATE SET kind = $3, state = $4, session = $5, sealed = $7`,
		r.ID, s.db.ID, string(r.Kind), string(r.State), r.Session, r.Created.UnixMilli(), sealed)
	if err != nil {
		return err
	}
	if err := s.saveKeys(ctx, r); err != nil {
		return err
	}
	if err := s.db.Announce(ctx, store.Memory, r.ID); err != nil {
		return err
	}
	if err := s.saveCard(ctx, r, seq); err != nil || event == nil {
		return err
	}
	if sealed, err = s.db.Seal(event); err != nil {
		return err
	}
	err = s.db.Queue(ctx, `INSERT INTO memory_history (memory, seq, project, sealed) VALUES ($1, $2, $3, $4)`, r.ID, seq, s.db.ID, sealed)
	return err
}

func (s shelf) saveKeys(ctx context.Context, r *row) error {
	if err := s.db.Queue(ctx, `DELETE FROM memory_keys WHERE memory = $1`, r.ID); err != nil {
		return err
	}
	for _, key := range s.keys(r) {
		err := s.db.Queue(ctx, `INSERT INTO memory_keys (memory, digest, project, touched) VALUES ($1, $2, $3, $4)`,
			r.ID, key, s.db.ID, r.touched().UnixMilli())
		if err != nil {
			return err
		}
	}
	return nil
}

// saveCard keeps the vector for as long as the text is the same.
func (s shelf) saveCard(ctx context.Context, r *row, seq int64) error {
	var sealed []byte
	if r.State == Active {
		sealed = s.db.SealBytes(cardOf(r).encode())
	}
	err := s.db.Queue(ctx, `INSERT INTO memory_cards (memory, project, seq, revision, embedder, card) VALUES ($1, $2, $3, $4, '', $5)
		ON CONFLICT (memory) DO UPDATE SET seq = $3, revision = $4, card = $5,
			embedder = CASE WHEN memory_cards.revision = $4 THEN memory_cards.embedder ELSE '' END,
			meaning = CASE WHEN memory_cards.revision = $4 THEN memory_cards.meaning END`,
		r.ID, s.db.ID, seq, r.Revision, sealed)
	return err
}

// clock is how far a project's memories have changed.
type clock struct {
	seq    int64
	joined int // rises when another project's memories, with seqs of their own, join these
}

func readClock(ctx context.Context, db store.Project) (c clock, err error) {
	err = db.Each(store.Light(ctx), func(scan store.Scan) error { return scan(&c.seq, &c.joined) },
		`SELECT COALESCE(MAX(seq), 0), COUNT(*) FROM memory_clocks WHERE project = $1`, db.ID)
	return c, err
}

// tick gives out the next seq. It runs inside a Write, so seqs become visible in order.
func (s shelf) tick(ctx context.Context) (int64, error) {
	c, err := readClock(ctx, s.db)
	if err != nil {
		return 0, err
	}
	if c.joined == 0 {
		err = s.db.Queue(ctx, `INSERT INTO memory_clocks (id, project, seq) VALUES ($1, $1, 1)`, s.db.ID)
	} else {
		err = s.db.Queue(ctx, `UPDATE memory_clocks SET seq = $2 WHERE project = $1`, s.db.ID, c.seq+1)
	}
	return c.seq + 1, err
}
