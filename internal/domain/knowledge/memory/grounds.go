package memory

import (
	"cmp"
	"slices"

	"abumi/internal/base/fault"
	"abumi/internal/base/lists"
	"abumi/internal/base/text"
)

// Grounds are the reasons to trust a memory and the reasons not to. A person can
// verify it once they are complete.
type Grounds struct {
	Evidence   []string `json:"evidence,omitempty"`
	Sources    []string `json:"sources,omitempty"` // the tool results or traces behind the evidence
	Objections []Point  `json:"objections,omitempty"`
	Unverified []Point  `json:"unverified,omitempty"`
	AppliesTo  string   `json:"appliesTo,omitempty"`
}

// Point is a doubt, and its answer once it has one.
type Point struct {
	Text   string `json:"text"`
	Answer string `json:"answer,omitempty"`
}

const (
	maxGround  = 2000
	maxGrounds = 20 // of each sort
)

// add takes in what is new in more. It reports whether that puts a verification in question.
func (g *Grounds) add(more Grounds) (doubted bool, err error) {
	tidy := func(s string) string {
		err = cmp.Or(err, within("evidence, source, objection or scope", s, maxGround))
		return cleanLine(s)
	}
	if max(len(g.Evidence)+len(more.Evidence), len(g.Sources)+len(more.Sources),
		len(g.Objections)+len(more.Objections), len(g.Unverified)+len(more.Unverified)) > maxGrounds {
		return false, fault.Invalid.Errorf("a memory can have %d each of evidence, sources, objections and unverified points: supersede it with a summary", maxGrounds)
	}
	for _, s := range more.Evidence {
		g.Evidence = lists.AppendNew(g.Evidence, tidy(s))
	}
	for _, s := range more.Sources {
		g.Sources = lists.AppendNew(g.Sources, tidy(s))
	}
	raise := func(points, more []Point) []Point {
		for _, p := range more {
			p = Point{tidy(p.Text), tidy(p.Answer)}
			if p.Text != "" && !slices.ContainsFunc(points, func(old Point) bool { return old.Text == p.Text }) {
				points, doubted = append(points, p), true
			}
		}
		return points
	}
	g.Objections, g.Unverified = raise(g.Objections, more.Objections), raise(g.Unverified, more.Unverified)
	if scope := tidy(more.AppliesTo); scope != "" && scope != g.AppliesTo {
		g.AppliesTo, doubted = scope, true
	}
	return doubted, err
}

// open returns the doubts that have no answer.
func (g Grounds) open() []Point {
	return slices.DeleteFunc(g.doubts(), func(p Point) bool { return p.Answer != "" })
}

// Missing lists what stands between the memory and its verification.
func (g Grounds) Missing() []string {
	var missing []string
	if len(g.Evidence) == 0 {
		missing = append(missing, "evidence")
	}
	if len(g.Sources) == 0 {
		missing = append(missing, "the tool result or trace behind it")
	}
	if g.AppliesTo == "" {
		missing = append(missing, "where it applies")
	}
	for _, p := range g.open() {
		missing = append(missing, "an answer to "+text.Quote(text.Clip(p.Text, 80)))
	}
	return missing
}
