package diagram

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"abumi/internal/base/text"
	"abumi/internal/core/model"
)

// Shape is a group of SVG elements: the frame, a link or a box.
type Shape struct {
	Class string `json:"class"`
	Box   string `json:"box,omitempty" jsonschema:"The id of the box that it draws."`
	From  string `json:"from,omitempty" jsonschema:"With to, the link that it draws."`
	To    string `json:"to,omitempty"`
	Title string `json:"title" jsonschema:"What it is, in words."`
	Marks []Mark `json:"marks"`
}

// Mark is one SVG element.
type Mark struct {
	Tag        string            `json:"tag" enum:"rect,path,text"`
	Attributes map[string]string `json:"attributes"`
	Text       string            `json:"text,omitempty"`
}

func (v *View) draw() {
	if v.frame.Width > 0 {
		v.Drawing = append(v.Drawing, Shape{Class: "frame", Title: v.focus.Title(), Marks: []Mark{
			rect("", v.frame, 12), words("heading", v.title.X, v.title.Y+headingSize, v.frameTitle()),
		}})
	}
	for _, l := range v.Links {
		v.Drawing = append(v.Drawing, l.shape())
	}
	// Boxes come in reading order, which is the order of the Tab key.
	for _, b := range slices.SortedFunc(slices.Values(v.Boxes), func(a, b *Box) int { return (a.rank-b.rank)<<20 + int(a.X-b.X) }) {
		v.Drawing = append(v.Drawing, b.shape())
	}
}

func (b *Box) shape() Shape {
	kind := b.element.Kind
	s := Shape{
		Class: classes("box", string(kind), when(b.Outside, "outside"), string(b.Change)), Box: b.ID,
		Title: strings.Join(present(b.Title, b.element.Description, b.footer()), ". "),
	}
	radius := 8.0
	if kind == model.Person {
		radius = 22
	}
	if b.Children > 0 { // a second card behind says that there is more inside
		s.Marks = append(s.Marks, rect("behind", Rect{b.X + cardBehind, b.Y + cardBehind, b.Width, b.Height}, radius))
	}
	s.Marks = append(s.Marks, rect("card", b.Rect, radius))
	if outline := b.figure(); outline != "" {
		at := "M" + number(b.X+b.Width-boxPadding-figureWidth) + " " + number(b.Y+boxPadding)
		s.Marks = append(s.Marks, Mark{Tag: "path", Attributes: map[string]string{"class": "figure", "d": at + outline}})
	}
	x, y := b.X+boxPadding, b.Y+boxPadding-5
	for _, line := range b.heading {
		y += headingStep
		s.Marks = append(s.Marks, words("heading", x, y, line))
	}
	for _, line := range b.about {
		y += smallStep
		s.Marks = append(s.Marks, words("about", x, y+1, line))
	}
	for _, line := range wrap(b.footer(), (boxWidth-2*boxPadding)/smallSize, 1) {
		s.Marks = append(s.Marks, words("footer", x, b.Y+b.Height-10, line))
	}
	return s
}

// figure returns the outline of the small sign that tells a person or a store of data from code, or "".
func (b *Box) figure() string {
	stores := func(tag string) bool { return slices.Contains([]string{"database", "cache", "queue", "storage"}, tag) }
	switch {
	case b.element.Kind == model.Person:
		return "m7 0a3.5 3.5 0 0 0 0 7a3.5 3.5 0 0 0 0-7m-7 16a7 6.5 0 0 1 14 0z"
	case slices.ContainsFunc(b.element.Tags, stores):
		return "m0 3a7 3 0 0 0 14 0a7 3 0 0 0-14 0v10a7 3 0 0 0 14 0v-10m-14 5a7 3 0 0 0 14 0"
	}
	return ""
}

func (b *Box) footer() string {
	size := when(b.Files > 0, text.Count(b.Files, "file"))
	if b.Children > 0 {
		size = text.Count(b.Children, "part")
	}
	what := b.element.Technology
	if what == "" {
		what = string(b.element.Kind)
	}
	return strings.Join(present(string(b.Change), size, what), " · ")
}

func (l *Link) shape() Shape {
	const head = 7.0
	route := slices.Clone(l.route)
	tip, back := &route[len(route)-1], -head
	if upper, _ := l.ends(); upper == l.to {
		tip, back = &route[0], head
	}
	arrow := fmt.Sprintf("M%s %sl-4 %sh8z", number(tip.x), number(tip.y), number(back))
	tip.y += back
	line := fmt.Appendf(nil, "M%s %s", number(route[0].x), number(route[0].y))
	for i, p := range route[1:] {
		if from := route[i]; from.x == p.x {
			line = fmt.Appendf(line, "V%s", number(p.y))
		} else {
			middle := number((from.y + p.y) / 2)
			line = fmt.Appendf(line, "C%s %s %s %[2]s %[3]s %s", number(from.x), middle, number(p.x), number(p.y))
		}
	}
	s := Shape{
		Class: classes("link", when(l.Imports == 0, "declared"), when(l.Violations > 0, "violating"), string(l.Change)), From: l.From, To: l.To,
		Title: strings.Join(present(l.from.Title+" uses "+l.to.Title, l.Description, when(l.Imports > 0, text.Count(l.Imports, "import")),
			when(l.Violations > 0, text.Count(l.Violations, "violation")), string(l.Change)), ". "),
		Marks: []Mark{
			{Tag: "path", Attributes: map[string]string{"class": "line", "d": string(line), "stroke-width": number(min(2.6, 0.9+l.weight()/5))}},
			{Tag: "path", Attributes: map[string]string{"class": "arrow", "d": arrow}},
		},
	}
	if l.caption != nil {
		s.Marks = append(s.Marks, rect("plate", l.label, 4))
	}
	for i, caption := range l.caption {
		s.Marks = append(s.Marks, words("caption", l.label.X+l.label.Width/2, l.label.Y+float64(i*smallStep)+smallSize, caption))
	}
	return s
}

func rect(class string, r Rect, radius float64) Mark {
	return Mark{Tag: "rect", Attributes: map[string]string{
		"class": class, "x": number(r.X), "y": number(r.Y), "width": number(r.Width), "height": number(r.Height), "rx": number(radius),
	}}
}

func words(class string, x, y float64, s string) Mark {
	return Mark{Tag: "text", Attributes: map[string]string{"class": class, "x": number(x), "y": number(y)}, Text: s}
}

func number(f float64) string { return strconv.FormatFloat(math.Round(f*10)/10, 'f', -1, 64) }

func when(condition bool, s string) string {
	if condition {
		return s
	}
	return ""
}

func present(items ...string) []string {
	return slices.DeleteFunc(items, func(s string) bool { return s == "" })
}

func classes(names ...string) string { return strings.Join(present(names...), " ") }
