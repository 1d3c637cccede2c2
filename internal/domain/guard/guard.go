// Package guard judges what an agent does, event by event, and drives the loop
// for an agent that never calls a tool.
//
// It judges only what a change adds, and its verdict needs nothing but the work
// tree. On a fault of its own it lets the agent go on, and tells the user.
package guard

import (
	"context"
	"slices"
	"strings"
	"sync"

	"abumi/internal/adapter/client"
	"abumi/internal/domain/project"
)

// voice starts all that the guard says, so that it knows its own words when they come back as a prompt.
const voice = "abumi: "

// Guard handles one event.
type Guard struct {
	host  *project.Host
	event client.Event
	talk  *conversation    // opened with the first site
	sites map[string]*site // by root; nil for a project that is not guarded

	mu                               sync.Mutex
	denials, context, retry, notices []string
}

// New returns the guard for an event.
func New(host *project.Host, event client.Event) *Guard {
	return &Guard{host: host, event: event, sites: map[string]*site{}}
}

// Run handles the event. Outside a project with a record it does nothing.
func (g *Guard) Run(ctx context.Context) {
	here := g.siteOf(g.event.Dir)
	switch g.event.Moment {
	case client.BeforeTool:
		g.beforeTool(ctx, here)
	case client.AfterTool:
		g.afterTool(ctx, here)
	case client.Prompt:
		g.prompt(ctx, here)
	case client.Stop:
		g.stop(ctx)
	case client.End:
		g.end(ctx)
	case client.Start:
		g.tidy(here)
	}
	if g.talk == nil {
		return
	}
	g.deliver(ctx)
	for _, s := range g.sites {
		if s != nil {
			s.close(ctx)
		}
	}
	if err := g.talk.close(); err != nil {
		g.Fault(err)
	}
}

// deliver tells the model what has been waiting for an event that reaches it.
func (g *Guard) deliver(ctx context.Context) {
	if g.event.DropsContext || g.event.Moment == client.Stop || g.event.Moment == client.End {
		return
	}
	g.say(&g.context, g.talk.Waiting...)
	g.talk.Waiting = nil
	for root, memo := range g.talk.Sites {
		if len(memo.Entering) == 0 {
			continue
		}
		if s := g.siteOf(root); s != nil {
			s.introduce(ctx)
		}
	}
}

// Answer returns what there is to say so far. It may be called while Run is still at work.
func (g *Guard) Answer() client.Answer {
	g.mu.Lock()
	defer g.mu.Unlock()
	join := func(parts []string) string {
		if len(parts) == 0 {
			return ""
		}
		return voice + strings.Join(parts, "\n\n")
	}
	return client.Answer{Deny: join(g.denials), Context: join(g.context), SendBack: join(g.retry), Notice: join(g.notices)}
}

// Fault tells the user that the guard could not do all of its job.
func (g *Guard) Fault(err error) {
	g.say(&g.notices, "the guard could not do all its checks, and lets the agent go on (`abumi doctor` looks into it): "+err.Error())
}

func (g *Guard) say(to *[]string, parts ...string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, part := range parts {
		if !slices.Contains(*to, part) {
			*to = append(*to, part)
		}
	}
}

// warn tells the model at the first event that reaches it. The text is kept
// unsealed until then, so it must hold nothing that an agent or a person wrote.
func (g *Guard) warn(part string) {
	const most = 20
	if !slices.Contains(g.talk.Waiting, part) && len(g.talk.Waiting) < most {
		g.talk.Waiting = append(g.talk.Waiting, part)
	}
}

func (g *Guard) denied() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return len(g.denials) > 0
}
