package conformance

import (
	"context"

	"abumi/internal/core/graph"
	"abumi/internal/core/scan"
)

// judgeChains finds the chains of two or more imports that start in the files.
func (v *view) judgeChains(ctx context.Context, files []*graph.File, rules ruleSet, narrow route) ([]violation, error) {
	starts := map[int][]*graph.File{}
	for _, f := range files {
		for i := range common(v.at(f.Path).scope, rules) {
			if sees(v.record.Rules[i], v.at(f.Path), f) {
				starts[i] = append(starts[i], f)
			}
		}
	}
	var found []violation
	for i := range rules.all() {
		t := v.tracer(i, narrow)
		var first []*hop
		for _, f := range starts[i] {
			first = t.follow(f, &stop{place: v.at(f.Path)}, t.start, first)
		}
		if err := t.explore(ctx); err != nil {
			return nil, err
		}
		for _, h := range first {
			if next, ok := t.judge(h); ok {
				found = v.add(found, next)
			}
		}
	}
	return found, nil
}

// judge returns the violation that starts with the hop, if there is one.
func (t *tracer) judge(first *hop) (violation, bool) {
	from := &first.from.Node
	for way := range first.to.onward {
		rest := first.to.way(way)
		if rest == nil {
			break
		}
		if end := &rest[len(rest)-1].to.Node; !t.check.Allows(from, end) && t.rule.SeesImport(from, end, scan.Static) {
			b := t.check.Explain(from, end)
			b.Message += ", and this import leads there"
			b.Fix = "break the chain at one of its imports"
			found := atImport(t.rule, first.edge, first.to.Name(), b)
			found.chain = []Step{stepOf(first.edge)}
			for _, h := range rest {
				found.chain = append(found.chain, stepOf(h.edge))
			}
			return found, true
		}
	}
	return violation{}, false
}

// reach returns classes of the ends that chains through the file come to, among them the first and the last.
func (t *tracer) reach(ctx context.Context, f *graph.File) (classes []string, err error) {
	if f == nil {
		return nil, nil
	}
	here := t.at(f.Path)
	if t.check.Scope().Has(&here.Node) || t.check.Targets().Has(&here.Node) || !t.rule.Sees(&here.Node, f) {
		return nil, nil
	}
	first := t.follow(f, &stop{place: here}, t.start, nil)
	err = t.explore(ctx)
	for _, h := range first {
		for way := range h.to.onward {
			hops := append([]*hop{h}, h.to.way(way)...)
			if last := hops[len(hops)-1].to; last.end {
				classes = append(classes, last.class)
			}
		}
	}
	return classes, err
}
