package op

import (
	"cmp"
	"context"
	"fmt"

	"abumi/internal/base/fault"
	"abumi/internal/domain/loop/traces"
)

func traceOperations() []Operation {
	return []Operation{ListTraces.Operation(), GetTrace.Operation(), AddSpans.Operation()}
}

// isAboutTraces tells the operations whose own spans would feed on themselves.
func isAboutTraces(name string) bool {
	return name == "list_traces" || name == "get_trace" || name == "add_spans"
}

// ListTracesInput says how many traces to list.
type ListTracesInput struct {
	Limit int `json:"limit,omitempty" jsonschema:"20 if left out, and at most 200."`
}

// ListTraces shows what has been traced.
var ListTraces = Define(Spec{
	Name: "list_traces", Scope: Read, Profile: Full, Reach: Shared,
	Summary: "List the latest traces: one for each work session and team run.",
}, func(ctx context.Context, call *Call, in ListTracesInput) (traces.Listing, error) {
	if in.Limit < 0 {
		return traces.Listing{}, fault.Invalid.Errorf("the limit cannot be %d: give 1 or more", in.Limit)
	}
	return traces.List(ctx, call.Project, min(cmp.Or(in.Limit, 20), 200))
})

// GetTraceInput names a trace.
type GetTraceInput struct {
	ID    string `json:"id" jsonschema:"The id of a session, a run or a trace."`
	Texts bool   `json:"texts,omitempty" jsonschema:"Give each span's input and output too."`
}

// GetTrace shows one trace.
var GetTrace = Define(Spec{
	Name: "get_trace", Scope: Read, Profile: Full, Reach: Shared,
	Summary: "Show what happened in a session or a run, as a tree of spans, and which layer took the time. To cite it, put its id in a memory's sources.",
}, func(ctx context.Context, call *Call, in GetTraceInput) (traces.Trace, error) {
	return traces.Get(ctx, call.Project, in.ID, in.Texts)
})

// AddSpansInput is what another machine has recorded.
type AddSpansInput struct {
	Pieces []traces.Piece `json:"pieces"`
}

// Added is the result of [AddSpans].
type Added struct {
	Pieces int `json:"pieces"`
}

// Markdown counts them.
func (a Added) Markdown() string { return fmt.Sprintf("Pieces taken: %d\n", a.Pieces) }

// AddSpans brings the spans of hooks and local calls to where the project's traces are kept.
var AddSpans = Define(Spec{
	Name: "add_spans", Scope: Write, Reach: Shared,
	Summary: "Add the spans that an abumi on another machine has recorded. Sending them again changes nothing.",
}, func(ctx context.Context, call *Call, in AddSpansInput) (Added, error) {
	return Added{len(in.Pieces)}, traces.Add(ctx, call.Project, in.Pieces)
})
