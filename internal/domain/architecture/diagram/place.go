package diagram

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/d2lang/dagro"
)

// Distances, in pixels.
const (
	margin      = 16
	rankGap     = 66
	boxGap      = 28
	linkGap     = 14
	stub        = 12 // a link is straight for this long at each end, where an arrow may be
	cardBehind  = 4
	framePad    = 18
	frameHeader = 40
)

// band is a row of boxes or of captions. Links cross it straight down, at a place that the layout
// keeps free, and bend only between bands. So none can cross a box or a caption.
type band struct {
	top, bottom float64
	header      float64 // the room above it for the frame's title, which links cross straight down too
}

// place finds where everything goes. The library chooses each row's order and places across; the rows are ours.
func (v *View) place() error {
	if len(v.Boxes) == 0 {
		return nil
	}
	var out dagro.LayoutOutput
	if err := dagro.LayoutTyped(v.input(), &out); err != nil {
		return fmt.Errorf("lay out the view: %w", err)
	}
	bands := v.bands(out)
	v.pack(&out, bands)
	for i, b := range v.Boxes {
		b.X, b.Y = out.Nodes[i].X-b.Width/2, bands[out.Nodes[i].Y].top
	}
	for i, l := range v.Links {
		upper, lower := l.ends()
		x, foot := upper.X+upper.Width/2, upper.Y+upper.Height
		l.route = []point{{x, foot + min(1, float64(upper.Children))*cardBehind}, {x, foot + stub}}
		edge := out.Edges[i]
		for _, p := range edge.Points[1 : len(edge.Points)-1] {
			if b, crossed := bands[p.Y]; crossed {
				l.route = append(l.route, point{p.X, b.top - b.header}, point{p.X, b.bottom})
				if l.caption != nil && p.Y == edge.Y {
					l.label.X, l.label.Y = p.X-l.label.Width/2, (b.top+b.bottom-l.label.Height)/2
				}
			}
		}
		end := bands[out.Nodes[lower.order].Y]
		l.route = append(l.route, point{lower.X + lower.Width/2, end.top - max(end.header, stub)}, point{lower.X + lower.Width/2, end.top})
	}
	v.spreadPorts()
	v.encircle()
	v.crop()
	return nil
}

func (v *View) input() *dagro.LayoutInput {
	in := dagro.DefaultLayoutInput()
	in.NodeSep, in.EdgeSep = boxGap, linkGap
	group := make([]int, len(v.Boxes)) // boxes that links join have the same
	for i, b := range v.Boxes {
		in.Nodes, group[i] = append(in.Nodes, dagro.LayoutNode{ID: fmt.Sprint("n", i), Parent: -1, Width: b.Width, Height: b.Height}), i
	}
	// A link as long as its least length holds both ends in their rows.
	join := func(upper, lower *Box, label Rect) {
		e := dagro.NewLayoutEdge(upper.order, lower.order)
		e.Name, e.HasName, e.Minlen = fmt.Sprint(len(in.Edges)), true, float64(lower.rank-upper.rank)
		e.Width, e.Height, e.LabelPos = label.Width, label.Height, "c"
		in.Edges = append(in.Edges, e)
		from, to := group[lower.order], group[upper.order]
		for i := range group {
			if group[i] == from {
				group[i] = to
			}
		}
	}
	for _, l := range v.Links {
		upper, lower := l.ends()
		join(upper, lower, l.label)
	}
	// Groups that nothing joins would float, so links that are never drawn tie them to the next row.
	rows := v.rows()
	for rank, row := range rows[1:] {
		above := rows[rank]
		for i := range max(len(row), len(above)) {
			if upper, lower := above[min(i, len(above)-1)], row[min(i, len(row)-1)]; group[upper.order] != group[lower.order] {
				join(upper, lower, Rect{})
			}
		}
	}
	return &in
}

func (v *View) rows() (rows [][]*Box) {
	for _, b := range v.Boxes {
		for len(rows) <= b.rank {
			rows = append(rows, nil)
		}
		rows[b.rank] = append(rows[b.rank], b)
	}
	return rows
}

// bands returns the bands by the height at which the library put them.
func (v *View) bands(out dagro.LayoutOutput) map[float64]band {
	type row struct {
		y, height float64
		box       *Box
	}
	var rows []row
	for i, b := range v.Boxes {
		rows = append(rows, row{out.Nodes[i].Y, b.Height, b})
	}
	for i, l := range v.Links {
		if l.caption != nil {
			rows = append(rows, row{out.Edges[i].Y, l.label.Height, nil})
		}
	}
	// Of those at one height, the tallest is kept.
	slices.SortStableFunc(rows, func(a, b row) int { return cmp.Or(cmp.Compare(a.y, b.y), cmp.Compare(b.height, a.height)) })
	rows = slices.CompactFunc(rows, func(a, b row) bool { return a.y == b.y })
	bands, y, within := map[float64]band{}, 0.0, false
	for i, r := range rows {
		var b band
		gap := float64(rankGap)
		if r.box == nil || i > 0 && rows[i-1].box == nil {
			gap /= 2
		}
		if r.box != nil && !r.box.Outside && !within && v.framed() {
			b.header, within = frameHeader, true
		} else if within && !slices.ContainsFunc(rows[i:], func(r row) bool { return r.box != nil && !r.box.Outside }) {
			y, within = y+framePad, false
		}
		b.top = y + gap + b.header
		b.bottom = b.top + r.height
		bands[r.y], y = b, b.bottom
	}
	return bands
}
