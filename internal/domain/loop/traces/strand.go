package traces

import (
	"cmp"
	"context"
	"time"

	"abumi/internal/adapter/trace"
	"abumi/internal/base/fault"
	"abumi/internal/domain/loop/session"
)

// subject is what a trace is of.
type subject struct {
	head
	root  trace.Entry // without times, unless a run has told them
	agent string
	live  bool
}

// subject finds out what a trace is of, from its session, or else from the span that a run gave for its root.
func (s shelf) subject(ctx context.Context, h head) (subject, error) {
	kind := kindOf(h.id)
	sub := subject{head: h, live: s.p.Now().Sub(h.keptAt) < lead}
	sub.root = trace.Entry{ID: h.root(), Name: kind + " " + h.id, Layer: trace.Dispatch, Kind: trace.Agent}
	switch kind {
	case ofSession:
		found, err := session.Get(ctx, s.p, h.id)
		if fault.KindOf(err) == fault.NotFound { // it was pruned, or it began on another machine before that had a server
			return sub, nil
		}
		sub.agent, sub.live, sub.root.Input = found.Agent, found.Live(), found.Task
		if sub.root.Name = "work session"; !sub.live {
			sub.root.Output = "the session was " + string(found.Status)
		}
		if found.Report != nil {
			sub.root.Output = cmp.Or(found.Report.Summary, sub.root.Output)
		}
		return sub, err
	case ofRun:
		told, err := s.awaited(ctx, h.root())
		if told.ID != "" {
			told.Kind, told.Parent = cmp.Or(told.Kind, trace.Agent), ""
			sub.root, sub.live = told, told.End == 0
		}
		return sub, err
	default:
		first, err := s.pieces(ctx, `trace = $2 AND span = '' ORDER BY started_at, id LIMIT 1`, h.id)
		if len(first) > 0 {
			// A span ends after those inside it, so the call itself comes last.
			sub.root.Input = first[0].Entries[len(first[0].Entries)-1].Name
			sub.live = sub.live && first[0].Owner != ""
		}
		sub.root.Name, sub.root.Kind = "calls outside a session", trace.Plain
		return sub, err
	}
}

// awaited puts together a span that answers later. It is zero if it was never opened.
func (s shelf) awaited(ctx context.Context, id trace.SpanID) (trace.Entry, error) {
	parts, err := s.pieces(ctx, `span <> '' AND span = $2`, string(id))
	for _, k := range parts {
		if e := k.Entries[0]; e.Part == trace.Opening {
			for _, later := range parts {
				e.Merge(later.Entries[0])
			}
			return e, err
		}
	}
	return trace.Entry{}, err
}

// node is a span in its trace.
type node struct {
	trace.Entry
	status Status
	link   trace.Caller // a caller in another trace
	unsent bool         // it is to be exported when its trace ends
	root   bool         // of a session or a run
	inside []*node
}

// hang gives an entry of a piece its real parent.
func (h head) hang(e trace.Entry, piece Piece) *node {
	n := &node{Entry: e, status: OK}
	if e.Error != "" {
		n.status = Failed
	}
	switch caller := piece.Caller; {
	case e.Parent != "":
	case !caller.Valid() || caller.Span == h.caller:
		n.Parent = h.root()
	case caller.Trace == h.trace || caller.Trace.IsProvisional():
		n.Parent = caller.Span
	default:
		n.Parent, n.link = h.root(), caller
	}
	return n
}

// mostPieces bounds what is read of one trace.
const mostPieces = 100_000

// strand returns the spans of one session or run, its root first, each with a start and an end.
func (s shelf) strand(ctx context.Context, sub subject) ([]*node, error) {
	pieces, err := s.pieces(ctx, `trace = $2 AND part IN ('', 'opening') ORDER BY started_at, id LIMIT $3`, sub.id, mostPieces)
	if err != nil {
		return nil, err
	}
	// Whoever brings an answer may be recording another trace.
	parts, err := s.pieces(ctx, `span <> '' AND part <> 'opening' AND span IN (
		SELECT span FROM trace_pieces WHERE project = $1 AND trace = $2 AND part = 'opening')`, sub.id)
	if err != nil {
		return nil, err
	}
	later := map[trace.SpanID][]trace.Entry{}
	for _, k := range parts {
		later[k.Entries[0].ID] = append(later[k.Entries[0].ID], k.Entries[0])
	}
	root := sub.hang(sub.root, Piece{})
	root.Parent, root.unsent = sub.caller, true
	nodes, known := []*node{root}, map[trace.SpanID]bool{root.ID: true}
	for _, k := range pieces {
		for _, e := range k.Entries {
			if known[e.ID] {
				continue
			}
			for _, part := range later[e.ID] {
				e.Merge(part)
			}
			n := sub.hang(e, k.Piece)
			n.unsent = e.Part == trace.Opening && !k.sent
			nodes, known[e.ID] = append(nodes, n), true
		}
		if _, met := known[k.Caller.Span]; !met {
			known[k.Caller.Span] = false // a caller need not be here, and is not lost for that
		}
	}
	nodes = append(nodes, lostParents(nodes, known, root.ID)...)
	sub.conclude(nodes, s.p.Now())
	return nodes, nil
}

// lostParents stands in for the spans that have not ended, or never did, though spans inside them have.
func lostParents(nodes []*node, known map[trace.SpanID]bool, root trace.SpanID) (lost []*node) {
	for _, n := range nodes[1:] {
		if _, accounted := known[n.Parent]; !accounted {
			known[n.Parent] = true
			lost = append(lost, &node{unsent: true, Entry: trace.Entry{ID: n.Parent, Parent: root, Name: "unfinished work", Layer: trace.Dispatch}})
		}
	}
	return lost
}

// conclude gives times, a status and an output to the spans that have not ended, and stretches the root over all.
func (sub subject) conclude(nodes []*node, now time.Time) {
	first, last := map[trace.SpanID]int64{}, map[trace.SpanID]int64{}
	for _, n := range nodes {
		if n.Start != 0 {
			first[n.Parent], last[n.Parent] = min(cmp.Or(first[n.Parent], n.Start), n.Start), max(last[n.Parent], n.Start, n.End)
		}
	}
	root := nodes[0]
	if root.status = Open; !sub.live {
		root.status, root.Output = sub.hang(root.Entry, Piece{}).status, cmp.Or(root.Output, noOutput)
	}
	for _, n := range nodes[1:] {
		if n.End == 0 {
			n.Start = cmp.Or(n.Start, first[n.ID])
			n.End = max(n.Start, last[n.ID], n.Produced, n.Collected, n.Shown)
			sub.leaveOpen(n, now)
		}
		root.Start, root.End = min(cmp.Or(root.Start, n.Start), n.Start), max(root.End, n.End)
	}
	root.Start = cmp.Or(root.Start, sub.keptAt.UnixNano())
	root.End = max(root.Start, root.End)
}

func (sub subject) leaveOpen(n *node, now time.Time) {
	switch {
	case !sub.live && n.Part == trace.Opening:
		n.status, n.Output = Unanswered, noAnswer
	case !sub.live:
		n.status, n.Output = Unanswered, lostWork
	case n.Part != trace.Opening || n.Layer == trace.ToolWait && kindOf(sub.id) != ofRun:
		// A client says nothing of a tool that its user turned down, so the wait may be long over.
		n.status = Open
	default:
		n.status, n.End = Open, max(n.End, now.UnixNano())
	}
}
