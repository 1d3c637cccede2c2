package trace

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"abumi/internal/base/version"
)

// Export is a finished span as a collector gets it. Its Parent is the real one, and empty only for a root without a caller.
type Export struct {
	Entry
	Trace         TraceID
	Root          bool   // of its session or run
	Link          Caller // a caller in another trace
	Session, User string
}

// These are the parts of OTLP's JSON encoding that abumi uses. The protobuf
// types would cost every hook a third of a millisecond to initialise.
type (
	object   = map[string]any
	otlpSpan struct {
		TraceID      TraceID  `json:"traceId"`
		SpanID       SpanID   `json:"spanId"`
		ParentSpanID SpanID   `json:"parentSpanId,omitempty"`
		Name         string   `json:"name"`
		Kind         int      `json:"kind"`
		Start        int64    `json:"startTimeUnixNano,string"`
		End          int64    `json:"endTimeUnixNano,string"`
		Attributes   []object `json:"attributes"`
		Events       []object `json:"events,omitempty"`
		Links        []object `json:"links,omitempty"`
		Status       object   `json:"status,omitempty"`
	}
)

const (
	kindInternal = 1
	statusError  = 2
)

func otlpRequest(resource map[string]string, exports []Export) object {
	values := object{"service.name": "abumi", "service.version": version.String()}
	for name, value := range resource {
		values[name] = value
	}
	spans := make([]otlpSpan, len(exports))
	for i, x := range exports {
		spans[i] = x.otlp()
	}
	return object{"resourceSpans": []object{{
		"resource":   object{"attributes": keyValues(values)},
		"scopeSpans": []object{{"scope": object{"name": "abumi", "version": version.String()}, "spans": spans}},
	}}}
}

func (x Export) otlp() otlpSpan {
	s := otlpSpan{
		TraceID: x.Trace, SpanID: x.ID, ParentSpanID: x.Parent, Name: x.Name, Kind: kindInternal,
		Start: x.Start, End: x.End, Attributes: keyValues(x.attributes()),
	}
	for i, at := range []int64{x.Produced, x.Collected, x.Shown} {
		if at != 0 {
			s.Events = append(s.Events, object{"name": []Part{Produced, Collected, Shown}[i], "timeUnixNano": strconv.FormatInt(at, 10)})
		}
	}
	if x.Link.Valid() {
		s.Links = []object{{"traceId": x.Link.Trace, "spanId": x.Link.Span}}
	}
	if x.Error != "" {
		s.Status = object{"code": statusError, "message": x.Error}
	}
	return s
}

// attributes names what the span holds as Langfuse reads it, and a model's call also as OpenTelemetry's conventions do.
func (x Export) attributes() object {
	const observation = "langfuse.observation."
	values := object{
		"session.id": x.Session, "user.id": x.User,
		observation + "type": string(x.ItsKind()), observation + "input": x.Input, observation + "output": x.Output,
	}
	for name, value := range x.Attributes {
		values[observation+"metadata."+name] = quoted(value)
	}
	values[observation+"metadata.layer"] = quoted(string(x.Layer))
	if x.Root {
		values["langfuse.trace.name"], values["langfuse.internal.is_app_root"] = x.Name, true
	}
	if x.Error != "" {
		values[observation+"level"], values[observation+"status_message"] = "ERROR", x.Error
	}
	if x.Kind == Generation {
		values[observation+"model.name"], values["gen_ai.request.model"] = x.Model, x.Model
		values[observation+"usage_details"] = fmt.Sprintf(`{"input":%d,"output":%d}`, x.InputTokens, x.OutputTokens)
		values["gen_ai.usage.input_tokens"], values["gen_ai.usage.output_tokens"] = x.InputTokens, x.OutputTokens
	}
	return values
}

// quoted gives metadata as JSON, as Langfuse's SDK does, so that a text of digits stays a text.
func quoted(s string) string { return written(&s) }

// keyValues lists attributes by name, without the empty ones.
func keyValues(values object) (list []object) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		var value object
		switch v := values[name].(type) {
		case int:
			value = object{"intValue": strconv.Itoa(v)}
		case bool:
			value = object{"boolValue": v}
		case string:
			if v == "" {
				continue
			}
			value = object{"stringValue": v}
		}
		list = append(list, object{"key": name, "value": value})
	}
	return list
}
