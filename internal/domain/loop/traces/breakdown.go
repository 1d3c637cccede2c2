package traces

import (
	"cmp"
	"slices"

	"abumi/internal/adapter/trace"
)

// between is the layer of a trace's root, whose own time passes between calls.
const between trace.Layer = "between calls"

// stretch is the time of one span, in microseconds.
type stretch struct {
	parent   int // an earlier index, or -1 for the root
	layer    trace.Layer
	from, to int64
}

// breakDown gives each microsecond of the first stretch, which covers the others, to exactly one layer.
//
// It goes to the innermost spans that were at work then, in equal shares if they were several.
// Waiting for a person, and then the time between calls, count only while nothing else goes on.
func breakDown(stretches []stretch) Breakdown {
	type edge struct {
		at         int64
		span, step int
	}
	var edges []edge
	for i, s := range stretches {
		if s.to > s.from {
			edges = append(edges, edge{s.from, i, 1}, edge{s.to, i, -1})
		}
	}
	slices.SortFunc(edges, func(a, b edge) int { return cmp.Compare(a.at, b.at) })

	w := sweep{
		stretches: stretches, layers: trace.Layers(), open: make([]int, len(stretches)), inside: make([]int, len(stretches)),
		innermost: map[trace.Layer]int64{}, spent: map[trace.Layer]int64{},
	}
	now := stretches[0].from
	for _, e := range edges {
		w.spend(e.at - now)
		w.cross(e.span, e.step)
		now = e.at
	}
	b := Breakdown{Total: stretches[0].to - stretches[0].from, Between: w.spent[between], Person: w.spent[trace.Person]}
	for _, layer := range w.layers {
		if layer != trace.Person && w.spent[layer] > 0 {
			b.Layers = append(b.Layers, Share{layer, w.spent[layer]})
		}
	}
	return b
}

// sweep goes through a trace in order of time.
type sweep struct {
	stretches []stretch
	layers    []trace.Layer
	open      []int                 // by span: 1 while it is open
	inside    []int                 // by span: how many are open inside it, at any depth
	innermost map[trace.Layer]int64 // how many are open with none inside
	spent     map[trace.Layer]int64
}

// cross opens a span with a step of 1, or closes it with -1.
func (w *sweep) cross(span, step int) {
	for i := span; i >= 0; i = w.stretches[i].parent {
		w.tally(i, -1)
		if i == span {
			w.open[i] += step
		} else {
			w.inside[i] += step
		}
		w.tally(i, 1)
	}
}

func (w *sweep) tally(span int, step int64) {
	if w.open[span] > 0 && w.inside[span] == 0 {
		w.innermost[w.stretches[span].layer] += step
	}
}

func (w *sweep) spend(micros int64) {
	var working int64
	for _, layer := range w.layers {
		if layer != trace.Person {
			working += w.innermost[layer]
		}
	}
	switch {
	case working > 0:
	case w.innermost[trace.Person] > 0:
		w.spent[trace.Person] += micros
	default:
		w.spent[between] += micros
	}
	for _, layer := range w.layers {
		if n := w.innermost[layer]; n > 0 && layer != trace.Person {
			share := micros * n / working // the last takes all that is left
			w.spent[layer], micros, working = w.spent[layer]+share, micros-share, working-n
		}
	}
}
