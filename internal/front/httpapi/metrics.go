package httpapi

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"runtime"
	runtimemetrics "runtime/metrics"
	"slices"
	"strings"
	"sync"
	"time"

	"abumi/internal/domain/server/access"
)

// The text format of Prometheus is written here, since every library for it
// works at the start of the process, which the hook pays for on every write.

// bounds are those of the histogram's buckets, in seconds.
func bounds() [11]float64 {
	return [...]float64{0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30}
}

// series holds only names that the server chose, so their number is bounded.
type series struct{ project, operation, outcome string }

type histogram struct {
	within  [11]uint64 // each of the bounds
	count   uint64
	seconds float64
}

type metrics struct {
	mu    sync.Mutex
	calls map[series]histogram
}

func (m *metrics) count(s series, took time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.calls == nil {
		m.calls = map[series]histogram{}
	}
	h := m.calls[s]
	for i, bound := range bounds() {
		if took.Seconds() <= bound {
			h.within[i]++
		}
	}
	h.count++
	h.seconds += took.Seconds()
	m.calls[s] = h
}

// serveMetrics shows a key that is for some projects their series alone: any total would tell of the others.
func (s *server) serveMetrics(x *exchange, key *access.Key) error {
	s.metrics.mu.Lock()
	calls := maps.Clone(s.metrics.calls)
	s.metrics.mu.Unlock()
	maps.DeleteFunc(calls, func(s series, _ histogram) bool { return !key.Reaches(s.project) })

	var page exposition
	page.calls(calls)
	page.gauge("process_start_time_seconds", "When the replica started.", s.started.Unix())
	if !key.Limited() {
		memory := []runtimemetrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/gc/heap/live:bytes"}}
		runtimemetrics.Read(memory)
		page.gauge("abumi_calls_in_flight", "Calls being served.", s.limits.calls.used.Load())
		page.gauge("abumi_event_streams", "Open streams of events.", s.limits.streams.used.Load())
		page.gauge("go_goroutines", "Goroutines that exist.", runtime.NumGoroutine())
		page.gauge("go_memory_classes_total_bytes", "Memory that the runtime has mapped.", memory[0].Value.Uint64())
		page.gauge("go_gc_heap_live_bytes", "Heap in use at the last collection.", memory[1].Value.Uint64())
	}
	x.send(http.StatusOK, "text/plain; version=0.0.4; charset=utf-8", page)
	return nil
}

type exposition []byte

func (e *exposition) line(format string, args ...any) { *e = fmt.Appendf(*e, format+"\n", args...) }

func (e *exposition) family(name, kind, help string) {
	e.line("# HELP %s %s\n# TYPE %s %s", name, help, name, kind)
}

func (e *exposition) gauge(name, help string, value any) {
	e.family(name, "gauge", help)
	e.line("%s %d", name, value)
}

func (e *exposition) calls(calls map[series]histogram) {
	order := slices.SortedFunc(maps.Keys(calls), func(a, b series) int {
		return cmp.Or(cmp.Compare(a.project, b.project), cmp.Compare(a.operation, b.operation), cmp.Compare(a.outcome, b.outcome))
	})
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
	labels := func(s series) string {
		return fmt.Sprintf(`project="%s",operation=%q,outcome=%q`, escape.Replace(s.project), s.operation, s.outcome)
	}
	e.family("abumi_calls_total", "counter", "Calls of operations, and requests refused before they named one.")
	for _, s := range order {
		e.line("abumi_calls_total{%s} %d", labels(s), calls[s].count)
	}
	const name = "abumi_call_duration_seconds"
	e.family(name, "histogram", "How long they took.")
	for _, s := range order {
		h, labels := calls[s], labels(s)
		for i, bound := range bounds() {
			e.line(`%s_bucket{%s,le="%g"} %d`, name, labels, bound, h.within[i])
		}
		e.line(`%s_bucket{%s,le="+Inf"} %d`, name, labels, h.count)
		e.line("%s_sum{%s} %g\n%s_count{%s} %d", name, labels, h.seconds, name, labels, h.count)
	}
}
