package traces

import (
	"cmp"
	"context"
	"slices"
	"time"

	"abumi/internal/domain/session"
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
	var owners []string
	for _, k := range pieces {
		if k.Owner != "" {
			owners = append(owners, k.Owner, k.ID) // a server's piece has that of its caller for an owner
		}
	}
	loose, err := s.loose(ctx, owners)
	if err != nil {
		return nil, err
	}
	var wanted []*kept
	for _, list := range [][]kept{pieces, loose} {
		for i := range list {
			if list[i].Subject == "" {
				wanted = append(wanted, &list[i])
			}
		}
	}
	before := slices.Clone(loose)
	if err := s.findTraces(ctx, wanted, slices.Concat(pieces, loose)); err != nil {
		return nil, err
	}
	for i, k := range loose {
		if k.trace != before[i].trace {
			moved = append(moved, k)
		}
	}
	return moved, nil
}

// loose returns the owners' pieces that may yet join a session, and the pieces that follow those.
func (s shelf) loose(ctx context.Context, owners []string) (loose []kept, err error) {
	for range 2 {
		var ids []string
		err = eachList(owners, func(list string, args []any) error {
			found, err := s.pieces(ctx, `owner <> '' AND owner IN `+list, args...)
			for _, k := range found {
				loose, ids = append(loose, k), append(ids, k.ID)
			}
			return err
		})
		if owners = ids; err != nil {
			break
		}
	}
	return loose, err
}

// findTraces sets the trace of the wanted pieces: by their owner's sessions, or else by the piece that called them.
func (s shelf) findTraces(ctx context.Context, wanted []*kept, known []kept) error {
	var owners, callers []string
	earliest := s.p.Now()
	for _, k := range wanted {
		if k.Owner != "" && k.Owner == string(k.Caller.Trace) {
			callers = append(callers, k.Owner)
		} else if k.Owner != "" {
			owners = append(owners, k.Owner)
		}
		if first, _ := k.extent(); first.Before(earliest) {
			earliest = first
		}
	}
	var sessions []session.Session
	for some := range slices.Chunk(distinct(owners), mostListed) {
		found, err := session.OfOwners(ctx, s.p, earliest.Add(-session.Timeout-trail), some...)
		if err != nil {
			return err
		}
		sessions = append(sessions, found...)
	}
	err := eachList(callers, func(list string, args []any) error {
		found, err := s.pieces(ctx, `id IN `+list, args...)
		known = append(found, known...)
		return err
	})
	traceOf := map[string]string{}
	for _, k := range known {
		traceOf[k.ID] = k.trace
	}
	for _, k := range wanted {
		k.trace = cmp.Or(sessionOf(k.Piece, sessions), k.looseTrace())
		traceOf[k.ID] = k.trace
	}
	for _, k := range wanted {
		k.trace = cmp.Or(traceOf[k.Owner], k.trace)
	}
	return err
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
		err := eachList(ids, func(list string, args []any) error {
			set := `trace = ` + placeholders(len(args)+2, 1)
			if kindOf(to) != ofCalls {
				set += `, owner = ''`
			}
			_, err := s.db.Exec(ctx, `UPDATE trace_pieces SET `+set+` WHERE project = $1 AND id IN `+list, s.with(append(args, to))...)
			return err
		})
		if err != nil {
			return err
		}
	}
	const own = `FROM trace_pieces p WHERE p.project = $1 AND p.trace = traces.id`
	return eachList(left, func(list string, args []any) error {
		_, err := s.db.Exec(ctx, `DELETE FROM traces WHERE project = $1 AND id IN `+list+` AND NOT EXISTS (SELECT 1 `+own+`)`, s.with(args)...)
		if err == nil {
			_, err = s.db.Exec(ctx, `UPDATE traces SET kept_at = COALESCE((SELECT MAX(p.kept_at) `+own+`), kept_at) WHERE project = $1 AND id IN `+list, s.with(args)...)
		}
		return err
	})
}
