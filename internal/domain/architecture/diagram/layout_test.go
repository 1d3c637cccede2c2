package diagram

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"abumi/internal/base/diag"
	"abumi/internal/core/graph"
	"abumi/internal/core/model"
	"abumi/internal/core/owners"
	"abumi/internal/core/record"
	"abumi/internal/core/relation"
	"abumi/internal/core/tree"
)

// randomSubject is two systems whose parts use each other at random, with cycles and captions.
func randomSubject(t *testing.T, random *rand.Rand) *subject {
	t.Helper()
	texts := []string{"", "", "Reads", "注文を受け付けて在庫を引き当てる。", "Sends every order that has been paid for to the warehouse", strings.Repeat("W", 90)}
	roots := []*model.Element{{Key: "a", Kind: model.System, Name: texts[random.IntN(len(texts))]}, {Key: "b", Kind: model.System}, {Key: "user", Kind: model.Person}}
	all, ids := []*model.Element{roots[2]}, []string{"user"}
	for i := range 1 + random.IntN(45) {
		parent := roots[random.IntN(5)/4]
		e := &model.Element{Key: fmt.Sprint("e", i), Kind: model.Container, Name: texts[random.IntN(len(texts))], Description: texts[random.IntN(len(texts))]}
		parent.Children, all, ids = append(parent.Children, e), append(all, e), append(ids, parent.Key+"."+e.Key)
	}
	for range random.IntN(4 * len(all)) {
		if from, to := random.IntN(len(all)), random.IntN(len(all)); from != to {
			all[from].Uses = append(all[from].Uses, model.Use{To: ids[to], Description: texts[random.IntN(len(texts))]})
		}
	}
	m := model.New(roots, new(diag.List))
	roster, err := owners.NewRoster(tree.Memory(nil), m)
	if err != nil {
		t.Fatal(err)
	}
	return &subject{record: &record.Record{Model: m}, relations: relation.Of(m, &graph.Graph{}), owners: roster}
}

func overlap(a, b Rect) bool {
	const slack = 0.01
	return a.X+slack < b.X+b.Width && b.X+slack < a.X+a.Width && a.Y+slack < b.Y+b.Height && b.Y+slack < a.Y+a.Height
}

// crosses goes by the rectangle that the ends of each stretch span, which its curve stays within.
func crosses(l *Link, r Rect) bool {
	for i, p := range l.route[1:] {
		from := l.route[i]
		if p.y < from.y || overlap(Rect{min(from.x, p.x) - 1, from.y, max(from.x, p.x) - min(from.x, p.x) + 2, p.y - from.y}, r) {
			return true
		}
	}
	return false
}

// faults returns what a reader would find wrong with a view.
func faults(v *View) (found []string) {
	things := map[string]Rect{}
	if v.title.Width > 0 {
		things["the title"] = v.title
	}
	for _, b := range v.Boxes {
		if things[b.ID] = b.Rect; v.frame.Width > 0 && overlap(b.Rect, v.frame) == b.Outside {
			found = append(found, b.ID+" is on the wrong side of the frame")
		}
		for _, line := range b.heading {
			if ems(line)*headingSize > b.Width-2*boxPadding {
				found = append(found, line+" is too long")
			}
		}
	}
	for _, l := range v.Links {
		if l.caption != nil {
			things[l.From+" to "+l.To] = l.label
		}
		for _, p := range l.route {
			if f := v.frame; f.Width > 0 && p.y > f.Y && p.y < f.Y+f.Height && (p.x < f.X+linkGap || p.x > f.X+f.Width-linkGap) {
				found = append(found, l.From+" to "+l.To+" runs along the frame")
			}
		}
	}
	return append(found, collisions(v, things)...)
}

func collisions(v *View, things map[string]Rect) (found []string) {
	for name, r := range things {
		if r.X < 0 || r.Y < 0 || r.X+r.Width > v.Width || r.Y+r.Height > v.Height {
			found = append(found, name+" is off the picture")
		}
		for other, o := range things {
			if name < other && overlap(r, o) {
				found = append(found, name+" overlaps "+other)
			}
		}
		for _, l := range v.Links {
			if name != l.From+" to "+l.To && crosses(l, r) {
				found = append(found, l.From+" to "+l.To+" crosses "+name)
			}
		}
	}
	return found
}

func TestNothingOverlapsAndEveryViewIsTheSameEachTime(t *testing.T) {
	for seed := range uint64(60) {
		s := randomSubject(t, rand.New(rand.NewPCG(seed, 1)))
		last := s.record.Model.Elements()[1]
		for _, request := range []Request{{Inside: Top}, {Inside: "a"}, {Inside: "a", Page: 1}, {Inside: last.ID}, {Reveal: last.ID, Around: last.ID}} {
			v, err := s.view(request)
			if err != nil {
				t.Fatalf("seed %d, %+v: %v", seed, request, err)
			}
			if found := faults(&v); len(found) > 0 {
				t.Fatalf("seed %d, %+v: %s", seed, request, strings.Join(found, "\n"))
			}
			again, _ := s.view(request)
			one, _ := v.SVG()
			if two, _ := again.SVG(); !slices.Equal(one, two) {
				t.Fatalf("seed %d, %+v: a second drawing differs", seed, request)
			}
		}
	}
}

func TestEveryElementCanBeRevealed(t *testing.T) {
	s := randomSubject(t, rand.New(rand.NewPCG(3, 1)))
	for _, e := range s.record.Model.Elements() {
		v, err := s.view(Request{Reveal: e.ID})
		if err != nil || !slices.ContainsFunc(v.Boxes, func(b *Box) bool { return b.ID == e.ID }) || len(v.Boxes) > mostBoxes+mostOutside {
			t.Errorf("%s is not among %d boxes: %v", e.ID, len(v.Boxes), err)
		}
	}
}
