package memory

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"abumi/internal/adapter/store"
	"abumi/internal/domain/project"
)

const (
	// sweepPatience is how long a reader waits for a sweep before it takes what has been counted.
	sweepPatience = 100 * time.Millisecond
	// sweepRest is how many times its own length a sweep is good for.
	sweepRest = 20
)

// ledger is a process's account of where every memory stands, for counting them. SQL cannot: their
// marks are sealed, and some depend on the tree. A memory that changes is entered at once. What the
// tree and the clock change is found by sweeping through all, the newest first, in the background.
type ledger struct {
	life     context.Context //nolint:containedctx // it ends the sweep when the host closes
	end      context.CancelFunc
	sweepers sync.WaitGroup

	mu        sync.Mutex
	clock     clock
	standings map[string]*standing
	ordered   []*standing // newest first, unless shuffled
	shuffled  bool
	sweeping  chan struct{} // nil, or closed when the sweep ends
	swept     sweep
}

// sweep is how the last one went.
type sweep struct {
	root    string
	ended   time.Time
	took    time.Duration
	err     error
	overrun bool // more has changed since than is entered at once
}

// standing is what the ledger knows of a memory. It holds none of its words.
type standing struct {
	id               string
	kind             Kind
	state            State
	elements         []string
	created, touched time.Time
	reasons          []Reason
	verified, linked bool
	seq              int64 // the clock when it was read
}

func (v *reader) standing(ctx context.Context, r *row) standing {
	return standing{
		id: r.ID, kind: r.Kind, state: r.State, elements: r.Elements, created: r.Created, touched: r.touched(),
		reasons: v.waiting(ctx, r).Reasons, verified: r.Verified != nil, linked: len(r.Supersedes) > 0 || len(Targets(r.Content)) > 0,
	}
}

// tally visits every memory's standing, the newest first. It reports whether they are still being counted.
func (s shelf) tally(ctx context.Context, visit func(*standing)) (counting bool, err error) {
	type key struct{ project string }
	l := project.Keep(s.p.Host, key{s.db.ID}, func() *ledger {
		life, end := context.WithCancel(context.Background())
		return &ledger{life: life, end: end}
	})
	worthWaiting, err := l.follow(ctx, s)
	if err != nil {
		return false, err
	}
	if worthWaiting != nil {
		select {
		case <-worthWaiting:
		case <-time.After(sweepPatience):
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.shuffled {
		slices.SortFunc(l.ordered, func(a, b *standing) int { return cmp.Or(b.created.Compare(a.created), strings.Compare(a.id, b.id)) })
		l.shuffled = false
	}
	for _, m := range l.ordered {
		visit(m)
	}
	return l.sweeping != nil || l.swept.overrun, l.swept.err
}

// follow enters what has changed, and starts a sweep if one is due. It returns that sweep if it may end soon.
func (l *ledger) follow(ctx context.Context, s shelf) (<-chan struct{}, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	now, err := readClock(ctx, s.db)
	if err != nil {
		return nil, err
	}
	switch {
	case l.standings == nil || now.joined != l.clock.joined || now.seq < l.clock.seq:
		l.standings, l.ordered, l.swept.overrun = map[string]*standing{}, nil, true
	case now.seq-l.clock.seq > pageSize:
		l.swept.overrun = true
	case now.seq > l.clock.seq:
		if err := l.enterChanges(ctx, s, now.seq); err != nil {
			return nil, err
		}
	}
	l.clock = now
	last := l.swept
	if l.sweeping != nil || !last.overrun && last.err == nil && last.root == s.p.Root && s.p.Now().Sub(last.ended) < sweepRest*last.took {
		return nil, nil
	}
	l.swept, l.sweeping = sweep{root: s.p.Root}, make(chan struct{})
	l.sweepers.Go(func() { l.sweep(s, now) })
	if last.took > sweepPatience && len(l.ordered) > 0 {
		return nil, nil
	}
	return l.sweeping, nil
}

func (l *ledger) enterChanges(ctx context.Context, s shelf, seq int64) error {
	ids, err := store.Collect(ctx, s.db.Store, store.Column[string], `SELECT memory FROM memory_cards WHERE project = $1 AND seq > $2`, s.db.ID, l.clock.seq)
	if err != nil {
		return err
	}
	rows, err := s.byIDs(ctx, ids...)
	v := s.reader()
	for _, r := range rows {
		l.enter(v.standing(ctx, r), seq)
	}
	return err
}

func (l *ledger) sweep(s shelf, from clock) {
	v, began := s.reader(), s.p.Now()
	err := s.each(l.life, pageSize, Filter{All: true}, func(r *row) bool {
		m := v.standing(l.life, r)
		l.mu.Lock()
		defer l.mu.Unlock()
		if from.joined != l.clock.joined || from.seq > l.clock.seq { // the ledger was begun afresh
			return false
		}
		l.enter(m, from.seq)
		return l.life.Err() == nil
	})
	l.mu.Lock()
	defer l.mu.Unlock()
	l.swept.ended, l.swept.err = s.p.Now(), err
	l.swept.took = l.swept.ended.Sub(began)
	close(l.sweeping)
	l.sweeping = nil
}

// enter takes in a standing, unless the ledger has a later one.
func (l *ledger) enter(m standing, seq int64) {
	m.seq = seq
	if old := l.standings[m.id]; old == nil {
		l.standings[m.id], l.ordered, l.shuffled = &m, append(l.ordered, &m), true
	} else if old.seq <= seq {
		*old = m
	}
}

// Close ends the sweep.
func (l *ledger) Close() error {
	l.end()
	l.sweepers.Wait()
	return nil
}
