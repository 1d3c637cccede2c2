package session

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"abumi/internal/adapter/store"
)

// Told is what the session's agent knows already, so that a heartbeat brings only news.
type Told struct {
	At       time.Time         `json:"-"`
	Memories []string          `json:"memories,omitempty"` // the ids of the latest
	Facts    map[string]string `json:"facts,omitempty"`    // the wording of each, by a key that names it

	Leases []string `json:"leases,omitempty"` // of others; see [lease.name]
	// Heard is a time at or after which all their holders had been heard from. Until it runs out, none need be read again.
	Heard int64 `json:"heard,omitempty"`
}

// Moves is how the leases that overlap a session's own have changed since it was last told.
type Moves struct{ Came, Left []Conflict }

func (t Told) clone() Told {
	t.Memories, t.Facts = slices.Clone(t.Memories), maps.Clone(t.Facts)
	return t
}

// same leaves out At, which has a column of its own.
func (t Told) same(u Told) bool {
	return t.Heard == u.Heard && slices.Equal(t.Leases, u.Leases) && slices.Equal(t.Memories, u.Memories) && maps.Equal(t.Facts, u.Facts)
}

// name is a short text that [namedLease] reads.
func (l lease) name() string {
	if l.exclusive {
		return l.session + " !" + l.element
	}
	return l.session + " " + l.element
}

func namedLease(name string) (l lease) {
	l.session, l.element, _ = strings.Cut(name, " ")
	l.element, l.exclusive = strings.CutPrefix(l.element, "!")
	return l
}

// meet notes the leases that a session is told of at its start.
func (t *Told) meet(conflicts []Conflict) {
	t.Heard = t.At.UnixMilli()
	for _, c := range conflicts {
		t.Leases = append(t.Leases, lease{session: c.Session, element: c.Element, exclusive: c.Exclusive}.name())
		t.Heard = min(t.Heard, c.HeartbeatAt.UnixMilli())
	}
}

// moves brings the leases in a session's [Told] up to date. Of their holders, it reads only those that may be news.
func (r rows) moves(ctx context.Context, s *Session) (m Moves, err error) {
	held, err := r.overlapping(ctx, overlap{elements: s.Leases, self: s.Self(), bare: true})
	if err != nil {
		return Moves{}, err
	}
	t := &s.Told
	trusted := t.Heard > r.cutoff()
	if !trusted {
		t.Heard = r.now.UnixMilli()
	}
	var names []string
	var doubtful []lease
	for _, l := range held {
		if names = append(names, l.name()); !trusted || !slices.Contains(t.Leases, names[len(names)-1]) {
			doubtful = append(doubtful, l)
		}
	}
	for _, name := range t.Leases {
		if !slices.Contains(names, name) {
			doubtful = append(doubtful, namedLease(name))
		}
	}
	if err := r.readHolders(ctx, doubtful); err != nil {
		return Moves{}, err
	}
	var came, left []lease
	for _, l := range doubtful {
		name := l.name()
		known, live := slices.Contains(t.Leases, name), slices.Contains(names, name) && !r.lapsed(l)
		if live {
			t.Heard = min(t.Heard, l.heartbeat)
		} else {
			names = slices.DeleteFunc(names, func(other string) bool { return other == name })
		}
		if live && !known {
			came = append(came, l)
		} else if known && !live {
			left = append(left, l)
		}
	}
	t.Leases = names
	if m.Came, err = r.described(ctx, came); err == nil {
		m.Left, err = r.described(ctx, left)
	}
	return m, err
}

// readHolders fills in what bare leases lack.
func (r rows) readHolders(ctx context.Context, leases []lease) error {
	const perQuery = 200
	for some := range slices.Chunk(leases, perQuery) {
		var args store.Arguments
		ids := make([]string, len(some))
		for i, l := range some {
			ids[i] = l.session
		}
		query := `SELECT id, heartbeat_at, holder FROM sessions WHERE id IN ` + store.List(&args, ids)
		err := r.Each(store.Light(ctx), func(scan store.Scan) error {
			var read lease
			err := scan(&read.session, &read.heartbeat, &read.holder)
			for i := range some {
				if some[i].session == read.session {
					some[i].heartbeat, some[i].holder = read.heartbeat, read.holder
				}
			}
			return err
		}, query, args...)
		if err != nil {
			return err
		}
	}
	return nil
}
