package guard

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"abumi/internal/adapter/client"
	"abumi/internal/core/conformance"
	"abumi/internal/domain/harness/alert"
	"abumi/internal/domain/oversight/checkpoint"
	"abumi/internal/domain/oversight/shell"
	"abumi/internal/domain/project"
)

// change is what one tool call would do in one project.
type change struct {
	*site
	files    map[string][]byte // as they would be; nil for one that goes
	unsure   []string          // files whose content cannot be told exactly
	findings []conformance.Finding
	blocking []conformance.Finding
}

func (g *Guard) beforeTool(ctx context.Context, here *site) {
	if here != nil {
		here.announce()
	}
	g.screen(ctx)
	reached := g.reached(ctx, here)
	if len(reached) > 0 {
		reached[0].protectCommands(ctx, g.script())
	}
	changes := g.sort(ctx, here, slices.Concat(g.event.Writes, g.script().Writes))
	for _, c := range changes {
		c.protectFiles(ctx)
		c.judge(ctx)
	}
	// The verdict stands from here on, however long the conversation or the store takes.
	g.recall()
	for _, c := range changes {
		c.noteRefusal(ctx)
		c.respectLeases(ctx)
	}
	if g.denied() {
		return
	}
	if !g.script().Opaque {
		reached = nil
	}
	for _, c := range changes {
		if c.land(ctx); len(c.unsure) > 0 && !slices.Contains(reached, c.site) {
			c.watch(ctx, c.unsure)
		}
	}
	for _, s := range reached {
		s.watch(ctx, nil)
	}
}

// reached returns the projects in which the event's command starts, or to which it turns. None covers another.
func (g *Guard) reached(ctx context.Context, here *site) []*site {
	sites := []*site{here}
	var places []string
	for _, call := range g.script().Calls {
		if call.Opaque || PersonsCommand(call) != "" {
			places = append(places, call.Places()...)
		}
	}
	slices.Sort(places)
	for _, place := range slices.Compact(places) {
		if s := g.siteOf(ctx, place); s != nil && !slices.ContainsFunc(sites, func(known *site) bool { return known.covers(s) }) {
			sites = append(sites, s)
		}
	}
	return slices.DeleteFunc(sites, func(s *site) bool { return s == nil })
}

// covers reports whether a snapshot of one project has the files of another.
func (s *site) covers(other *site) bool {
	if s == nil {
		return false
	}
	inside := s.rel(other.p.Root)
	return s == other || filepath.IsLocal(inside) && !s.p.Tree.Ignored(inside+"/any file")
}

// readScript reads the event's shell command, if it has one.
func (g *Guard) readScript() shell.Script {
	if g.event.Command == "" {
		return shell.Script{}
	}
	script := checkpoint.Parse(g.host, g.event.Command, g.event.Dir)
	if g.event.PowerShell { // its programs read much alike, and its quoting does not
		return shell.Script{Calls: script.Calls, Wrappers: script.Wrappers, Hidden: script.Hidden, Opaque: true}
	}
	script.Lingers = script.Lingers || client.AsObject(g.event.Input).Bool("run_in_background")
	return script
}

// sort works out the writes, and sorts them by the project in which they really land.
func (g *Guard) sort(ctx context.Context, here *site, writes []client.Write) []*change {
	var changes []*change
	contents := map[string][]byte{}
	put := func(path string, content []byte, certainty client.Certainty) {
		if here != nil {
			here.protectUserFile(ctx, path, content, certainty)
		}
		contents[path] = content
		s := g.siteOf(ctx, path)
		if s == nil {
			return
		}
		i := slices.IndexFunc(changes, func(c *change) bool { return c.site == s })
		if i < 0 {
			i, changes = len(changes), append(changes, &change{site: s, files: map[string][]byte{}})
		}
		changes[i].put(path, content, certainty)
	}
	for _, w := range writes {
		if w.Delete {
			put(entry(w.Path), nil, client.Exact)
			continue
		}
		path := project.RealPath(w.Path)
		source := path
		if w.From != "" {
			source = entry(w.From)
		}
		before, written := contents[source]
		if !written {
			before = readFile(source)
		}
		after, certainty := w.After(before)
		if err := checkpoint.Damage(path, before, after); err != nil && g.siteOf(ctx, path) != nil {
			g.say(&g.denials, err.Error())
		}
		if source != path {
			put(source, nil, client.Exact)
		}
		if after == nil {
			after = []byte{} // nil stands for a file that goes
		}
		put(path, after, certainty)
	}
	return changes
}

// judge denies what adds a blocking finding, and holds the others for [change.land].
func (c *change) judge(ctx context.Context) {
	report, err := conformance.Added(ctx, c.rec, c.p.Scanner(), c.files, c.options())
	if err != nil {
		c.Fault(err)
		return
	}
	c.findings = report.Findings
	c.blocking = slices.DeleteFunc(slices.Clone(c.findings), func(f conformance.Finding) bool { return !c.blocks(f) })
	if len(c.blocking) == 0 {
		return
	}
	c.say(&c.denials, "this write was refused, and nothing was changed.\n"+list(c.blocking)+
		"\nMake the change in a way that keeps the rule. If the rule is wrong, call propose_change and tell the user.")
}

func (c *change) noteRefusal(ctx context.Context) {
	for _, f := range perRule(c.blocking) {
		c.remember(issue{Alert: c.raise(ctx, f.Rule, f.Severity, f.File, alert.Blocked), Key: f.Key})
	}
}

// land does what follows from a write that is let through.
func (c *change) land(ctx context.Context) {
	files := slices.Sorted(maps.Keys(c.files))
	c.enter(ctx, files)
	c.worked(files)
	c.wrote(c.p.Tree, c.files)
	// A patch inside a shell command arrives twice from some clients.
	fresh := slices.DeleteFunc(slices.Clone(c.findings), c.isOpen)
	if len(fresh) > 0 || len(c.findings) > 0 && c.event.Parent == "" {
		c.warn("this write breaks a rule that does not block. Mend it unless you have a reason not to.\n" + list(c.findings))
	}
	c.open(ctx, fresh, false)
}
