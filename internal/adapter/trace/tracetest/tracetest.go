// Package tracetest takes OTLP's JSON on loopback, for tests.
package tracetest

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
)

// Span is a span as it arrived.
type Span struct {
	TraceID, SpanID, ParentSpanID, Name string
	Attributes                          []Attribute
	Events                              []struct{ Name string }
	Links                               []struct{ TraceID, SpanID string }
	Status                              struct{ Code int }
}

// Attribute is one of a span's. Its value has one member, named for its type.
type Attribute struct {
	Key   string
	Value map[string]any
}

// Get returns the value of an attribute, or "".
func (s Span) Get(key string) string {
	for _, a := range s.Attributes {
		for _, value := range a.Value {
			if a.Key == key {
				return fmt.Sprint(value)
			}
		}
	}
	return ""
}

// Collector keeps what it is sent.
type Collector struct {
	URL  string
	Down atomic.Bool // it answers 503

	mu       sync.Mutex
	spans    []Span
	raw      []byte
	requests []*http.Request
}

// New starts a collector, which stops with the test.
func New(t testing.TB) *Collector {
	c := &Collector{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if c.Down.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		if err := c.take(r); err != nil {
			t.Errorf("the collector cannot read a request: %v", err)
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, "{}")
	}))
	t.Cleanup(server.Close)
	c.URL = server.URL
	return c
}

func (c *Collector) take(r *http.Request) (err error) {
	body := io.Reader(r.Body)
	if r.Header.Get("Content-Encoding") == "gzip" {
		if body, err = gzip.NewReader(body); err != nil {
			return err
		}
	}
	data, err := io.ReadAll(body)
	if err != nil {
		return err
	}
	var request struct {
		ResourceSpans []struct{ ScopeSpans []struct{ Spans []Span } }
	}
	err = json.Unmarshal(data, &request)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.raw, c.requests = append(c.raw, data...), append(c.requests, r)
	for _, resource := range request.ResourceSpans {
		for _, scope := range resource.ScopeSpans {
			c.spans = append(c.spans, scope.Spans...)
		}
	}
	return err
}

// Spans returns all that have arrived.
func (c *Collector) Spans() []Span {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.spans)
}

// Requests returns them without their bodies.
func (c *Collector) Requests() []*http.Request {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.requests)
}

// Text returns all the bodies.
func (c *Collector) Text() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return string(c.raw)
}

// Root returns the root of the spans, or an error unless they are one tree, with each span once and none without an output.
func Root(spans []Span) (Span, error) {
	byID := map[string]Span{}
	for _, s := range spans {
		if _, again := byID[s.SpanID]; again || s.TraceID != spans[0].TraceID || s.Get("langfuse.observation.output") == "" {
			return Span{}, fmt.Errorf("%q came twice, is in another trace or has no output: %+v", s.Name, s)
		}
		byID[s.SpanID] = s
	}
	roots := slices.DeleteFunc(slices.Clone(spans), func(s Span) bool { return byID[s.ParentSpanID].SpanID != "" })
	if len(roots) != 1 {
		return Span{}, fmt.Errorf("%d of %d spans are roots: %+v", len(roots), len(spans), roots)
	}
	return roots[0], nil
}
