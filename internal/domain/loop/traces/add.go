package traces

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"abumi/internal/adapter/store"
	"abumi/internal/adapter/trace"
	"abumi/internal/domain/project"
)

// Add takes pieces through the save checkpoint and into the store. Those that are malformed are passed over.
func Add(ctx context.Context, p *project.Project, pieces []Piece) error {
	s, err := open(ctx, p)
	if err != nil || keeperOf(p.Host).off {
		return err
	}
	saving(p).pieces(pieces)
	return s.add(ctx, pieces)
}

// add keeps pieces that have passed the save checkpoint.
func (s shelf) add(ctx context.Context, given []Piece) error {
	given = slices.DeleteFunc(slices.Clone(given), func(piece Piece) bool { return !piece.wellFormed() })
	if err := s.eraseFrom(ctx, given); err != nil {
		return err
	}
	var pieces []kept
	for _, piece := range given {
		for _, part := range piece.split() {
			pieces = append(pieces, kept{Piece: part, trace: piece.Subject})
		}
	}
	if len(pieces) == 0 {
		return nil
	}
	moved, err := s.place(ctx, pieces)
	if err != nil {
		return err
	}
	if err := s.addHeads(ctx, slices.Concat(pieces, moved)); err != nil {
		return err
	}
	if err := s.addPieces(ctx, pieces); err != nil {
		return err
	}
	if err := s.move(ctx, moved); err != nil {
		return err
	}
	id := pieces[0].trace
	if slices.ContainsFunc(pieces, func(k kept) bool { return k.trace != id }) {
		id = ""
	}
	return s.db.Announce(ctx, store.Traces, id)
}

// keptAt is the time from which a piece's retention counts. Another machine's clock cannot lengthen it.
func (s shelf) keptAt(piece Piece) int64 {
	_, last := piece.extent()
	return min(last.UnixMilli(), s.p.Now().UnixMilli())
}

// addHeads starts or touches the pieces' traces. Until some of it is exported, a trace joins that of its earliest caller.
func (s shelf) addHeads(ctx context.Context, pieces []kept) error {
	type start struct {
		caller           trace.Caller
		calledAt, keptAt int64
	}
	starts := map[string]start{}
	for _, k := range pieces {
		st := starts[k.trace]
		first, _ := k.extent()
		if caller := k.foreignCaller(); caller.Valid() && (st.calledAt == 0 || first.UnixMilli() < st.calledAt) {
			st.caller, st.calledAt = caller, first.UnixMilli()
		}
		st.keptAt = max(st.keptAt, s.keptAt(k.Piece))
		starts[k.trace] = st
	}
	var rows [][]any
	for _, id := range slices.Sorted(maps.Keys(starts)) { // in order, so that replicas cannot deadlock
		st := starts[id]
		rows = append(rows, []any{id, string(cmp.Or(st.caller.Trace, trace.Of(id))), string(st.caller.Span), st.calledAt, st.keptAt, false, false})
	}
	const joins = `NOT traces.fixed AND excluded.caller <> '' AND (traces.caller = '' OR excluded.called_at < traces.called_at)`
	return s.insert(ctx, `
		INSERT INTO traces (project, id, trace_id, caller, called_at, kept_at, fixed, sent) VALUES %s
		ON CONFLICT (project, id) DO UPDATE SET
			kept_at = CASE WHEN excluded.kept_at > traces.kept_at THEN excluded.kept_at ELSE traces.kept_at END,
			trace_id = CASE WHEN `+joins+` THEN excluded.trace_id ELSE traces.trace_id END,
			caller = CASE WHEN `+joins+` THEN excluded.caller ELSE traces.caller END,
			called_at = CASE WHEN `+joins+` THEN excluded.called_at ELSE traces.called_at END`, rows)
}

func (s shelf) addPieces(ctx context.Context, pieces []kept) error {
	const overhead = 600 // about what a row and its index entries take beside the spans
	var rows [][]any
	for _, k := range pieces {
		sealed, err := s.db.Seal(k.Piece)
		if err != nil {
			return err
		}
		owner := ""
		if kindOf(k.trace) == ofCalls {
			owner = k.Owner
		}
		span, part := k.part()
		// An opening is exported with its later parts, and a root with its trace.
		sent := part != trace.Whole && part != trace.Opening || span == trace.SpanOf(k.trace)
		first, _ := k.extent()
		n := count(k.Piece)
		rows = append(rows, []any{
			k.ID, k.trace, owner, string(span), string(part), first.UnixMilli(), s.keptAt(k.Piece),
			n.spans, n.errors, n.inputTokens, n.outputTokens, len(sealed) + overhead, sent, sealed,
		})
	}
	return s.insert(ctx, `
		INSERT INTO trace_pieces (project, id, trace, owner, span, part, started_at, kept_at, spans, errors, input_tokens, output_tokens, size, sent, sealed)
		VALUES %s ON CONFLICT DO NOTHING`, rows)
}

// tally is what a list says of a trace's spans.
type tally struct{ spans, errors, inputTokens, outputTokens int }

func count(piece Piece) (n tally) {
	for _, e := range piece.Entries {
		if (e.Part == trace.Whole || e.Part == trace.Opening) && e.ID != trace.SpanOf(piece.Subject) {
			n.spans++
		}
		if e.Error != "" {
			n.errors++
		}
		n.inputTokens, n.outputTokens = n.inputTokens+e.InputTokens, n.outputTokens+e.OutputTokens
	}
	return n
}
