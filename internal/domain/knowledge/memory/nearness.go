package memory

import (
	"context"

	"abumi/internal/core/model"
)

// How near a memory is to the elements that a reader works on, on the scale of a search's score.
const (
	onElement   = 0.3
	onInner     = 0.25
	onOuter     = 0.15
	projectWide = 0.1
)

// nearness holds a value for each pinning of the index, by its number. 0 is unrelated.
type nearness []float64

func (n nearness) of(e *entry) float64 {
	if e.pins.number >= len(n) { // it came in during the search
		return 0
	}
	return n[e.pins.number]
}

// nearness also lets the memories of an element that is gone reach those that took over its code.
func (f *finder) nearness(ctx context.Context, elements []string) (nearness, error) {
	f.x.mu.RLock()
	n := make(nearness, len(f.x.pinnings))
	pinnings := make([]pinning, 0, len(n))
	for _, p := range f.x.pinnings {
		pinnings = append(pinnings, *p)
	}
	f.x.mu.RUnlock()

	heirs := map[string][]string{}
	for _, p := range pinnings {
		n[p.number] = nearnessOf(p.elements, elements)
		for _, id := range p.elements {
			if _, known := heirs[id]; !known && f.reader.lacks(id) {
				rows, err := f.byIDs(ctx, p.example)
				if err != nil {
					return nil, err
				}
				for _, r := range rows {
					heirs[id] = f.reader.heirs(r, id)
				}
			}
			if len(heirs[id]) > 0 {
				n[p.number] = max(n[p.number], nearnessOf(heirs[id], elements))
			}
		}
	}
	return n, nil
}

func nearnessOf(pins, elements []string) float64 {
	if len(pins) == 0 {
		return projectWide
	}
	var best float64
	for _, pin := range pins {
		for _, id := range elements {
			switch {
			case pin == id:
				return onElement
			case model.Within(pin, id):
				best = max(best, onInner)
			case model.Within(id, pin):
				best = max(best, onOuter)
			}
		}
	}
	return best
}
