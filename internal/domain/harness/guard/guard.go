// Package guard judges what an agent does, event by event, and drives the loop
// for an agent that never calls a tool.
//
// It judges only what a change adds, and its verdict needs nothing but the work
// tree. On a fault of its own it lets the agent go on, and tells the user.
package guard

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"abumi/internal/adapter/client"
	"abumi/internal/adapter/trace"
	"abumi/internal/base/process"
	"abumi/internal/domain/oversight/shell"
	"abumi/internal/domain/project"
)

// voice starts all that the guard says, so that it knows its own words when they come back as a prompt.
const voice = "abumi: "

// Guard handles one event.
type Guard struct {
	host  *project.Host
	event client.Event
	key   string           // names the conversation
	talk  *conversation    // nil until it is recalled
	sites map[string]*site // by root; nil for a project that is not guarded
	here  *site            // that of the event's folder, or nil

	script  func() shell.Script // the event's shell command
	helpers sync.WaitGroup

	mu                                     sync.Mutex
	denials, asks, context, retry, notices []string
}

// New returns the guard for an event.
func New(host *project.Host, event client.Event) *Guard {
	g := &Guard{host: host, event: event, key: nameFor(event.Client, cmp.Or(event.Session, event.Dir)), sites: map[string]*site{}}
	g.script = sync.OnceValue(g.readScript)
	return g
}

// Run handles the event. Outside a project with a record it does nothing.
func (g *Guard) Run(ctx context.Context) { g.traced(ctx, g.run) }

func (g *Guard) run(ctx context.Context) {
	defer g.finish()
	if g.onlyReads() {
		g.screenRead(ctx)
		return
	}
	_, opening := trace.Start(ctx, trace.Setup, "open the project", nil)
	here := g.siteOf(ctx, g.event.Dir)
	opening.End("opened", nil)
	g.here = here
	if g.event.Moment != client.BeforeTool {
		g.recall()
	}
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
}

// finish also runs after a panic: a lock that is left to the collector would end the process.
func (g *Guard) finish() {
	if g.helpers.Wait(); g.talk == nil {
		return
	}
	if err := g.talk.close(); err != nil {
		g.Fault(err)
	}
}

// recall opens the conversation, if it has been in a guarded project. It may wait for a sub-agent's event.
func (g *Guard) recall() {
	var guarded []*site
	for _, s := range g.sites {
		if s != nil {
			guarded = append(guarded, s)
		}
	}
	if g.talk != nil || len(guarded) == 0 && !remembered(g.host, g.key) {
		return
	}
	var err error
	if g.talk, err = openConversation(g.host, g.key); err != nil {
		g.Fault(err)
	}
	for _, s := range guarded {
		s.memo = g.talk.memoOf(s.p.Root)
	}
}

// ahead runs on another core something whose result is kept. Whoever asks for that result hears of any error.
func (g *Guard) ahead(work func()) {
	g.helpers.Go(func() {
		defer func() {
			if cause := recover(); cause != nil {
				g.Fault(fmt.Errorf("a fault in abumi: %v", cause))
			}
		}()
		process.ReserveStack()
		work()
	})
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
		if s := g.siteOf(ctx, root); s != nil {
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
	return client.Answer{Deny: join(g.denials), Ask: join(g.asks), Context: join(g.context), SendBack: join(g.retry), Notice: join(g.notices)}
}

// Fault tells the user that the guard could not do all of its job.
func (g *Guard) Fault(err error) {
	g.say(&g.notices, "the guard could not do all of its job, and holds nothing up for that (`abumi doctor` looks into it): "+err.Error())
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
