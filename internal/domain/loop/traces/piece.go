package traces

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"abumi/internal/adapter/trace"
)

// Piece is what one call, hook event or stretch of a run adds to a trace. To add it twice has one effect.
type Piece struct {
	ID string `json:"id"`
	Place
	Entries []trace.Entry `json:"entries"`
}

// Place is what the process that records a piece knows of where it belongs.
type Place struct {
	Subject string       `json:"subject,omitempty" jsonschema:"The session or run, if it is known."`
	Owner   string       `json:"owner,omitempty" jsonschema:"The conversation or MCP connection, by which its session is found."`
	Follows bool         `json:"follows,omitempty" jsonschema:"It winds up earlier work, so it may belong to a session that has just ended."`
	Caller  trace.Caller `json:"caller,omitzero"`
}

// The kinds of trace.
const (
	ofSession = "session"
	ofRun     = "run"
	ofCalls   = "calls"
)

func kindOf(id string) string {
	switch {
	case strings.HasPrefix(id, "s_"):
		return ofSession
	case strings.HasPrefix(id, "t_"):
		return ofCalls
	default:
		return ofRun
	}
}

// SessionID returns s if it has the form of a session's id, and otherwise "".
func SessionID(s string) string {
	if s = strings.TrimSpace(s); isName(s) && kindOf(s) == ofSession {
		return s
	}
	return ""
}

// looseTrace names the trace that holds a piece while no session does: that of its owner, or one of its own.
func (p *Piece) looseTrace() string {
	return "t_" + string(trace.SpanOf(cmp.Or(p.Owner, string(p.Caller.Span), p.ID)))
}

// foreignCaller returns the caller if it has a trace of its own, which a new trace then joins.
func (p *Piece) foreignCaller() trace.Caller {
	if p.Caller.Trace.IsProvisional() {
		return trace.Caller{}
	}
	return p.Caller
}

// extent returns the first and the last moment that the piece tells of.
func (p *Piece) extent() (first, last time.Time) {
	var moments []int64
	for _, e := range p.Entries {
		moments = append(moments, e.Start, e.End, e.Produced, e.Collected, e.Shown)
	}
	if moments = slices.DeleteFunc(moments, func(at int64) bool { return at == 0 }); len(moments) == 0 {
		return first, last
	}
	return time.Unix(0, slices.Min(moments)), time.Unix(0, slices.Max(moments))
}

// part returns the span and the part of it that the piece holds, if it came from [Piece.split] and holds one.
func (p *Piece) part() (trace.SpanID, trace.Part) {
	if len(p.Entries) == 0 || p.Entries[0].Part == trace.Whole {
		return "", trace.Whole
	}
	return p.Entries[0].ID, p.Entries[0].Part
}

// split gives each part of a span that answers later a piece of its own, named after it.
// So the first process to tell of that part has the last word.
func (p *Piece) split() []Piece {
	whole := Piece{ID: p.ID, Place: p.Place}
	var pieces []Piece
	for _, e := range p.Entries {
		if e.Part == trace.Whole {
			whole.Entries = append(whole.Entries, e)
			continue
		}
		pieces = append(pieces, Piece{ID: string(e.ID) + ":" + string(e.Part), Place: p.Place, Entries: []trace.Entry{e}})
	}
	if len(whole.Entries) > 0 {
		pieces = append(pieces, whole)
	}
	return pieces
}

// wellFormed reports whether a piece that another machine sent can be kept.
func (p *Piece) wellFormed() bool {
	if !isName(p.ID) || p.Subject != "" && !isName(p.Subject) || p.Owner != "" && !isName(p.Owner) ||
		p.Caller != (trace.Caller{}) && !p.Caller.Valid() {
		return false
	}
	parts := []trace.Part{trace.Whole, trace.Opening, trace.Produced, trace.Collected, trace.Shown, trace.Closing}
	return !slices.ContainsFunc(p.Entries, func(e trace.Entry) bool {
		starts := e.Part == trace.Whole || e.Part == trace.Opening
		return !e.ID.Valid() || e.Parent != "" && !e.Parent.Valid() || !slices.Contains(parts, e.Part) ||
			min(e.Start, e.End) < 0 || starts && (e.Start == 0 || !slices.Contains(trace.Layers(), e.Layer))
	})
}

// isName reports whether s could be an id, and so may stand in a column that is not sealed.
func isName(s string) bool {
	return s != "" && len(s) <= 100 && !strings.ContainsFunc(s, func(r rune) bool { return r <= ' ' || r > '~' })
}
