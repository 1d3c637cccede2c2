package conformance

import "slices"

// closedInSummary reads only the files that the summary points to. It is not
// sure if one of those no longer bears the summary out.
func (c *change) closedInSummary(leads []lead, added []*link) (found []violation, sure bool) {
	s := search{change: c, leads: map[*link][]lead{}, web: newWeb(), proven: newWeb(), read: map[string]bool{}}
	for _, lead := range leads {
		l := s.web.link(lead.rule, lead.from, lead.to)
		s.leads[l] = append(s.leads[l], lead)
	}
	fresh := slices.DeleteFunc(slices.Clone(added), func(l *link) bool { return s.confirm(s.web.link(l.from.rule, l.from.name, l.to.name)) })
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
