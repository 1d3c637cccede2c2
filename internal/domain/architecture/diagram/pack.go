package diagram

import (
	"cmp"
	"maps"
	"slices"

	"github.com/d2lang/dagro"
)

// seat is a box's place in its band, or that of a link where it crosses one.
type seat struct {
	x     *float64
	width float64
	lane  bool
	next  []*seat // those that links join it to, in the bands above and below
}

// pack moves everything sideways into about a screen's width, with the boxes in the library's
// order. The library keeps long links straight, which spreads a crowded view over three screens.
func (v *View) pack(out *dagro.LayoutOutput, bands map[float64]band) {
	const screen = mostAbreast * (boxWidth + boxGap)
	if out.Width <= screen {
		return
	}
	rows := v.seats(out, bands)
	width := widest(rows, screen)
	for _, row := range rows {
		for _, s := range row {
			*s.x *= width / out.Width
		}
	}
	for sweep := range 40 {
		for _, row := range rows {
			if sweep < 20 && sweep%4 < 2 {
				threadLanes(row)
			}
			settle(row, width)
		}
		slices.Reverse(rows)
		width = widest(rows, screen)
	}
}

func widest(rows [][]*seat, width float64) float64 {
	for _, row := range rows {
		width = max(width, offsetsOf(row)[len(row)-1]+(row[0].width+row[len(row)-1].width)/2)
	}
	return width
}

// seats returns each band's seats from left to right.
func (v *View) seats(out *dagro.LayoutOutput, bands map[float64]band) (rows [][]*seat) {
	at := map[float64][]*seat{}
	boxes := make([]*seat, len(v.Boxes))
	for i := range v.Boxes {
		node := &out.Nodes[i]
		boxes[i] = &seat{x: &node.X, width: node.Width}
		at[node.Y] = append(at[node.Y], boxes[i])
	}
	for i, l := range v.Links {
		upper, lower := l.ends()
		chain, edge := []*seat{boxes[upper.order]}, &out.Edges[i]
		for j := 1; j < len(edge.Points)-1; j++ {
			p := &edge.Points[j]
			if _, crossed := bands[p.Y]; !crossed {
				continue
			}
			s := &seat{x: &p.X, lane: true}
			if l.caption != nil && p.Y == edge.Y {
				s.width, s.lane = l.label.Width, false
			}
			chain, at[p.Y] = append(chain, s), append(at[p.Y], s)
		}
		chain = append(chain, boxes[lower.order])
		for j, s := range chain[1:] {
			s.next, chain[j].next = append(s.next, chain[j]), append(chain[j].next, s)
		}
	}
	for _, y := range slices.Sorted(maps.Keys(at)) {
		rows = append(rows, slices.SortedStableFunc(slices.Values(at[y]), func(a, b *seat) int { return cmp.Compare(*a.x, *b.x) }))
	}
	return rows
}

// threadLanes moves each link to the gap that is nearest to the line between its neighbours.
func threadLanes(row []*seat) {
	for _, s := range row {
		if s.lane {
			*s.x = 0.6**s.next[0].x + 0.4**s.next[1].x // ties go to the side of the upper box
		}
	}
	slices.SortStableFunc(row, func(a, b *seat) int { return cmp.Compare(*a.x, *b.x) })
}

// offsetsOf returns how far each seat is from the first when they are as close as they may be.
func offsetsOf(row []*seat) []float64 {
	offsets := make([]float64, len(row))
	for i, s := range row[1:] {
		gap := float64(boxGap)
		if s.lane && row[i].lane {
			gap = linkGap / 2
		} else if s.lane || row[i].lane {
			gap = linkGap
		}
		offsets[i+1] = offsets[i] + (row[i].width+s.width)/2 + gap
	}
	return offsets
}

// settle puts each seat of a row as near to its neighbours as the others allow. Seats
// that are in each other's way move as one block, to the mean of where they want to be.
func settle(row []*seat, width float64) {
	type block struct {
		sum, weight float64
		seats       int
	}
	offsets := offsetsOf(row)
	var blocks []block
	for i, s := range row {
		const toMiddle = 0.05 // enough to place a box that has no link
		b := block{toMiddle * (width/2 - offsets[i]), toMiddle, 1}
		for _, other := range s.next {
			b.sum, b.weight = b.sum+*other.x-offsets[i], b.weight+1
		}
		for n := len(blocks) - 1; n >= 0 && blocks[n].sum/blocks[n].weight > b.sum/b.weight; n-- {
			b, blocks = block{b.sum + blocks[n].sum, b.weight + blocks[n].weight, b.seats + blocks[n].seats}, blocks[:n]
		}
		blocks = append(blocks, b)
	}
	least, most := row[0].width/2, width-offsets[len(row)-1]-row[len(row)-1].width/2
	i := 0
	for _, b := range blocks {
		for range b.seats {
			*row[i].x = max(least, min(most, b.sum/b.weight)) + offsets[i]
			i++
		}
	}
}
