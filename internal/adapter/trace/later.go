package trace

import (
	"context"
	"time"
)

// Await opens a span for work that answers later, such as a question for a person or an agent's turn.
// It shows as open at once, and stays so when this process ends: any process can [Resume] it by its key,
// which must be unique in the project. To await a key again changes nothing, so a replay is harmless.
//
// The key of a trace's root is the id of its session or run.
func Await(ctx context.Context, layer Layer, name, key string, input any) (context.Context, *Span) {
	parent := current(ctx)
	if parent == nil {
		return ctx, nil
	}
	opening := parent.child(SpanOf(key), layer, name, input)
	opening.entry.Part = Opening
	parent.recorder.add(opening)
	return Resume(ctx, key)
}

// Resume returns the span that was awaited under key, to add to it or to end it, and a context for spans
// inside it. ctx may record any trace of the same project.
func Resume(ctx context.Context, key string) (context.Context, *Span) {
	parent := current(ctx)
	if parent == nil {
		return ctx, nil
	}
	s := &Span{recorder: parent.recorder, parent: parent, entry: Entry{ID: SpanOf(key), Part: Closing}}
	return context.WithValue(ctx, spanKey{}, s), s
}

// Mark notes when the answer was [Produced], [Collected] or [Shown]. Mark before End: a collector hears of a span only once.
func (s *Span) Mark(moment Part, at time.Time) {
	note := func(e *Entry) {
		switch moment {
		case Produced:
			e.Produced = at.UnixNano()
		case Collected:
			e.Collected = at.UnixNano()
		case Shown:
			e.Shown = at.UnixNano()
		default:
		}
	}
	if s == nil || s.entry.Part == Whole {
		s.change(note)
		return
	}
	// Another process may be the one that ends it.
	mark := &Span{entry: Entry{ID: s.entry.ID, Part: moment}}
	note(&mark.entry)
	s.recorder.add(mark)
}
