// Package trace records spans, and sends them to a collector. Where the context has no recorder,
// nothing is recorded, at almost no cost.
//
// An input or an output is a string, a value to be written as JSON, or a func() any that gives one
// of those. The function is called later, off the caller's path, and only if the text is kept.
package trace

import (
	"context"
	"slices"
	"time"
)

// Span is one piece of work. A nil one takes every call, and does nothing. It is safe for concurrent use.
type Span struct {
	recorder *Recorder
	parent   *Span

	// The recorder's lock guards the rest.
	entry         Entry
	input, output any
	ended         bool
}

type spanKey struct{}

// current returns the span that new ones go under. A recorder starts with one that stands for the trace's root.
func current(ctx context.Context) *Span {
	s, _ := ctx.Value(spanKey{}).(*Span)
	return s
}

// Recording reports whether spans under ctx are recorded.
func Recording(ctx context.Context) bool { return current(ctx) != nil }

// Without returns a context in which nothing is recorded.
func Without(ctx context.Context) context.Context {
	return context.WithValue(ctx, spanKey{}, (*Span)(nil))
}

// AtRoot returns a context whose spans go directly under the trace's root, for work that outlasts the span in ctx.
func AtRoot(ctx context.Context) context.Context {
	s := current(ctx)
	for s != nil && s.parent != nil {
		s = s.parent
	}
	return context.WithValue(ctx, spanKey{}, s)
}

// Start opens a span under the one in ctx.
func Start(ctx context.Context, layer Layer, name string, input any) (context.Context, *Span) {
	parent := current(ctx)
	if parent == nil {
		return ctx, nil
	}
	s := parent.child(newSpanID(), layer, name, input)
	return context.WithValue(ctx, spanKey{}, s), s
}

// Past records work under the span in ctx that is already over.
func Past(ctx context.Context, layer Layer, name string, from, to time.Time, output any, err error) {
	if parent := current(ctx); parent != nil {
		s := parent.child(newSpanID(), layer, name, nil)
		s.entry.Start = from.UnixNano()
		s.endAt(to, output, err)
	}
}

func (s *Span) child(id SpanID, layer Layer, name string, input any) *Span {
	return &Span{
		recorder: s.recorder, parent: s, input: capture(input),
		entry: Entry{ID: id, Parent: s.entry.ID, Layer: layer, Name: name, Start: s.recorder.now().UnixNano()},
	}
}

func (s *Span) change(do func(*Entry)) {
	if s == nil {
		return
	}
	s.recorder.mu.Lock()
	defer s.recorder.mu.Unlock()
	if !s.ended {
		do(&s.entry)
	}
}

// Set adds an attribute.
func (s *Span) Set(name, value string) {
	s.change(func(e *Entry) {
		if e.Attributes == nil {
			e.Attributes = map[string]string{}
		}
		e.Attributes[name] = value
	})
}

// Is gives the span a kind other than its layer's.
func (s *Span) Is(kind Kind) { s.change(func(e *Entry) { e.Kind = kind }) }

// Since moves the span's start back, for work that began before it could be recorded.
func (s *Span) Since(start time.Time) { s.change(func(e *Entry) { e.Start = start.UnixNano() }) }

// Generated marks the span as a model's call, with its tokens.
func (s *Span) Generated(model string, inputTokens, outputTokens int) {
	s.change(func(e *Entry) {
		e.Kind, e.Model, e.InputTokens, e.OutputTokens = Generation, model, inputTokens, outputTokens
	})
}

// From marks files, by their paths from the project's root, that the span's text came from.
// The spans around it are marked too, since they may repeat it. Policy decides by them where the text may go.
func (s *Span) From(files ...string) {
	for ; s != nil && s.parent != nil; s = s.parent {
		s.change(func(e *Entry) {
			e.Files = append(e.Files, files...)
			slices.Sort(e.Files)
			e.Files = slices.Compact(e.Files)
		})
	}
}

// End closes the span with its output, or its error. Only the first call counts.
func (s *Span) End(output any, err error) {
	if s != nil {
		s.endAt(s.recorder.now(), output, err)
	}
}

func (s *Span) endAt(end time.Time, output any, err error) {
	output = capture(output)
	first := false
	s.change(func(e *Entry) {
		e.End, s.output = max(e.Start, end.UnixNano()), output
		if err != nil {
			e.Error = err.Error()
		}
		s.ended, first = true, true
	})
	if first {
		s.recorder.add(s)
	}
}
