package load

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"
)

const everyOperation = "all"

// tally is how long each call took, and which failed, by operation.
type tally struct {
	mu     sync.Mutex
	took   map[string][]time.Duration
	failed map[string]int
	first  error
}

func newTally() *tally { return &tally{took: map[string][]time.Duration{}, failed: map[string]int{}} }

func (t *tally) add(operation string, took time.Duration, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, name := range []string{operation, everyOperation} {
		if t.took[name] = append(t.took[name], took); err != nil {
			t.failed[name]++
		}
	}
	if err != nil && t.first == nil {
		t.first = fmt.Errorf("%s: %w", operation, err)
	}
}

func (t *tally) count() int { return len(t.took[everyOperation]) }

func (t *tally) table() string {
	var table strings.Builder
	table.WriteString("| Operation | Calls | Errors | p50 ms | p99 ms | Longest ms |\n|---|---|---|---|---|---|\n")
	for _, name := range slices.Sorted(maps.Keys(t.took)) {
		took := slices.Sorted(slices.Values(t.took[name]))
		at := func(percent int) float64 { return took[(len(took)*percent+99)/100-1].Seconds() * 1000 }
		fmt.Fprintf(&table, "| %s | %d | %d | %.1f | %.1f | %.0f |\n", name, len(took), t.failed[name], at(50), at(99), at(100))
	}
	if t.first != nil {
		fmt.Fprintf(&table, "\nThe first error: %v\n", t.first)
	}
	return table.String()
}
