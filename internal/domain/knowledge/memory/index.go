package memory

import (
	"context"
	"database/sql"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unique"

	"abumi/internal/adapter/embed"
	"abumi/internal/adapter/store"
	"abumi/internal/base/vector"
	"abumi/internal/domain/oversight/checkpoint"
	"abumi/internal/domain/project"
	"abumi/internal/domain/project/search"
)

// index is a process's searchable copy of a project's active memories. It is
// filled from committed rows alone, so it never holds what a rollback took back.
type index struct {
	db      store.Project
	host    *project.Host
	asker   atomic.Pointer[project.Project] // the last to use the index, whose policy says what may be embedded
	work    *worker
	retryAt atomic.Int64 // Unix milliseconds before which the backlog is left alone

	preloaded atomic.Bool
	loading   sync.WaitGroup
	warmed    atomic.Int64 // about how many entries hold their row

	mu         sync.RWMutex
	clock      clock
	embedder   embed.Embedder // nil while there is no model
	documents  search.Index[*entry]
	entries    map[string]*entry
	pinnings   map[string]*pinning
	unembedded map[*entry]struct{}
	outdated   []string // the ids of cards to write again
}

// entry is a memory in the index.
type entry struct {
	id       string
	kind     Kind
	ignored  bool
	trusted  bool
	touched  int64
	revision int64
	pins     *pinning
	vector   vector.Vector
	row      atomic.Pointer[row] // see [index.warm]
}

// pinning is a set of elements, shared by all the memories that are pinned to it.
type pinning struct {
	number   int // its place among the index's pinnings
	elements []string
	example  string // the id of one such memory
}

// index returns the process's index, brought up to date.
func (s shelf) index(ctx context.Context) (*index, error) {
	x := s.keptIndex()
	if err := x.follow(); err != nil {
		return nil, err
	}
	x.catchUp(ctx)
	x.refreshCards()
	return x, nil
}

// Preload sets about reading the index, unless the process has it, for a search that other work comes before.
func Preload(ctx context.Context, p *project.Project) {
	s, err := open(ctx, p)
	if err != nil { // the search tells of it
		return
	}
	if x := s.keptIndex(); !x.preloaded.Swap(true) {
		x.loading.Go(func() { _ = x.follow() })
	}
}

func (s shelf) keptIndex() *index {
	type key struct{ project string }
	x := project.Keep(s.p.Host, key{s.db.ID}, func() *index {
		return &index{db: s.db, host: s.p.Host, work: newWorker()}
	})
	x.asker.Store(s.p)
	return x
}

// Close ends the work in the background.
func (x *index) Close() error {
	x.work.stop()
	x.loading.Wait()
	return nil
}

// follow reads what has changed since the last call. It takes no caller's
// context, which might lead into a transaction that has not committed.
func (x *index) follow() error {
	ctx := x.work.life
	x.mu.RLock()
	before := x.clock
	x.mu.RUnlock()
	now, err := readClock(ctx, x.db)
	if err != nil {
		return err
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.clock != before && x.clock.joined == now.joined { // another caller may have read further meanwhile
		now.seq = max(now.seq, x.clock.seq)
	}
	hadModel := x.embedder != nil
	x.embedder, _ = checkpoint.Embedder(x.asker.Load()) // a query tells why there is none
	if x.entries == nil || now.joined != x.clock.joined || now.seq < x.clock.seq || hadModel != (x.embedder != nil) {
		x.documents, x.clock = search.Index[*entry]{}, clock{joined: now.joined}
		x.entries, x.pinnings, x.unembedded = map[string]*entry{}, map[string]*pinning{}, map[*entry]struct{}{}
	}
	if now.seq == x.clock.seq {
		return nil
	}
	outdated, err := x.readCards(ctx)
	if err != nil {
		return err
	}
	if err := x.analyse(ctx, outdated); err != nil {
		return err
	}
	if x.clock.seq == 0 { // only at the start, or two versions would undo each other's work for ever
		x.outdated = outdated
	}
	x.clock = now
	return nil
}

// analyse indexes the words of memories whose cards another version of abumi wrote.
func (x *index) analyse(ctx context.Context, ids []string) error {
	var analyzer search.Analyzer
	for page := range slices.Chunk(ids, pageSize) {
		rows, err := shelf{db: x.db}.byIDs(ctx, page...)
		if err != nil {
			return err
		}
		for _, r := range rows {
			e := x.entries[r.ID]
			x.documents.Put(e, search.Document{Words: analyzer.Analyze(r.fields()...), Vector: e.vector})
		}
	}
	return nil
}

func (x *index) readCards(ctx context.Context) (outdated []string, err error) {
	var (
		id                      string
		revision                int64
		embedder, card, meaning sql.RawBytes
	)
	err = x.db.Each(ctx, func(scan store.Scan) error {
		if err := scan(&id, &revision, &embedder, &card, &meaning); err != nil {
			return err
		}
		if len(card) == 0 {
			x.remove(id)
			return nil
		}
		if x.embedder == nil || string(embedder) != x.embedder.ID() {
			meaning = nil
		}
		current, err := x.put(id, revision, card, meaning)
		if !current {
			outdated = append(outdated, id)
		}
		return err
	}, `SELECT memory, revision, embedder, card, meaning FROM memory_cards WHERE project = $1 AND seq > $2 ORDER BY seq`, x.db.ID, x.clock.seq)
	return outdated, err
}

// put takes in one sealed card, and reports whether its words can be searched as they are.
func (x *index) put(id string, revision int64, sealedCard, sealedMeaning []byte) (current bool, err error) {
	data, err := x.db.UnsealBytes(sealedCard)
	if err != nil {
		return false, err
	}
	c, err := decodeCard(data)
	if err != nil {
		return false, err
	}
	e := &entry{
		id: id, kind: unique.Make(c.kind).Value(), ignored: c.ignored, trusted: c.trusted, touched: c.touched,
		revision: revision, pins: x.pinning(c.pins, id),
	}
	if len(sealedMeaning) > 0 {
		if e.vector, err = x.db.UnsealBytes(sealedMeaning); err != nil {
			return false, err
		}
	} else if old := x.entries[id]; old != nil && old.revision == revision {
		e.vector = old.vector // or two processes with different models would undo each other's work for ever
	}
	x.remove(id)
	x.entries[id] = e
	if e.vector == nil && len(sealedMeaning) == 0 && x.embedder != nil {
		x.unembedded[e] = struct{}{}
	}
	if c.words.Current() {
		x.documents.Put(e, search.Document{Words: c.words, Vector: e.vector})
	}
	return c.words.Current(), nil
}

func (x *index) pinning(pins, id string) *pinning {
	p := x.pinnings[pins]
	if p == nil {
		p = &pinning{number: len(x.pinnings), elements: strings.Fields(pins)}
		x.pinnings[pins] = p
	}
	p.example = id
	return p
}

func (x *index) remove(id string) {
	if e := x.entries[id]; e != nil {
		x.documents.Remove(e)
		delete(x.entries, id)
		delete(x.unembedded, e)
	}
}

// similar returns the ids of the memories that say much the same as doc.
func (x *index) similar(doc search.Document, limit int) []string {
	x.mu.RLock()
	defer x.mu.RUnlock()
	var ids []string
	for _, hit := range x.documents.Similar(doc, limit, nil) {
		ids = append(ids, hit.Key.id)
	}
	return ids
}
