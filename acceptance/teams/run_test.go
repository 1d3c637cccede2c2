//go:build clients

package teams

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"
)

// desk stands in for a run. It has steering once the agent has taken a note.
type desk struct {
	mu             sync.Mutex
	notes, reports []string
}

func (d *desk) add(to *[]string, text string) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	*to = append(*to, text)
	return nil
}

func (d *desk) has(in *[]string, text string) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return strings.Contains(strings.Join(*in, "\n"), text)
}

func (d *desk) Live(context.Context) (updates, notes []string, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.notes) > 0 {
		updates = []string{steering}
	}
	return updates, slices.Clone(d.notes), nil
}

func (d *desk) Note(_ context.Context, _, text string) error   { return d.add(&d.notes, text) }
func (d *desk) Report(_ context.Context, _, text string) error { return d.add(&d.reports, text) }

var errInterrupted = errors.New("interrupted")

// journal replays its entries in order.
type journal struct {
	entries   [][]byte
	next      int
	diesAfter string // the entry that writes this file is its last
}

func (j *journal) keep(ctx context.Context, _ string, do func(context.Context) ([]byte, error)) ([]byte, error) {
	if j.next++; j.next <= len(j.entries) {
		return j.entries[j.next-1], nil
	}
	data, err := do(ctx)
	var entry struct{ Patch []byte }
	if err != nil || json.Unmarshal(data, &entry) != nil {
		return nil, err
	}
	if j.entries = append(j.entries, data); j.diesAfter != "" && bytes.Contains(entry.Patch, []byte(j.diesAfter)) {
		return nil, errInterrupted
	}
	return data, nil
}
