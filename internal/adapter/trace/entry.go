package trace

import (
	"cmp"
	"maps"
	"slices"
)

// Entry is what is kept of a span. Times are Unix nanoseconds, and 0 if they have not come.
type Entry struct {
	ID     SpanID `json:"id"`
	Parent SpanID `json:"parent,omitempty"` // empty directly under the trace's root
	Part   Part   `json:"part,omitempty"`
	Name   string `json:"name,omitempty"`
	Layer  Layer  `json:"layer,omitempty"`
	Kind   Kind   `json:"kind,omitempty"` // empty for the layer's

	Start     int64 `json:"start,omitempty"`
	End       int64 `json:"end,omitempty"`
	Produced  int64 `json:"produced,omitempty"`
	Collected int64 `json:"collected,omitempty"`
	Shown     int64 `json:"shown,omitempty"`

	Input      string            `json:"input,omitempty"`
	Output     string            `json:"output,omitempty"`
	Error      string            `json:"error,omitempty"`
	Attributes map[string]string `json:"attributes,omitempty"`
	Files      []string          `json:"files,omitempty"`

	Model        string `json:"model,omitempty"`
	InputTokens  int    `json:"inputTokens,omitempty"`
	OutputTokens int    `json:"outputTokens,omitempty"`
}

// Part says how much of a span an entry tells. One that answers later is told in several.
type Part string

// The parts.
const (
	Whole     Part = ""
	Opening   Part = "opening"
	Produced  Part = "produced"  // the answer came to be
	Collected Part = "collected" // abumi took it in
	Shown     Part = "shown"     // it reached whoever was waiting for it
	Closing   Part = "closing"
)

// Merge adds a later part to the opening of the same span.
func (e *Entry) Merge(part Entry) {
	e.Produced, e.Collected, e.Shown = cmp.Or(e.Produced, part.Produced), cmp.Or(e.Collected, part.Collected), cmp.Or(e.Shown, part.Shown)
	if part.Part != Closing {
		return
	}
	e.Start = cmp.Or(part.Start, e.Start)
	e.End, e.Output, e.Error, e.Kind = max(e.Start, part.End), part.Output, part.Error, cmp.Or(part.Kind, e.Kind)
	e.Model, e.InputTokens, e.OutputTokens = part.Model, part.InputTokens, part.OutputTokens
	e.Files = slices.Concat(e.Files, part.Files)
	if e.Attributes == nil {
		e.Attributes = part.Attributes
	}
	maps.Copy(e.Attributes, part.Attributes)
}

// ItsKind returns the span's own kind, or else that of its layer.
func (e *Entry) ItsKind() Kind { return cmp.Or(e.Kind, e.Layer.kind()) }
