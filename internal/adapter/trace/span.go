// Package trace records spans. Where the context has no recorder, nothing is recorded, at almost no cost.
package trace

import "context"

// Layer is the part of the harness that a span's own time counts towards.
type Layer string

// The layers, in the order that a request meets them.
const (
	Transport  Layer = "transport"
	InputCheck Layer = "input check"
	Setup      Layer = "session set-up"
	Dispatch   Layer = "dispatch"
	Model      Layer = "model"
	ToolWait   Layer = "tool wait"
	Collection Layer = "collection"
	Moderation Layer = "moderation"
	Policy     Layer = "policy"
	Keeping    Layer = "trace and memory"
	Return     Layer = "return"
	Person     Layer = "waiting for a person" // shown apart from the rest
)

// Span is one piece of work. A nil one takes every call, and does nothing.
type Span struct{}

// Start opens a span under the one in ctx.
func Start(ctx context.Context, _ Layer, _ string, _ any) (context.Context, *Span) { return ctx, nil }

// Set adds an attribute.
func (*Span) Set(_, _ string) {}

// Generated marks the span as a model's call, with its tokens.
func (*Span) Generated(_ string, _, _ int) {}

// End closes the span with its output, or its error.
func (*Span) End(_ any, _ error) {}
