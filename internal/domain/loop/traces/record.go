// Package traces keeps what happened, apart from memory, and shows where the time went.
//
// Many processes add to one trace. Each gathers its spans in pieces, off its caller's path. A server
// writes them to the store. Any other process appends them to a sealed spool, which goes into the
// store, or up to the team's server, when somebody has the time or wants to read it.
package traces

import (
	"cmp"
	"context"

	"abumi/internal/adapter/trace"
	"abumi/internal/domain/project"
)

// Recording gathers the spans of one call. A nil one takes every call, and does nothing.
type Recording struct {
	Place
	// Routine marks a call that comes again and again, such as a heartbeat. Most are counted and not kept.
	Routine bool
	// Opens marks a call that starts its session. It is written at once, since its caller decides the trace's id.
	Opens bool

	id       string // of its one piece; empty if it gives several
	project  *project.Project
	recorder *trace.Recorder
}

// Record returns a context whose spans join the trace of a session or a run, by its id.
// They are kept as they end, so the work may last. done says that no more will come.
func Record(ctx context.Context, p *project.Project, id string) (_ context.Context, done func()) {
	k := keeperOf(p.Host)
	if k.off {
		return trace.Without(ctx), func() {}
	}
	r := &Recording{project: p, Place: Place{Subject: id, Caller: k.caller("")}}
	ctx, r.recorder = trace.NewRecorder(ctx, cmp.Or(r.Caller.Trace, trace.Of(id)), p.Now, func() { k.add(r) })
	return ctx, k.hurry
}

// Begin starts to record a call that may not know its project or its session yet.
// Without a traceparent, that of the process holds, except on a server.
func Begin(ctx context.Context, host *project.Host, traceparent string) (context.Context, *Recording) {
	k := keeperOf(host)
	if k.off {
		return ctx, nil
	}
	own := trace.Provisional()
	r := &Recording{id: string(own), Place: Place{Caller: k.caller(traceparent)}}
	ctx, r.recorder = trace.NewRecorder(ctx, cmp.Or(r.Caller.Trace, own), host.Now, nil)
	return ctx, r
}

// Keep hands the call's spans over to be kept. Set its place first.
func (r *Recording) Keep(p *project.Project) {
	if r == nil {
		return
	}
	if r.Subject == "" && r.Caller.Trace.IsProvisional() {
		r.Owner = string(r.Caller.Trace) // the id of the caller's own piece, which it will follow
	}
	r.project = p
	k := keeperOf(p.Host)
	if k.add(r); r.Opens {
		k.hurry()
	}
}

// take returns the spans that have ended since the last time.
func (r *Recording) take(texts bool) Piece {
	piece := Piece{ID: r.id, Place: r.Place, Entries: r.recorder.Take(texts)}
	if piece.ID == "" {
		piece.ID = string(trace.Provisional())
	}
	return piece
}
