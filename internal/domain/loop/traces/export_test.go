package traces

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"abumi/internal/adapter/trace"
	"abumi/internal/adapter/trace/tracetest"
	"abumi/internal/base/fault"
)

const (
	callersTrace, callersSpan = "4bf92f3577b34da6a3ce929d0e0e4736", "00f067aa0ba902b7"
	someCaller                = "00-" + callersTrace + "-" + callersSpan + "-01"
)

func (w world) collector() *tracetest.Collector {
	c := tracetest.New(w.t)
	w.Env[trace.ExportVariable], w.Env["OTEL_EXPORTER_OTLP_ENDPOINT"] = "otlp", c.URL
	return c
}

func (w world) send(all bool) error {
	p, err := w.NewHost().Open(w.Root)
	if err == nil {
		_, err = Send(w.t.Context(), p, all)
	}
	return err
}

func TestACollectorThatWasDownGetsEachSpanOnce(t *testing.T) {
	onBoth(t, func(t *testing.T, w world) {
		c := w.collector()
		w.call("briefing", Place{Owner: "talk"}, "")
		if w.check(w.send(false)); len(c.Spans()) > 0 {
			t.Error("a call that may yet join a session was sent")
		}
		id := w.start("talk")
		w.call("start", Place{Subject: id, Owner: "talk"}, someCaller)
		w.call("linked", Place{Subject: id}, strings.Replace(someCaller, "4bf9", "1111", 1)[:36]+"2222222222222222-01")
		w.record(id, func(ctx context.Context) {
			trace.Await(ctx, trace.ToolWait, "lost", "call 1", nil)
			trace.Await(ctx, trace.ToolWait, "late", "call 2", nil)
		})
		c.Down.Store(true)
		if err := w.send(false); fault.KindOf(err) != fault.Unavailable {
			t.Errorf("while it is down: %v", err)
		}
		c.Down.Store(false)
		if w.check(w.send(false)); len(c.Spans()) != 3 {
			t.Errorf("while the session is live: %+v", c.Spans())
		}
		w.record(id, func(ctx context.Context) {
			_, span := trace.Resume(ctx, "call 2")
			span.Mark(trace.Shown, w.Host.Now())
			span.End("here", nil)
		})
		w.end(id)
		var exporters sync.WaitGroup
		for range 4 {
			exporters.Go(func() {
				if err := w.send(false); err != nil && !errors.Is(err, ErrExporting) {
					t.Error(err)
				}
			})
		}
		exporters.Wait()

		root, err := tracetest.Root(c.Spans())
		if err != nil || len(c.Spans()) != 6 || root.TraceID != callersTrace || root.ParentSpanID != callersSpan || root.Get("user.id") != "claude" {
			t.Fatalf("%v: the root of %d spans is %+v", err, len(c.Spans()), root)
		}
		for _, s := range c.Spans() {
			output := s.Get("langfuse.observation.output")
			if s.Get("session.id") != id || s.Name == "lost" && output != noAnswer || s.Name == "late" && (output != "here" || len(s.Events) != 1) ||
				(s.Name == "linked") != (len(s.Links) == 1) {
				t.Errorf("%+v", s)
			}
		}
	})
}

func TestACallWithoutASessionIsExportedInTheEnd(t *testing.T) {
	w := newWorld(t, "")
	c := w.collector()
	w.call("briefing", Place{Owner: "talk"}, "")
	w.Advance(time.Hour)
	w.check(w.send(false))
	if _, err := tracetest.Root(c.Spans()); err != nil || len(c.Spans()) != 2 {
		t.Errorf("%v: %+v", err, c.Spans())
	}
}

func TestExportPassesEgress(t *testing.T) {
	w := newWorld(t, "")
	c := w.collector()
	w.record("r_1", func(ctx context.Context) {
		_, span := trace.Start(ctx, trace.ToolWait, "read", "ticket ACME-1234")
		span.From("terms.md")
		span.End("eleven per cent", nil)
		_, span = trace.Start(ctx, trace.ToolWait, "search", "ticket ACME-1234")
		span.End("found", nil)
	})
	w.Write("-- .abumi/policy.yaml --\nrules: [")
	if err := w.send(true); fault.KindOf(err) != fault.Denied || len(c.Requests()) > 0 {
		t.Errorf("with a policy that cannot be read: %v", err)
	}
	w.Write("-- .abumi/policy.yaml --\nconfidential: {paths: [terms.md]}\nrules:\n  tickets: {redact: {at: egress, text: 'ACME-\\d+'}}\n")
	w.check(w.send(true))
	if sent := c.Text(); strings.Contains(sent, "eleven") || strings.Contains(sent, "1234\"") || !strings.Contains(sent, "found") {
		t.Error(sent)
	}
}
