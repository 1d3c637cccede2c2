package traces

import (
	"time"

	"abumi/internal/adapter/trace"
)

// Summary is a trace as a list shows it. Here and below, a duration is a whole number of microseconds.
type Summary struct {
	ID           string    `json:"id" jsonschema:"What get_trace takes: the id of its session or run, or else one of its own."`
	TraceID      string    `json:"traceId" jsonschema:"Its id in a collector."`
	Kind         string    `json:"kind" enum:"session,run,calls" jsonschema:"calls is for work outside any session or run."`
	Title        string    `json:"title"`
	Agent        string    `json:"agent,omitempty"`
	Open         bool      `json:"open" jsonschema:"The work is still going on."`
	Start        time.Time `json:"start"`
	Micros       int64     `json:"micros"`
	SpanCount    int       `json:"spanCount"`
	Errors       int       `json:"errors" jsonschema:"How many of its spans failed or were refused."`
	InputTokens  int       `json:"inputTokens"`
	OutputTokens int       `json:"outputTokens"`
}

// Listing is the latest traces.
type Listing struct {
	Traces []Summary `json:"traces" jsonschema:"The one that was last added to comes first."`
}

// Trace is all that happened in a session or a run.
type Trace struct {
	Summary
	Spans     []Span    `json:"spans" jsonschema:"The tree, depth first: the root, then each span before those inside it."`
	Breakdown Breakdown `json:"breakdown"`
	LeftOut   int       `json:"leftOut,omitempty" jsonschema:"How many later spans are in the breakdown and not in the tree."`
}

// Span is one piece of work in a trace.
type Span struct {
	ID     trace.SpanID `json:"id"`
	Parent trace.SpanID `json:"parent,omitempty"`
	Depth  int          `json:"depth"`
	Name   string       `json:"name"`
	Layer  trace.Layer  `json:"layer"`
	Kind   trace.Kind   `json:"kind"`
	Status Status       `json:"status" enum:"ok,error,open,unanswered"`

	Offset    int64     `json:"offsetMicros" jsonschema:"From the trace's start."`
	Micros    int64     `json:"micros"`
	Produced  time.Time `json:"produced,omitzero" jsonschema:"When the answer came to be, for work that answers later."`
	Collected time.Time `json:"collected,omitzero" jsonschema:"When abumi took it in."`
	Shown     time.Time `json:"shown,omitzero" jsonschema:"When it reached whoever was waiting."`

	Input      string            `json:"input,omitempty"`
	Output     string            `json:"output,omitempty"`
	Error      string            `json:"error,omitempty"`
	Attributes map[string]string `json:"attributes,omitempty"`
	Files      []string          `json:"files,omitempty" jsonschema:"The files that its text came from."`

	Model        string `json:"model,omitempty"`
	InputTokens  int    `json:"inputTokens,omitempty"`
	OutputTokens int    `json:"outputTokens,omitempty"`
}

// Status says how a span ended.
type Status string

// The statuses.
const (
	OK         Status = "ok"
	Failed     Status = "error"
	Open       Status = "open"
	Unanswered Status = "unanswered"
)

// Breakdown says where a trace's time went. The layers, Between and Person add up to Total exactly.
type Breakdown struct {
	Total   int64   `json:"totalMicros"`
	Layers  []Share `json:"layers" jsonschema:"Those that took any time, in the order that a request meets them."`
	Between int64   `json:"betweenCallsMicros" jsonschema:"While abumi was not called: the agent's own time, or a run at rest."`
	Person  int64   `json:"personMicros" jsonschema:"While nothing went on but waiting for a person."`
}

// Share is one layer's time.
type Share struct {
	Layer  trace.Layer `json:"layer"`
	Micros int64       `json:"micros"`
}
