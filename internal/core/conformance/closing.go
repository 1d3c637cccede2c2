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
	found := c.closedAmongFiles(ctx, amongFiles)
	if amongParts == nil {
		return found, ctx.Err()
	}
	more, sure := c.closedInSummary(amongParts)
	if !sure {
		var err error
		if more, err = c.closedInScan(ctx, amongParts); err != nil {
			return nil, err
		}
	}
	return append(found, more...), ctx.Err()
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
	c.before.extendSummary(added)
	added = slices.DeleteFunc(slices.Clone(added), func(l *link) bool { return c.existed(had, l) })
	if len(added) == 0 {
		return nil, nil
	}
	unchanged := slices.DeleteFunc(slices.Clone(c.before.graph.Files), func(f *graph.File) bool { return c.changes(f.Path) })
	w := c.after.weave(newWeb(), c.after.files(c.paths), c.coarse())
	return c.closedIn(c.before.weave(w, unchanged, c.coarse()), added, (*vertex).links), nil
}

// closedInSummary reads only the files that the summary points to. It is not
// sure if there is no summary, or if one of those files no longer bears it out.
func (c *change) closedInSummary(added []*link) (found []violation, sure bool) {
	leads, ok := c.before.loadSummary(linkSummary)
	if !ok {
		return nil, false
	}
	s := search{change: c, leads: map[*link][]lead{}, web: newWeb(), proven: newWeb(), read: map[string]bool{}}
	for _, lead := range leads {
		l := s.web.link(lead.rule, lead.from, lead.to)
		s.leads[l] = append(s.leads[l], lead)
	}
	var fresh, unlisted []*link
	for _, l := range added {
		listed := s.web.link(l.from.rule, l.from.name, l.to.name)
		if !slices.ContainsFunc(s.leads[listed], func(known lead) bool { return known.file == l.edge.File }) {
			unlisted = append(unlisted, l)
		}
		if !s.confirm(listed) {
			fresh = append(fresh, l)
		}
	}
	c.before.extendSummary(unlisted)
	for _, l := range c.after.weave(s.proven, c.after.files(c.paths), c.coarse()).ordered {
		s.web.link(l.from.rule, l.from.name, l.to.name)
	}
	for _, l := range fresh {
		s.proveWay(s.web.vertex(l.to.part), s.web.vertex(l.from.part))
	}
	return c.closedIn(s.proven, fresh, (*vertex).links), !s.stale
}

// search is a walk over the summary's links, which proves those that it relies on.
type search struct {
	*change
	web    *web // what the summary says
	leads  map[*link][]lead
	proven *web // what the files that have been read say
	read   map[string]bool
	stale  bool
}

// confirm reports whether a link of the summary is there, by the files that are said to make it.
func (s *search) confirm(l *link) bool {
	holds := func() bool { return s.proven.live(l.from.rule, l.from.name, l.to.name) != nil }
	for _, lead := range s.leads[l] {
		if !holds() && !s.read[lead.file] && !s.changes(lead.file) {
			s.read[lead.file] = true
			s.after.weave(s.proven, s.after.files([]string{lead.file}), s.coarse())
		}
	}
	if holds() {
		return true
	}
	// Some other file may make the link too: the summary names only the first.
	s.stale = s.stale || slices.ContainsFunc(s.leads[l], func(known lead) bool { return !known.proposed })
	return false
}

// proveWay confirms the links of the shortest way between two parts, passing over those that prove false.
func (s *search) proveWay(from, to *vertex) {
	refuted := map[*link]bool{}
	for !s.stale {
		way := shortest(from, to, (*vertex).links, func(l *link) bool { return !refuted[l] })
		i := slices.IndexFunc(way, func(l *link) bool { return !s.confirm(l) })
		if i < 0 {
			return
		}
		refuted[way[i]] = true
	}
}
