package traces

import (
	"cmp"
	"context"
	"errors"
	"time"

	"abumi/internal/adapter/store"
	"abumi/internal/adapter/trace"
	"abumi/internal/base/fault"
	"abumi/internal/domain/loop/session"
	"abumi/internal/domain/project"
)

// ErrExporting says that another process is exporting the project's spans, and will send them all.
var ErrExporting = errors.New("another process is exporting this project's spans")

// Export sends a collector the spans that it has not had, and returns how many they were. One process
// at a time does so. Calls that may yet join a session are held back, unless all are asked for.
func Export(ctx context.Context, p *project.Project, collector *trace.Collector, all bool) (spans int, err error) {
	s, err := openSettled(ctx, p)
	if err != nil {
		return 0, err
	}
	x := exporter{shelf: s, collector: collector, holder: store.NewID("")}
	if x.pass, err = leaving(p, collector.Address()); err != nil {
		return 0, err
	}
	// What was sent must be noted as sent, whoever is stopping.
	lasting := context.WithoutCancel(ctx)
	defer func() { _, _ = s.takeTurn(lasting, "export", x.holder, 0) }() // else the turn runs out
	for ctx.Err() == nil {
		if turn, err := s.takeTurn(ctx, "export", x.holder, 2*trace.Patience); err != nil || !turn {
			return spans, cmp.Or(err, fault.Unavailable.Errorf("%w", ErrExporting))
		}
		if x.held = p.Now().Add(-lead); all {
			x.held = p.Now().Add(time.Hour)
		}
		l, err := x.next(ctx)
		if err != nil || len(l.pieces)+len(l.ended) == 0 {
			return spans, err
		}
		if err := x.send(lasting, l); err != nil {
			return spans, err
		}
		spans += len(l.spans)
	}
	return spans, ctx.Err()
}

type exporter struct {
	shelf
	collector *trace.Collector
	pass      screen
	holder    string
	held      time.Time // loose calls after this are held back
}

// load is what one request carries.
type load struct {
	spans         []trace.Export
	size          int
	pieces, ended []string // by their ids
	subjects      map[string]subject
}

func (l *load) full() bool { return l.size > 1<<20 }

func (l *load) add(sub subject, n *node) {
	l.size += 500 + len(n.Input) + len(n.Output)
	l.spans = append(l.spans, trace.Export{
		Entry: n.Entry, Trace: sub.trace, Root: n.ID == sub.root.ID, Link: n.link, Session: sub.id, User: cmp.Or(sub.agent, "abumi"),
	})
}

// next gathers finished spans, and once those are all sent, the roots of the traces that are over.
func (x exporter) next(ctx context.Context) (*load, error) {
	l := &load{subjects: map[string]subject{}}
	pieces, err := x.pieces(ctx, `NOT sent AND (owner = '' OR kept_at <= $2)
		AND (part = '' OR EXISTS (SELECT 1 FROM trace_pieces c WHERE c.project = $1 AND c.id = p.span || ':closing'))
		ORDER BY kept_at LIMIT $3`, x.held.UnixMilli(), mostListed)
	for _, k := range pieces {
		if err == nil && !l.full() {
			err = x.addPiece(ctx, l, k)
		}
	}
	if err != nil || len(pieces) > 0 {
		return l, err
	}
	return l, x.addEnded(ctx, l)
}

func (x exporter) addPiece(ctx context.Context, l *load, k kept) error {
	sub, known := l.subjects[k.trace]
	if !known {
		// From here on no caller can give the trace another id.
		if _, err := x.db.Exec(ctx, `UPDATE traces SET fixed = TRUE WHERE project = $1 AND id = $2 AND NOT fixed`, x.db.ID, k.trace); err != nil {
			return err
		}
		heads, err := x.heads(ctx, `id = $2`, k.trace)
		if err != nil {
			return err
		}
		if sub, err = x.subject(ctx, append(heads, head{id: k.trace, trace: trace.Of(k.trace)})[0]); err != nil {
			return err
		}
		l.subjects[k.trace] = sub
	}
	for _, e := range k.Entries {
		if e.Part == trace.Opening {
			var err error
			if e, err = x.awaited(ctx, e.ID); err != nil {
				return err
			}
		}
		l.add(sub, sub.hang(e, k.Piece))
	}
	l.pieces = append(l.pieces, k.ID)
	return nil
}

// addEnded adds the roots of traces that are over, with the spans in them that never got their answer.
func (x exporter) addEnded(ctx context.Context, l *load) error {
	quiet := x.p.Now().Add(-session.Timeout).UnixMilli()
	heads, err := x.heads(ctx, `NOT sent
		AND NOT EXISTS (SELECT 1 FROM sessions s WHERE s.project = $1 AND s.id = t.id AND s.status = 'active' AND s.heartbeat_at > $2)
		AND NOT EXISTS (SELECT 1 FROM trace_pieces p WHERE p.project = $1 AND p.trace = t.id AND p.owner <> '' AND p.kept_at > $3)
		ORDER BY kept_at DESC LIMIT 2000`, quiet, x.held.UnixMilli())
	if err != nil {
		return err
	}
	for _, h := range heads {
		if l.full() {
			break
		}
		sub, err := x.subject(ctx, h)
		if err != nil {
			return err
		}
		if sub.live && kindOf(h.id) != ofCalls {
			continue
		}
		sub.live = false
		nodes, err := x.strand(ctx, sub)
		if err != nil {
			return err
		}
		for _, n := range nodes {
			if n.unsent {
				l.add(sub, n)
				l.pieces = append(l.pieces, string(n.ID)+":"+string(trace.Opening))
			}
		}
		l.ended = append(l.ended, h.id)
	}
	return nil
}

func (x exporter) send(ctx context.Context, l *load) error {
	for i := range l.spans {
		x.pass.entry(&l.spans[i].Entry)
		l.spans[i].User = x.pass.label(l.spans[i].User)
	}
	if err := x.collector.Send(ctx, l.spans); err != nil {
		return err
	}
	return errors.Join(x.mark(ctx, `trace_pieces SET sent = TRUE`, l.pieces), x.mark(ctx, `traces SET sent = TRUE, fixed = TRUE`, l.ended))
}

func (x exporter) mark(ctx context.Context, change string, ids []string) error {
	return x.eachList(ids, func(list string, args store.Arguments) error {
		_, err := x.db.Exec(ctx, `UPDATE `+change+` WHERE project = $1 AND id IN `+list, args...)
		return err
	})
}
