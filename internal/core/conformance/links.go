package conformance

import (
	"iter"
	"slices"

	"abumi/internal/core/graph"
	"abumi/internal/core/rule"
	"abumi/internal/core/scan"
)

// part names an element, folder or file as one rule against cycles sees it.
type part struct {
	rule int
	name string
}

// link is the dependency of one part on another, however many imports make it up.
type link struct {
	from, to *vertex
	edge     *scan.Edge // the first import that no waiver excuses; nil if there is none
	shown    *scan.Edge // the first of those in the paths that were asked for
	imports  int
	excuses  []*excuse
	declared bool // in the model
}

// vertex is a part with its links.
type vertex struct {
	part
	out []*link

	tangle     int // the same for parts that reach each other
	order, low int // for [web.untangle]
}

// web holds the links among parts, for all the rules against cycles.
type web struct {
	vertices map[part]*vertex
	links    map[[2]*vertex]*link
	ordered  []*link
}

func newWeb() *web { return &web{vertices: map[part]*vertex{}, links: map[[2]*vertex]*link{}} }

func (w *web) vertex(p part) *vertex {
	v := w.vertices[p]
	if v == nil {
		v = &vertex{part: p}
		w.vertices[p] = v
	}
	return v
}

// link returns the link between two parts, adding it if need be.
func (w *web) link(rule int, a, b string) *link {
	ends := [2]*vertex{w.vertex(part{rule, a}), w.vertex(part{rule, b})}
	l := w.links[ends]
	if l == nil {
		l = &link{from: ends[0], to: ends[1]}
		w.links[ends], w.ordered, l.from.out = l, append(w.ordered, l), append(l.from.out, l)
	}
	return l
}

// live returns the link between two parts if an import that counts makes it, or nil.
func (w *web) live(rule int, a, b string) *link {
	if l := w.links[[2]*vertex{w.vertices[part{rule, a}], w.vertices[part{rule, b}]}]; l != nil && l.edge != nil {
		return l
	}
	return nil
}

// weave adds the links that the files make under the rules.
func (v *view) weave(w *web, files []*graph.File, rules ruleSet) *web {
	for _, f := range files {
		from := v.at(f.Path)
		for i := range common(from.scope, rules) {
			if sees(v.record.Rules[i], from, f) {
				v.weaveFile(w, f, from, i)
			}
		}
	}
	return w
}

func (v *view) weaveFile(w *web, f *graph.File, from *place, i int) {
	r := v.record.Rules[i]
	c := r.Check.(rule.CycleCheck)
	wanted := v.wanted(f.Path)
	var l *link // imports of one part tend to stand together
	for edge, to := range v.inward(f, c.AmongFiles()) {
		a, b, ok := c.Parts(&from.Node, &to.Node)
		if !ok || !r.SeesEdge(&from.Node, &to.Node, edge) {
			continue
		}
		if l == nil || l.to.name != b || l.from.name != a {
			l = w.link(i, a, b)
		}
		if f.Waivers {
			if x := v.excuseFor(r, f.Path, edge.Line); x != nil {
				l.excuses = append(l.excuses, x)
				continue
			}
		}
		if l.imports++; l.edge == nil {
			l.edge, l.declared = edge, rule.Declares(from.Element, to.Element)
		}
		if l.shown == nil && wanted {
			l.shown = edge
		}
	}
}

// inward yields the imports that stay in the project. With eachFile, one of a folder comes once for each file in that.
func (v *view) inward(f *graph.File, eachFile bool) iter.Seq2[*scan.Edge, *place] {
	return func(yield func(*scan.Edge, *place) bool) {
		for i, to := range v.placed(f) {
			switch edge := &f.Edges[i]; {
			case edge.Target == "":
			case edge.Anchor == "" || !eachFile:
				if !yield(edge, to) {
					return
				}
			default:
				for _, path := range v.scanner.Reached(*edge) {
					if !yield(edge, v.at(path)) {
						return
					}
				}
			}
		}
	}
}

// untangle gives the parts that reach each other over links that count the same tangle, by Tarjan's algorithm.
func (w *web) untangle(counts func(*link) bool) {
	for _, v := range w.vertices {
		v.tangle, v.order = 0, 0
	}
	var stack []*vertex
	var visit func(v *vertex)
	visited := 0
	visit = func(v *vertex) {
		visited++
		v.order, v.low = visited, visited
		depth := len(stack)
		stack = append(stack, v)
		for _, l := range v.out {
			if !counts(l) {
				continue
			}
			if l.to.order == 0 {
				visit(l.to)
			}
			if l.to.tangle == 0 {
				v.low = min(v.low, l.to.low)
			}
		}
		if v.low == v.order {
			for _, member := range stack[depth:] {
				member.tangle = v.order
			}
			stack = stack[:depth]
		}
	}
	for _, l := range w.ordered {
		if l.from.order == 0 {
			visit(l.from)
		}
	}
}

// shortest returns the fewest links that lead from one vertex to another, or nil if none do.
func shortest(from, to *vertex, out func(*vertex) []*link, counts func(*link) bool) []*link {
	came := map[*vertex]*link{from: nil}
	for queue := []*vertex{from}; len(queue) > 0 && came[to] == nil; queue = queue[1:] {
		for _, l := range out(queue[0]) {
			if _, seen := came[l.to]; !seen && counts(l) {
				came[l.to], queue = l, append(queue, l.to)
			}
		}
	}
	var way []*link
	for l := came[to]; l != nil; l = came[l.from] {
		way = append(way, l)
	}
	slices.Reverse(way)
	return way
}

func (v *vertex) links() []*link { return v.out }
func (l *link) counts() bool     { return l.edge != nil }
