package conformance

import (
	"context"
	"slices"

	"abumi/internal/core/graph"
)

// closedCycles finds the links that the change makes and that lie on a cycle.
// Every new cycle has one. One more import on a link that was there is not new.
func (c *change) closedCycles(ctx context.Context) ([]violation, error) {
	if len(c.cycles) == 0 {
		return nil, nil
	}
	if c.options.Thorough {
		return c.closedInWhole(ctx)
	}
	had := c.before.weave(newWeb(), c.before.files(c.paths), c.cycles)
	coarse := c.coarse()
	var amongFiles, amongParts []*link
	for _, l := range c.after.weave(newWeb(), c.after.files(c.paths), c.cycles).ordered {
		switch {
		case l.shown == nil || c.existed(had, l):
		case coarse.has(l.from.rule):
			amongParts = append(amongParts, l)
		default:
			amongFiles = append(amongFiles, l)
		}
	}
	found, err := c.closedAmongParts(ctx, amongParts)
	if err != nil {
		return nil, err
	}
	return append(found, c.closedAmongFiles(ctx, amongFiles)...), ctx.Err()
}

// closedAmongParts goes by the summary if it can, and leaves that knowing of the change.
func (c *change) closedAmongParts(ctx context.Context, added []*link) ([]violation, error) {
	proposed := c.proposedLeads()
	if proposed == nil {
		return nil, nil
	}
	leads, ok := c.before.loadSummary(linkSummary)
	if ok {
		if found, sure := c.closedInSummary(leads, added); sure {
			c.before.extendSummary(slices.DeleteFunc(proposed, func(l lead) bool { return slices.Contains(leads, l) }))
			return found, nil
		}
	}
	if added == nil {
		return nil, nil
	}
	defer c.before.extendSummary(proposed)
	return c.closedInScan(ctx, added)
}

// proposedLeads lists each link that a file makes only after the change, also if another file already made it.
func (c *change) proposedLeads() (leads []lead) {
	for _, f := range c.after.files(c.paths) {
		had := c.before.weave(newWeb(), c.before.files([]string{f.Path}), c.coarse())
		has := c.after.weave(newWeb(), []*graph.File{f}, c.coarse()).ordered
		has = slices.DeleteFunc(has, func(l *link) bool { return had.live(l.from.rule, l.from.name, l.to.name) != nil })
		leads = append(leads, c.leadsOf(has, true)...)
	}
	return leads
}

// existed reports whether a web of the code before the change has the link, under the names of that time.
func (c *change) existed(before *web, l *link) bool {
	return before.live(l.from.rule, l.from.name, l.to.name) != nil ||
		before.live(l.from.rule, c.former(l.from.name), c.former(l.to.name)) != nil
}

func (c *change) closedInWhole(ctx context.Context) ([]violation, error) {
	w := c.after.weave(newWeb(), c.after.graph.Files, c.cycles)
	found := c.after.judgeCycles(w)
	if found == nil {
		return nil, nil
	}
	if err := c.before.scanAll(ctx); err != nil {
		return nil, err
	}
	had := c.before.weave(newWeb(), c.before.graph.Files, c.cycles)
	return slices.DeleteFunc(found, func(v violation) bool { return c.existed(had, v.link) }), nil
}

// closedAmongFiles searches from each new link, and reads a file when it gets there.
func (c *change) closedAmongFiles(ctx context.Context, added []*link) []violation {
	w, read := newWeb(), map[*vertex]bool{}
	out := func(v *vertex) []*link {
		if !read[v] && ctx.Err() == nil {
			read[v] = true
			c.after.weave(w, c.after.files([]string{v.name}), ruleSet{}.with(v.rule))
		}
		return v.out
	}
	for _, l := range added {
		out(w.vertex(l.from.part))
	}
	return c.closedIn(w, added, out)
}

// closedIn returns a violation for each of the added links that is on a cycle in w, which has them all.
func (c *change) closedIn(w *web, added []*link, out func(*vertex) []*link) []violation {
	var found []violation
	for _, l := range added {
		if l = w.live(l.from.rule, l.from.name, l.to.name); shortest(l.to, l.from, out, (*link).counts) != nil {
			found = append(found, c.onCycle(l))
		}
	}
	return found
}

// closedInScan scans the code as it is, and leaves a summary for the next write.
func (c *change) closedInScan(ctx context.Context, added []*link) ([]violation, error) {
	if err := c.before.scanAll(ctx); err != nil {
		return nil, err
	}
	had := c.before.weave(newWeb(), c.before.graph.Files, c.coarse())
	c.before.saveSummary(linkSummary, c.leadsOf(had.ordered, false))
	added = slices.DeleteFunc(slices.Clone(added), func(l *link) bool { return c.existed(had, l) })
	if len(added) == 0 {
		return nil, nil
	}
	unchanged := slices.DeleteFunc(slices.Clone(c.before.graph.Files), func(f *graph.File) bool { return c.changes(f.Path) })
	w := c.after.weave(newWeb(), c.after.files(c.paths), c.coarse())
	return c.closedIn(c.before.weave(w, unchanged, c.coarse()), added, (*vertex).links), nil
}
