package trace

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"time"
)

// Recorder holds the spans of one piece of work until they are taken.
type Recorder struct {
	now   func() time.Time
	trace TraceID
	ready func()

	mu       sync.Mutex
	finished []*Span
}

// NewRecorder returns a context whose spans it records. They pass on the trace id that it is given.
// ready, unless nil, is called when there is something to take, and then not until that has been taken.
func NewRecorder(ctx context.Context, trace TraceID, now func() time.Time, ready func()) (context.Context, *Recorder) {
	r := &Recorder{now: now, trace: trace, ready: ready}
	return context.WithValue(ctx, spanKey{}, &Span{recorder: r, ended: true}), r
}

func (r *Recorder) add(s *Span) {
	const mostWaiting = 10_000
	r.mu.Lock()
	first := len(r.finished) == 0
	if len(r.finished) < mostWaiting {
		r.finished = append(r.finished, s)
	}
	r.mu.Unlock()
	if first && r.ready != nil {
		r.ready()
	}
}

// Take returns the entries that have not been taken yet. Without texts, they have no input or output.
func (r *Recorder) Take(texts bool) []Entry {
	r.mu.Lock()
	finished := r.finished
	r.finished = nil
	r.mu.Unlock()
	entries := make([]Entry, len(finished))
	for i, s := range finished {
		if entries[i] = s.entry; texts {
			entries[i].Input, entries[i].Output = written(s.input), written(s.output)
		}
	}
	return entries
}

// capture writes out a value that its owner might go on to change.
func capture(value any) any {
	switch value.(type) {
	case nil, string, func() any:
		return value
	default:
		return written(value)
	}
}

func written(value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case string:
		return v
	case []byte:
		return string(v)
	case func() any:
		return written(v())
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(value) != nil {
		return fmt.Sprintf("[a %T]", value)
	}
	if text := strings.TrimSuffix(out.String(), "\n"); text != "null" {
		return text
	}
	return ""
}
