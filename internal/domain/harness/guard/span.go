package guard

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strings"

	"abumi/internal/adapter/client"
	"abumi/internal/adapter/trace"
	"abumi/internal/base/text"
	"abumi/internal/domain/loop/traces"
)

// traced does the guard's work as a span with its verdict. The agent's own tool, which runs
// between two events, is a span too.
func (g *Guard) traced(ctx context.Context, work func(context.Context)) {
	e := g.event
	// One of abumi's own tools records itself, and an edit inside a command is part of that.
	awaited := e.Call != "" && e.MCP == nil && e.Parent == ""
	key := g.key + e.Call
	if awaited && e.Moment == client.AfterTool {
		_, tool := trace.Resume(ctx, key)
		if e.Failed {
			tool.End(nil, errors.New("the client says that the tool failed"))
		}
		tool.End("the client says that the tool ran", nil)
	}
	inside, span := trace.Start(ctx, trace.Policy, "guard", g.action)
	work(inside)
	if span == nil {
		return
	}
	span.From(g.sources()...)
	answer := g.Answer()
	if refusal := cmp.Or(answer.Deny, answer.SendBack); refusal != "" {
		span.End(nil, errors.New(strings.TrimPrefix(refusal, voice)))
		return
	}
	span.End(strings.TrimSpace("allow\n"+answer.Context+"\n"+answer.Notice), nil)
	if awaited && e.Moment == client.BeforeTool {
		trace.Await(trace.AtRoot(ctx), trace.ToolWait, e.Tool, key, g.action)
	}
}

// action words what the agent is doing, without any of the source that it writes.
func (g *Guard) action() any {
	e := g.event
	switch {
	case e.MCP != nil:
		return e.MCP.Tool
	case e.Command != "":
		command, rest, _ := strings.Cut(strings.TrimSpace(e.Command), "\n")
		// A here-document or a script may follow, and a line that writes a file holds its text.
		if writes := g.script().Writes; len(writes) > 0 {
			program, _, _ := strings.Cut(command, " ")
			return program + " …, which writes " + g.named(writes)
		} else if rest != "" {
			return command + " …"
		}
		return command
	case len(e.Writes) > 0:
		return e.Tool + " " + g.named(e.Writes)
	default:
		return cmp.Or(e.Prompt, e.Tool)
	}
}

func (g *Guard) named(writes []client.Write) string { return text.Some(g.paths(writes), 10) }

// paths gives the files of writes from the root of the event's project, if they are in it.
func (g *Guard) paths(writes []client.Write) (files []string) {
	for _, w := range writes {
		file := w.Path
		if s := g.home(); s != nil && filepath.IsLocal(s.rel(file)) {
			file = s.rel(file)
		}
		files = append(files, file)
	}
	return files
}

// sources returns the files whose lines a finding may quote.
func (g *Guard) sources() []string {
	const most = 100
	files := g.paths(g.event.Writes)
	return files[:min(len(files), most)]
}

// home returns the guarded project that the event's spans go to, or nil: the one that holds its folder, or else the first.
func (g *Guard) home() (home *site) {
	for _, s := range g.sites {
		switch {
		case s == nil:
		case s == g.here:
			return s
		case home == nil || s.p.Root < home.p.Root:
			home = s
		}
	}
	return home
}

// Keep hands over the event's spans, if it concerned a guarded project. Run must have returned.
func (g *Guard) Keep(r *traces.Recording) {
	s := g.home()
	if s == nil || r == nil {
		return
	}
	moment := g.event.Moment
	r.Subject, r.Owner = s.session, g.key
	r.Follows = moment == client.AfterTool || moment == client.Stop || moment == client.End
	r.Keep(s.p)
}
