package conformance

import (
	"context"
	"slices"
	"strings"
	"sync"

	"abumi/internal/core/graph"
	"abumi/internal/core/scan"
	"abumi/internal/core/tree"
)

// addedChains traces from the imports that the files gained. Only if one in the
// middle of chains now leads somewhere new does it look at where those could start.
func (c *change) addedChains(ctx context.Context, files []*graph.File) ([]violation, error) {
	if len(c.transitive) == 0 || c.options.Thorough {
		return c.after.judgeChains(ctx, files, c.transitive, route{})
	}
	gains := map[string]func(*scan.Edge) bool{}
	for _, f := range files {
		gains[f.Path] = gained(c.before.file(f.Path), f)
	}
	narrow := route{start: func(e *scan.Edge) bool { return gains[e.File](e) }, through: c.leadsToEnds(ctx)}
	var near, far ruleSet
	for i := range c.transitive.all() {
		further, err := c.leadsFurther(ctx, i, files, narrow)
		switch {
		case err != nil:
			return nil, err
		case further:
			far = far.with(i)
		default:
			near = near.with(i)
		}
	}
	found, err := c.after.judgeChains(ctx, files, near, narrow)
	if err != nil || far == nil {
		return found, err
	}
	c.before.dropSummary(reachSummary)
	if err := c.after.scanAll(ctx); err != nil {
		return nil, err
	}
	more, err := c.after.judgeChains(ctx, c.after.graph.Files, far, route{})
	return append(found, more...), err
}

// gained picks the imports of a file that lead where it may not have led before, or not as often.
func gained(before, after *graph.File) func(*scan.Edge) bool {
	if before == nil || before.Waivers || before.Generated != after.Generated {
		return func(*scan.Edge) bool { return true }
	}
	key := func(e *scan.Edge) [3]string {
		return [3]string{e.Target + e.External, strings.Join(e.Names, " "), string(e.Kind)}
	}
	had, more := map[[3]string]int{}, map[string]bool{}
	for i := range before.Edges {
		had[key(&before.Edges[i])]++
	}
	for i := range after.Edges {
		k := key(&after.Edges[i])
		if had[k]--; had[k] < 0 {
			more[k[0]] = true
		}
	}
	return func(e *scan.Edge) bool { return more[e.Target+e.External] }
}

// leadsFurther reports whether a file that chains can run through has gained a way to a new class of ends.
func (c *change) leadsFurther(ctx context.Context, rule int, files []*graph.File, narrow route) (bool, error) {
	for _, f := range files {
		now, err := c.after.tracer(rule, narrow).reach(ctx, f)
		if err != nil {
			return false, err
		}
		if now == nil {
			continue
		}
		then, err := c.before.tracer(rule, route{through: narrow.through}).reach(ctx, c.before.file(f.Path))
		if err != nil || then == nil || slices.Min(now) < slices.Min(then) || slices.Max(now) > slices.Max(then) {
			return true, err
		}
	}
	return false, nil
}

// leadsToEnds returns a test for the files and folders from which a rule's ends could be
// reached before the change, and for those that it changes. No other is worth reading.
func (c *change) leadsToEnds(ctx context.Context) func(rule int, p *place) bool {
	leading := sync.OnceValue(func() map[part]bool {
		leads, ok := c.before.loadSummary(reachSummary)
		if !ok {
			leads = c.before.surveyReach(ctx)
		}
		set := make(map[part]bool, len(leads))
		for _, l := range leads {
			set[part{l.rule, l.from}], set[part{l.rule, tree.Parent(l.from)}] = true, true
		}
		return set
	})
	changed := map[string]bool{}
	for _, p := range c.paths {
		changed[p], changed[tree.Parent(p)] = true, true
	}
	return func(rule int, p *place) bool { return changed[p.Name()] || leading()[part{rule, p.Name()}] }
}

// surveyReach scans the code for all that leads to the ends of each transitive rule, and leaves that as a summary.
// It fails only when ctx ends or the tree cannot be listed, and then gives nothing.
func (v *view) surveyReach(ctx context.Context) (leads []lead) {
	if v.scanAll(ctx) != nil {
		return nil
	}
	for i := range v.transitive.all() {
		t := v.tracer(i, route{})
		for _, f := range v.graph.Files {
			t.stopAt(v.at(f.Path))
		}
		if t.explore(ctx) != nil {
			return nil
		}
		for p, s := range t.stops {
			if s != nil && s.onward[0] != nil && p.Folder == "" {
				leads = append(leads, lead{rule: i, from: p.Path})
			}
		}
	}
	v.saveSummary(reachSummary, leads)
	return leads
}

// oldChains finds the chains that there were before the change, among those that start as the found ones do.
func (c *change) oldChains(ctx context.Context, found []violation) ([]violation, error) {
	starts := map[string]bool{}
	for _, v := range found {
		starts[v.key.Subject], starts[c.former(v.key.Subject)] = true, true
	}
	alike := route{start: func(e *scan.Edge) bool { return starts[e.Target] }}
	return c.before.judgeChains(ctx, c.before.files(c.formerFiles(found)), c.transitive, alike)
}
