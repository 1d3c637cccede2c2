package conformance

import (
	"context"
	"slices"
	"strings"

	"abumi/internal/core/graph"
	"abumi/internal/core/rule"
	"abumi/internal/core/scan"
)

// addedChains traces from the files that gained an import. Only if one in the
// middle of chains now leads somewhere new does it look at where they could start.
func (c *change) addedChains(ctx context.Context, files []*graph.File) ([]violation, error) {
	if len(c.transitive) == 0 || c.options.Thorough {
		return c.after.judgeChains(ctx, files, c.transitive)
	}
	files = slices.DeleteFunc(files, func(f *graph.File) bool { return !gained(c.before.file(f.Path), f) })
	var near, far ruleSet
	for i := range c.transitive.all() {
		further, err := c.leadsFurther(ctx, c.record.Rules[i], files)
		switch {
		case err != nil:
			return nil, err
		case further:
			far = far.with(i)
		default:
			near = near.with(i)
		}
	}
	found, err := c.after.judgeChains(ctx, files, near)
	if err != nil || far == nil {
		return found, err
	}
	if err := c.after.scanAll(ctx); err != nil {
		return nil, err
	}
	more, err := c.after.judgeChains(ctx, c.after.graph.Files, far)
	return append(found, more...), err
}

// gained reports whether a file may count an import that it did not before.
func gained(before, after *graph.File) bool {
	if before == nil || before.Waivers || before.Generated != after.Generated {
		return true
	}
	key := func(e *scan.Edge) [3]string {
		return [3]string{e.Target + " " + e.External, strings.Join(e.Names, " "), string(e.Kind)}
	}
	had := map[[3]string]int{}
	for i := range before.Edges {
		had[key(&before.Edges[i])]++
	}
	for i := range after.Edges {
		k := key(&after.Edges[i])
		if had[k]--; had[k] < 0 {
			return true
		}
	}
	return false
}

func (c *change) leadsFurther(ctx context.Context, r *rule.Rule, files []*graph.File) (bool, error) {
	for _, f := range files {
		now, err := c.after.reach(ctx, r, f.Path)
		if err != nil {
			return false, err
		}
		if now == nil {
			continue
		}
		if then, err := c.before.reach(ctx, r, f.Path); err != nil || !slices.Equal(now, then) {
			return true, err
		}
	}
	return false, nil
}
