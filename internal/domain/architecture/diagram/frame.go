package diagram

import (
	"cmp"
	"math"
	"slices"
)

// spreadPorts gives each link its own place on a box's edge, in the order that they leave in.
func (v *View) spreadPorts() {
	type port struct {
		towards float64
		points  []point
	}
	for _, b := range v.Boxes {
		var top, bottom []port
		for _, l := range v.Links {
			upper, lower := l.ends()
			switch n := len(l.route); b {
			case upper:
				bottom = append(bottom, port{l.route[2].x, l.route[:2]})
			case lower:
				top = append(top, port{l.route[n-3].x, l.route[n-2:]})
			}
		}
		for _, ports := range [][]port{top, bottom} {
			slices.SortStableFunc(ports, func(a, b port) int { return cmp.Compare(a.towards, b.towards) })
			step := min(24, (b.Width-2*boxPadding)/float64(max(1, len(ports))))
			for i, p := range ports {
				for j := range p.points {
					p.points[j].x = b.X + b.Width/2 + step*(float64(i)-float64(len(ports)-1)/2)
				}
			}
		}
	}
}

func (v *View) framed() bool { return v.focus != nil && len(v.focus.Children) > 0 }

func (v *View) frameTitle() string { return wrap(v.focus.Title(), 30, 1)[0] }

// encircle puts the frame round what is inside, with its title where no link comes in.
func (v *View) encircle() {
	inner := v.extent(func(b *Box) bool { return !b.Outside })
	if !v.framed() || inner.Width < 0 {
		return
	}
	left, right := inner.X, inner.X+inner.Width
	for _, l := range v.Links { // one that passes the boxes on its way in or out must not run along the frame
		for _, p := range l.route {
			if p.y >= inner.Y && p.y <= inner.Y+inner.Height {
				left, right = min(left, p.x), max(right, p.x)
			}
		}
	}
	v.frame = Rect{left - framePad, inner.Y - frameHeader, right - left + 2*framePad, inner.Height + frameHeader + framePad}
	v.title = Rect{v.frame.X + framePad, v.frame.Y + 10, ems(v.frameTitle()) * headingSize * 1.1, headingStep}
	var entries []float64
	for _, l := range v.Links {
		if i := slices.IndexFunc(l.route, func(p point) bool { return p.y == v.frame.Y }); i >= 0 {
			entries = append(entries, l.route[i].x)
		}
	}
	if len(entries) > 0 {
		v.title.X = min(v.title.X, slices.Min(entries)-linkGap-v.title.Width)
	}
	right = max(v.frame.X+v.frame.Width, v.title.X+v.title.Width+framePad)
	v.frame.X = v.title.X - framePad
	v.frame.Width = right - v.frame.X
}

// extent returns the least rectangle round some boxes and the links between them. With none, its size is negative.
func (v *View) extent(counts func(*Box) bool, more ...Rect) Rect {
	for _, b := range v.Boxes {
		if counts(b) {
			more = append(more, b.Rect)
		}
	}
	for _, l := range v.Links {
		if !counts(l.from) || !counts(l.to) {
			continue
		}
		for _, p := range l.route {
			more = append(more, Rect{X: p.x, Y: p.y})
		}
		more = append(more, l.label)
	}
	left, top, right, bottom := math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)
	for _, r := range more {
		if r != (Rect{}) {
			left, top, right, bottom = min(left, r.X), min(top, r.Y), max(right, r.X+r.Width), max(bottom, r.Y+r.Height)
		}
	}
	return Rect{left, top, right - left, bottom - top}
}

// crop moves everything to the top left corner, and gives the view its size.
func (v *View) crop() {
	all := v.extent(func(*Box) bool { return true }, v.frame)
	v.Width, v.Height = math.Ceil(all.Width+2*margin), math.Ceil(all.Height+2*margin)
	dx, dy := margin-all.X, margin-all.Y
	rects := []*Rect{&v.frame, &v.title}
	for _, b := range v.Boxes {
		rects = append(rects, &b.Rect)
	}
	for _, l := range v.Links {
		rects = append(rects, &l.label)
		for i := range l.route {
			l.route[i].x, l.route[i].y = l.route[i].x+dx, l.route[i].y+dy
		}
	}
	for _, r := range rects {
		r.X, r.Y = r.X+dx, r.Y+dy
	}
}
