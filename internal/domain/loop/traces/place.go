package traces

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"abumi/internal/adapter/store"
	"abumi/internal/base/lists"
	"abumi/internal/domain/loop/session"
)

const (
	// lead is how long before a session its owner's calls, such as a first briefing, still belong to it.
	lead = session.Timeout
	// trail is the same for what winds a session up after its end.
	trail = 5 * time.Minute
)

// place gives a trace to each of the pieces that has none. It returns the pieces
// of the store that the new ones show to belong elsewhere, with their new trace.
func (s shelf) place(ctx context.Context, pieces []kept) (moved []kept, err error) {
	sessions, err := s.sessionsOf(ctx, pieces)
	if err != nil {
		return nil, err
	}
	loose, err := s.loose(ctx, pieces, sessions)
	if err != nil {
		return nil, err
	}
	all := slices.Concat(pieces, loose)
	traceOf, err := s.callers(ctx, pieces)
	for i := range all {
		k := &all[i]
		k.trace = cmp.Or(k.Subject, sessionOf(k.Piece, sessions), k.looseTrace())
		traceOf[k.ID] = k.trace
	}
	for i, k := range all {
		if k.follows() {
			k.trace = cmp.Or(traceOf[k.Owner], k.trace)
		}
		if i < len(pieces) {
			pieces[i] = k
		} else if k.trace != loose[i-len(pieces)].trace && (k.follows() || kindOf(k.trace) != ofCalls) {
			moved = append(moved, k)
		}
	}
	return moved, err
}

// follows reports whether a server recorded the piece for a call whose own piece, on another machine, is its owner.
func (p *Piece) follows() bool { return p.Owner != "" && p.Owner == string(p.Caller.Trace) }

// sessionsOf returns the sessions of the pieces' owners that any of them might belong to.
func (s shelf) sessionsOf(ctx context.Context, pieces []kept) (sessions []session.Session, err error) {
	var owners []string
	earliest := s.p.Now()
	for _, k := range pieces {
		if first, _ := k.extent(); k.Owner != "" && !k.follows() {
			owners, earliest = append(owners, k.Owner), slices.MinFunc([]time.Time{earliest, first}, time.Time.Compare)
		}
	}
	for some := range slices.Chunk(lists.Set(owners), mostListed) {
		found, err := session.OfOwners(ctx, s.p, earliest.Add(-session.Timeout-trail), some...)
		if err != nil {
			return nil, err
		}
		sessions = append(sessions, found...)
	}
	return sessions, nil
}

// loose returns the pieces of the store that may join the sessions, and those that follow these or the new pieces.
func (s shelf) loose(ctx context.Context, pieces []kept, sessions []session.Session) (loose []kept, err error) {
	owned := func(owners []string, from, to int64) error {
		return s.eachList(owners, func(list string, args store.Arguments) error {
			during := ` AND started_at BETWEEN ` + args.Mark(from) + ` AND ` + args.Mark(to)
			found, err := s.pieces(ctx, `owner <> '' AND owner IN `+list+during, args[1:]...)
			loose = append(loose, found...)
			return err
		})
	}
	var owners, ids []string
	from, to := int64(math.MaxInt64), int64(0)
	for _, found := range sessions {
		owners = append(owners, found.Client, found.Connection)
		from, to = min(from, found.StartedAt.Add(-lead).UnixMilli()), max(to, cmp.Or(found.EndedAt, s.p.Now()).Add(trail).UnixMilli())
	}
	if err := owned(owners, from, to); err != nil {
		return nil, err
	}
	for _, k := range slices.Concat(pieces, loose) {
		ids = append(ids, k.ID)
	}
	err = owned(ids, 0, math.MaxInt64)
	return loose, err
}

// callers returns the traces of the pieces in the store that some of these follow, by their ids.
func (s shelf) callers(ctx context.Context, pieces []kept) (map[string]string, error) {
	var ids []string
	for _, k := range pieces {
		if k.follows() {
			ids = append(ids, k.Owner)
		}
	}
	traceOf := map[string]string{}
	return traceOf, s.eachList(ids, func(list string, args store.Arguments) error {
		found, err := s.pieces(ctx, `id IN `+list, args[1:]...)
		for _, k := range found {
			traceOf[k.ID] = k.trace
		}
		return err
	})
}

// sessionOf returns the session of its owner that a piece belongs to, or "": the newest that was live
// at the time, or else the one that it winds up, or else the next.
func sessionOf(piece Piece, sessions []session.Session) string {
	first, last := piece.extent()
	var live, ended, next session.Session
	for _, s := range sessions {
		switch {
		case piece.Owner == "" || s.Client != piece.Owner && s.Connection != piece.Owner:
		case s.StartedAt.After(last):
			if s.StartedAt.Sub(last) <= lead && (next.ID == "" || s.StartedAt.Before(next.StartedAt)) {
				next = s
			}
		case s.Live() || s.EndedAt.After(first):
			if s.StartedAt.After(live.StartedAt) {
				live = s
			}
		case piece.Follows && first.Sub(s.EndedAt) <= trail && s.EndedAt.After(ended.EndedAt):
			ended = s
		}
	}
	return cmp.Or(live.ID, ended.ID, next.ID)
}

// move puts pieces in their new traces, and removes the traces that this leaves empty.
func (s shelf) move(ctx context.Context, moved []kept) error {
	ids := map[string][]string{}
	var left []string
	for _, k := range moved {
		ids[k.trace], left = append(ids[k.trace], k.ID), append(left, k.looseTrace())
	}
	for to, ids := range ids {
		err := s.eachList(ids, func(list string, args store.Arguments) error {
			set := `trace = ` + args.Mark(to)
			if kindOf(to) != ofCalls {
				set += `, owner = ''`
			}
			_, err := s.db.Exec(ctx, `UPDATE trace_pieces SET `+set+` WHERE project = $1 AND id IN `+list, args...)
			return err
		})
		if err != nil {
			return err
		}
	}
	const own = `FROM trace_pieces p WHERE p.project = $1 AND p.trace = traces.id`
	return s.eachList(left, func(list string, args store.Arguments) error {
		_, err := s.db.Exec(ctx, `DELETE FROM traces WHERE project = $1 AND id IN `+list+` AND NOT EXISTS (SELECT 1 `+own+`)`, args...)
		if err == nil {
			_, err = s.db.Exec(ctx, `UPDATE traces SET kept_at = COALESCE((SELECT MAX(p.kept_at) `+own+`), kept_at) WHERE project = $1 AND id IN `+list, args...)
		}
		return err
	})
}
