package traces

import (
	"cmp"
	"slices"
	"time"

	"abumi/internal/adapter/trace"
)

// Limits on a tree as it is shown.
const (
	mostSpans = 10_000
	mostDepth = 100
	mostText  = 8 << 20 // bytes of inputs and outputs
)

// link puts each span inside its parent, and returns the roots that are inside nothing.
// The nodes come by strands, each with its root first. A span whose caller is not here goes under its root.
func link(nodes []*node, subjects map[*node]subject) (roots []*node) {
	byID := map[trace.SpanID]*node{}
	for _, n := range nodes {
		byID[n.ID] = n
	}
	var root *node
	for _, n := range nodes {
		parent := byID[n.Parent]
		if _, n.root = subjects[n]; n.root {
			root = n
		} else if parent == nil {
			parent = root
		}
		if parent == nil {
			roots = append(roots, n)
		} else {
			parent.inside = append(parent.inside, n)
		}
	}
	return roots
}

// draw lays out the tree under top, and works out where its time went.
func draw(top *node, summary Summary, texts bool) Trace {
	var d drawing
	d.visit(top, -1, map[*node]bool{})
	start, end := top.Start, top.End
	for _, n := range d.nodes {
		start, end = min(start, n.Start), max(end, n.End)
	}
	top.Start, top.End = start, end

	t := Trace{Summary: summary, LeftOut: max(0, len(d.nodes)-mostSpans)}
	room := mostText
	for i, n := range d.nodes {
		// Both ends are rounded, and not the length, so that no rounding can open a gap.
		d.stretches[i].from, d.stretches[i].to = (n.Start-start)/1000, (max(n.Start, n.End)-start)/1000
		if n.status == Failed {
			t.Errors++
		}
		t.InputTokens, t.OutputTokens = t.InputTokens+n.InputTokens, t.OutputTokens+n.OutputTokens
		if i < mostSpans {
			span := d.span(i)
			if room -= len(n.Input) + len(n.Output); texts && room > 0 {
				span.Input, span.Output = n.Input, n.Output
			}
			t.Spans = append(t.Spans, span)
		}
	}
	t.Breakdown = breakDown(d.stretches)
	t.Start, t.Micros, t.SpanCount = moment(start), t.Breakdown.Total, len(d.nodes)
	return t
}

// drawing is a tree laid out depth first.
type drawing struct {
	nodes     []*node
	stretches []stretch
	depths    []int
}

func (d *drawing) visit(n *node, parent int, seen map[*node]bool) {
	if seen[n] {
		return // callers can name each other
	}
	seen[n] = true
	s, depth := stretch{parent: parent, layer: n.Layer}, 0
	if parent >= 0 {
		depth = d.depths[parent] + 1
	}
	switch {
	case parent < 0:
		s.layer = between
	case n.root: // the time between an agent's calls is that of the span which waits for the agent
		s.layer = d.stretches[parent].layer
	}
	at := len(d.nodes)
	d.nodes, d.stretches, d.depths = append(d.nodes, n), append(d.stretches, s), append(d.depths, depth)
	if depth == mostDepth {
		at = parent
	}
	slices.SortStableFunc(n.inside, func(a, b *node) int { return cmp.Compare(a.Start, b.Start) })
	for _, inner := range n.inside {
		d.visit(inner, at, seen)
	}
}

func (d *drawing) span(i int) Span {
	n, s := d.nodes[i], d.stretches[i]
	span := Span{
		ID: n.ID, Depth: d.depths[i], Name: n.Name, Layer: n.Layer, Kind: n.ItsKind(), Status: n.status,
		Offset: s.from, Micros: s.to - s.from, Produced: moment(n.Produced), Collected: moment(n.Collected), Shown: moment(n.Shown),
		Error: n.Error, Attributes: n.Attributes, Files: n.Files, Model: n.Model, InputTokens: n.InputTokens, OutputTokens: n.OutputTokens,
	}
	if s.parent >= 0 {
		span.Parent = d.nodes[s.parent].ID
	}
	return span
}

func moment(nanoseconds int64) time.Time {
	if nanoseconds == 0 {
		return time.Time{}
	}
	return time.Unix(0, nanoseconds).UTC()
}
