package conformance

import (
	"context"
	"slices"
	"strings"

	"abumi/internal/core/graph"
	"abumi/internal/core/rule"
	"abumi/internal/core/scan"
)

// tracer follows the chains of one transitive rule. It reads only the files that they can run through.
type tracer struct {
	*view
	route
	index   int // of the rule
	rule    *rule.Rule
	check   rule.ChainCheck
	stops   map[*place]*stop
	pending []*stop // found, with their own imports still to follow
	ends    []*stop
}

// route narrows a search for chains. A nil function lets everything pass.
type route struct {
	start   func(*scan.Edge) bool         // the imports that a chain may start with
	through func(rule int, p *place) bool // the places that it may run through
}

// stop is a file, folder or package on the way.
type stop struct {
	*place
	end    bool   // it is one of the rule's targets
	class  string // of an end
	hither []*hop
	// onward starts the shortest way to an end of the first class that can be reached, and of the last.
	onward [2]*hop
}

type hop struct {
	edge     *scan.Edge
	from, to *stop
}

func (v *view) tracer(index int, narrow route) *tracer {
	r := v.record.Rules[index]
	return &tracer{view: v, route: narrow, index: index, rule: r, check: r.Check.(rule.ChainCheck), stops: map[*place]*stop{}}
}

// follow appends a hop for each import of the file that a chain can take, and that only picks if it is not nil.
func (t *tracer) follow(f *graph.File, from *stop, only func(*scan.Edge) bool, hops []*hop) []*hop {
	here := &t.at(f.Path).Node
	for edge, p := range t.imports(f) {
		if (only == nil || only(edge)) && t.rule.SeesEdge(here, &p.Node, edge) {
			if to := t.stopAt(p); to != nil {
				hops = append(hops, &hop{edge, from, to})
			}
		}
	}
	return hops
}

// stopAt returns nil where a chain cannot go: to another package, or into the
// rule's scope, from where the rest of it is a shorter chain.
func (t *tracer) stopAt(p *place) *stop {
	s, known := t.stops[p]
	switch {
	case known:
		return s
	case t.check.Targets().Has(&p.Node):
		s = &stop{place: p, end: true, class: t.check.Class(&p.Node)}
		t.ends = append(t.ends, s)
	case p.Package == "" && !t.check.Scope().Has(&p.Node) && (t.through == nil || t.through(t.index, p)):
		s = &stop{place: p}
		t.pending = append(t.pending, s)
	}
	t.stops[p] = s
	return s
}

// explore goes forward from the pending stops as far as chains lead, and then back from the ends.
func (t *tracer) explore(ctx context.Context) error {
	var hops []*hop
	for ; len(t.pending) > 0 && ctx.Err() == nil; t.pending = t.pending[1:] {
		s := t.pending[0]
		hops = hops[:0]
		for _, f := range t.files(t.reached(s.place)) {
			if t.rule.Sees(&t.at(f.Path).Node, f) {
				hops = t.follow(f, s, nil, hops)
			}
		}
		for _, h := range hops {
			h.to.hither = append(h.to.hither, h)
		}
	}
	slices.SortStableFunc(t.ends, func(a, b *stop) int { return strings.Compare(a.class, b.class) })
	t.spread(0)
	slices.Reverse(t.ends)
	t.spread(1)
	return ctx.Err()
}

// reached returns the files that an import of the place brings in.
func (v *view) reached(p *place) []string {
	if p.Folder == "" {
		return []string{p.Path}
	}
	return v.scanner.Reached(scan.Edge{Target: p.Folder, Anchor: p.Path})
}

// spread sets onward[way] breadth first from each class of ends in turn. A stop keeps the first that gets to it.
func (t *tracer) spread(way int) {
	var queue []*stop
	for i, end := range t.ends {
		if queue = append(queue, end); i+1 < len(t.ends) && t.ends[i+1].class == end.class {
			continue
		}
		for ; len(queue) > 0; queue = queue[1:] {
			for _, h := range queue[0].hither {
				if h.from.onward[way] == nil {
					h.from.onward[way] = h
					queue = append(queue, h.from)
				}
			}
		}
	}
}

// way returns the hops from a stop to its end; nil if it reaches none.
func (s *stop) way(way int) (hops []*hop) {
	for h := s.onward[way]; h != nil; h = h.to.onward[way] {
		hops = append(hops, h)
	}
	return hops
}
