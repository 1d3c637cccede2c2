package guard

import (
	"context"
	"maps"
	"slices"
	"strings"

	"abumi/internal/adapter/client"
	"abumi/internal/core/tree"
	"abumi/internal/domain/oversight/checkpoint"
	"abumi/internal/domain/project"
)

// Member is the guard for an agent of a team run. No hook reaches it: the runner
// sees for itself what each tool wrote, and can take it back.
type Member struct {
	Project *project.Project
	Run     string
	Session string // the run's own, whose leases are no obstacle
	Agent   string
}

// Verdict is the guard's answer to a runner.
type Verdict struct {
	Refusal string   // why the tool may not run, or its writes may not stay
	Files   []string // those at fault, where that can be told
	Remark  string   // for the agent, either way
}

// Before judges a tool call that has yet to run, as the hook would. It notes
// only a refusal: the writes are counted when [Member.After] sees them land.
func (m Member) Before(ctx context.Context, tool, command string, writes []client.Write) (Verdict, error) {
	return m.judge(ctx, m.Project.Reopen(), client.Event{Tool: tool, Command: command, Writes: writes}, func(ctx context.Context, s *site) {
		s.protectCommands(ctx, s.script())
		for _, c := range s.sort(ctx, s, slices.Concat(writes, s.script().Writes)) {
			c.weigh(ctx)
		}
	})
}

// After judges writes that have landed, given what each file held before and
// holds now, or nil for no file. The record that counts is the one from before them.
func (m Member) After(ctx context.Context, tool string, before, now map[string][]byte) (Verdict, error) {
	p := m.Project.Reopen()
	p.Tree = tree.Overlay(p.Tree, before)
	return m.judge(ctx, p, client.Event{Tool: tool}, func(ctx context.Context, s *site) {
		c := &change{site: s, files: now}
		for _, file := range slices.Sorted(maps.Keys(now)) {
			if err := checkpoint.Damage(file, before[file], now[file]); err != nil {
				s.say(&s.denials, err.Error())
			}
		}
		if c.weigh(ctx); !s.denied() {
			c.land(ctx)
			s.deliver(ctx)
		}
	})
}

// weigh applies every check of a write.
func (c *change) weigh(ctx context.Context) {
	c.protectFiles(ctx)
	c.judge(ctx)
	c.noteRefusal(ctx)
	c.respectLeases(ctx)
}

// judge guards a project with or without a record, and takes one that cannot be read for an error: nobody is watching.
func (m Member) judge(ctx context.Context, p *project.Project, event client.Event, look func(context.Context, *site)) (Verdict, error) {
	rec, err := p.Record()
	if err != nil {
		return Verdict{}, err
	}
	level, err := rec.Config.Level(p.Getenv)
	if err != nil {
		return Verdict{}, err
	}
	event.Client, event.Moment, event.Dir = m.Agent, client.BeforeTool, p.Root
	g := New(p.Host, event)
	g.key = nameFor("run", m.Run)
	defer g.finish()
	here := &site{Guard: g, p: p, actual: p.Tree, rec: rec, level: level, session: m.Session}
	g.here, g.sites[p.Root] = here, here
	g.recall()
	if m.Session != "" {
		_, err := Tying.Run(ctx, p, Tie{m.Session, g.key})
		here.stored(ctx, err)
	}
	g.traced(ctx, func(ctx context.Context) { look(ctx, here) })

	for _, s := range g.sites {
		if s != nil {
			s.close(ctx)
		}
	}
	answer := g.Answer()
	return Verdict{Refusal: answer.Deny, Files: here.blocked, Remark: strings.TrimSpace(answer.Context + "\n" + answer.Notice)}, nil
}
