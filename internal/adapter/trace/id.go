package trace

import (
	"context"
	"encoding/binary"
	"encoding/hex"
	"math/rand/v2"
	"strings"

	"abumi/internal/base/digest"
)

// TraceID is 32 hexadecimal digits.
type TraceID string //nolint:revive // the name that W3C Trace Context gives it

// SpanID is 16 hexadecimal digits.
type SpanID string

// Valid reports whether the id has the right form.
func (id TraceID) Valid() bool { return isID(string(id), 32) }

// Valid reports whether the id has the right form.
func (id SpanID) Valid() bool { return isID(string(id), 16) }

func isID(s string, length int) bool { return isHex(s, length) && strings.Trim(s, "0") != "" }

func isHex(s string, length int) bool {
	return len(s) == length && strings.Trim(s, "0123456789abcdef") == ""
}

// Of returns the trace id that every process gives to a session or a run.
func Of(subject string) TraceID { return TraceID(digest.Hex("trace "+subject, 16)) }

// SpanOf returns the id of the span that is awaited under a key.
func SpanOf(key string) SpanID { return SpanID(digest.Hex("span "+key, 8)) }

func newSpanID() SpanID {
	var id [8]byte
	binary.BigEndian.PutUint64(id[:], rand.Uint64()|1) //nolint:gosec // an id is no secret
	return SpanID(hex.EncodeToString(id[:]))
}

// provisional starts the trace ids that [Provisional] makes.
const provisional = "ab0031d5"

// Provisional returns a trace id for work that does not know its trace yet.
// A team server that is passed one knows that the caller's spans will join its own, and not the other way round.
func Provisional() TraceID { return TraceID(provisional + newSpanID()[8:] + newSpanID()) }

// IsProvisional reports whether [Provisional] made the id.
func (id TraceID) IsProvisional() bool { return strings.HasPrefix(string(id), provisional) }

// Variable is the environment variable that holds a process's traceparent.
const Variable = "TRACEPARENT"

// Header is the name of the traceparent in an HTTP request and in an MCP request's _meta.
const Header = "traceparent"

// Caller is the span of another program under which work is done. It is zero if there is none.
type Caller struct {
	Trace TraceID `json:"trace"`
	Span  SpanID  `json:"span"`
}

// ParseCaller reads a W3C traceparent. One that is malformed counts as none, as the standard asks.
func ParseCaller(traceparent string) Caller {
	if traceparent == "" {
		return Caller{}
	}
	fields := strings.SplitN(strings.TrimSpace(traceparent), "-", 5)
	if len(fields) < 4 || !isHex(fields[0], 2) || fields[0] == "ff" || fields[0] == "00" && len(fields) > 4 || !isHex(fields[3], 2) {
		return Caller{}
	}
	if c := (Caller{TraceID(fields[1]), SpanID(fields[2])}); c.Valid() {
		return c
	}
	return Caller{}
}

// Valid reports whether there is a caller.
func (c Caller) Valid() bool { return c.Trace.Valid() && c.Span.Valid() }

// Parent returns the traceparent to pass to whatever the span in ctx calls, or "" if there is no span.
func Parent(ctx context.Context) string {
	s := current(ctx)
	if s == nil || s.entry.ID == "" {
		return ""
	}
	return "00-" + string(s.recorder.trace) + "-" + string(s.entry.ID) + "-01"
}
