package conformance

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"abumi/internal/base/lists"
	"abumi/internal/base/text"
	"abumi/internal/core/conformance/baseline"
	"abumi/internal/core/rule"
)

// mostCycles is how many cycles are shown for one tangle. Tracing one costs as much as the tangle is large.
const mostCycles = 20

// judgeCycles gives a violation for each link of the whole graph's web that lies on a cycle.
// Which cycles there are changes with every link; whether a link is on one seldom does, so that is what a baseline keeps.
func (v *view) judgeCycles(w *web) []violation {
	if slices.ContainsFunc(w.ordered, func(l *link) bool { return l.excuses != nil }) {
		w.untangle(func(*link) bool { return true })
		for _, l := range w.ordered {
			for _, x := range l.excuses {
				if l.from.tangle == l.to.tangle {
					v.use(x, v.record.Rules[l.from.rule])
				}
			}
		}
	}
	w.untangle((*link).counts)
	var found []violation
	for _, l := range w.ordered {
		if l.shown != nil && l.from.tangle == l.to.tangle {
			found = append(found, v.onCycle(l))
		}
	}
	return found
}

func (e *engine) onCycle(l *link) violation {
	r := e.record.Rules[l.from.rule]
	return violation{
		rule: r, key: baseline.Key{Rule: r.Name, Where: l.from.name, Subject: l.to.name}, link: l,
		Breach: rule.Breach{File: l.shown.File, Line: l.shown.Line, Column: l.shown.Column},
	}
}

// foldCycles words the violations on cycles so that each cycle is shown once, at
// the link most likely to be the mistake: one that the model lacks, with few imports.
func foldCycles(violations []violation) []violation {
	var folded []violation
	var open []*violation
	for i := range violations {
		if v := &violations[i]; v.link == nil {
			folded = append(folded, *v)
		} else {
			open = append(open, v)
		}
	}
	slices.SortStableFunc(open, func(a, b *violation) int {
		return cmp.Or(lists.TrueFirst(!a.link.declared, !b.link.declared), cmp.Compare(a.link.imports, b.link.imports))
	})
	covered := map[*link]bool{}
	type tally struct{ shown, hidden, last int }
	tangles := map[part]*tally{}
	for _, v := range open {
		if covered[v.link] {
			continue
		}
		id := part{v.link.from.tangle, v.rule.Name}
		t := cmp.Or(tangles[id], &tally{})
		if tangles[id] = t; t.shown == mostCycles {
			t.hidden++
			continue
		}
		cycle := v.link.cycle()
		for _, l := range cycle {
			covered[l] = true
		}
		t.shown, t.last, folded = t.shown+1, len(folded), append(folded, v.explainCycle(cycle))
	}
	for _, t := range tangles {
		if t.hidden > 0 {
			folded[t.last].Message += fmt.Sprintf(" (this tangle has %s on cycles not shown)", text.Count(t.hidden, "more dependency"))
		}
	}
	return folded
}

// cycle returns the shortest cycle that starts with the link, which must be on one.
func (l *link) cycle() []*link {
	inTangle := func(next *link) bool { return next.counts() && next.to.tangle == l.to.tangle }
	return append([]*link{l}, shortest(l.to, l.from, (*vertex).links, inTangle)...)
}

func (v violation) explainCycle(cycle []*link) violation {
	const mostNamed = 12
	names := []string{v.link.from.name}
	for i, l := range cycle {
		if i < mostNamed || i == len(cycle)-1 {
			names = append(names, l.to.name)
		} else if i == mostNamed {
			names = append(names, "…")
		}
		v.chain = append(v.chain, stepOf(cmp.Or(l.shown, l.edge)))
	}
	v.Message = "import cycle: " + strings.Join(names, " -> ")
	v.Fix = fmt.Sprintf("remove the dependency of %s on %s (%s), or move what they share to a place that both may import",
		v.link.from.name, v.link.to.name, text.Count(v.link.imports, "import"))
	return v
}
