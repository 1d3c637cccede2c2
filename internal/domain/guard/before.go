package guard

import (
	"context"
	"maps"
	"slices"

	"abumi/internal/adapter/client"
	"abumi/internal/core/conformance"
	"abumi/internal/domain/alert"
	"abumi/internal/domain/project"
	"abumi/internal/domain/shell"
)

// change is what one tool call would do in one project.
type change struct {
	*site
	files    map[string][]byte // as they would be; nil for one that goes
	unsure   []string          // files whose content cannot be told exactly
	findings []conformance.Finding
}

func (g *Guard) beforeTool(ctx context.Context, here *site) {
	writes, script := g.event.Writes, g.script()
	if here != nil {
		here.announce()
		here.protectCommands(ctx, script)
	}
	changes := g.sort(ctx, here, append(writes, script.Writes...))
	for _, c := range changes {
		c.protectFiles(ctx)
		c.judge(ctx)
	}
	// The verdict stands from here on, however long the store takes.
	for _, c := range changes {
		c.respectLeases(ctx)
	}
	if g.denied() {
		return
	}
	for _, c := range changes {
		c.land(ctx)
	}
	if script.Opaque && here != nil {
		here.watch(ctx, nil)
	}
	for _, c := range changes {
		if len(c.unsure) > 0 && (!script.Opaque || c.site != here) {
			c.watch(ctx, c.unsure)
		}
	}
}

// script reads the event's shell command, if it has one.
func (g *Guard) script() shell.Script {
	if g.event.Command == "" {
		return shell.Script{}
	}
	script := shell.Read(g.event.Command, g.event.Dir, g.host.Getenv("HOME"))
	if g.event.PowerShell { // its programs read much alike, and its quoting does not
		return shell.Script{Calls: script.Calls, Opaque: true}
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
		s := g.siteOf(path)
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
		if source != path {
			put(source, nil, client.Exact)
		}
		put(path, append([]byte{}, after...), certainty)
	}
	return changes
}

// judge denies what adds a blocking finding, and holds the others for [change.land].
func (c *change) judge(ctx context.Context) {
	report, err := conformance.Added(ctx, c.rec, c.p.Scanner(), c.files, conformance.Options{Now: c.p.Now(), RefuseNewWaivers: true})
	if err != nil {
		c.Fault(err)
		return
	}
	c.findings = report.Findings
	blocking := slices.DeleteFunc(slices.Clone(c.findings), func(f conformance.Finding) bool { return !c.blocks(f) })
	if len(blocking) == 0 {
		return
	}
	c.say(&c.denials, "this write was refused, and nothing was changed.\n"+list(blocking)+
		"\nMake the change in a way that keeps the rule. If the rule is wrong, call propose_change and tell the user.")
	for _, f := range perRule(blocking) {
		c.remember(issue{Alert: c.raise(ctx, f.Rule, f.Severity, f.File, alert.Blocked), Key: f.Key})
	}
}

// land does what follows from a write that is let through.
func (c *change) land(ctx context.Context) {
	files := slices.Sorted(maps.Keys(c.files))
	c.enter(ctx, files)
	c.worked(files)
	c.claim(c.files)
	// A patch inside a shell command arrives twice from some clients.
	fresh := slices.DeleteFunc(slices.Clone(c.findings), c.isOpen)
	if len(fresh) > 0 || len(c.findings) > 0 && c.event.Parent == "" {
		c.warn("this write breaks a rule that does not block. Mend it unless you have a reason not to.\n" + list(c.findings))
	}
	c.open(ctx, fresh, false)
}
