package conduct

import (
	"context"
	"strings"
	"sync"
	"time"

	"abumi/internal/adapter/durable"
	"abumi/internal/adapter/trace"
	"abumi/internal/base/fault"
	"abumi/internal/base/parallel"
	"abumi/internal/core/team"
	"abumi/internal/domain/loop/phase"
	"abumi/internal/domain/loop/session"
	"abumi/internal/domain/loop/traces"
	"abumi/internal/domain/loop/work"
	"abumi/internal/domain/project"
	"abumi/internal/domain/teamwork/agent"
	"abumi/internal/domain/teamwork/run"
	"abumi/internal/domain/teamwork/run/worktree"
	"abumi/internal/domain/teamwork/trust"
)

// Cast reads a team for a new run, and makes sure that this process has all that its agents need.
// Unless the user of this machine has chosen the team, it must be built in, or trusted by an admin as it reads.
func Cast(ctx context.Context, p *project.Project, source team.Source, tools []agent.Tool, chosen bool) (*team.Team, error) {
	t, err := admit(ctx, p, source, tools, chosen)
	for i := 0; err == nil && i < len(t.Agents); i++ {
		err = agent.Ready(p, t, &t.Agents[i].Value)
	}
	return t, err
}

// admit is [Cast] for a run under way, which needs no model if all that is left is to merge or to end it.
func admit(ctx context.Context, p *project.Project, source team.Source, tools []agent.Tool, chosen bool) (*team.Team, error) {
	if !chosen {
		if trusted, err := trust.Has(ctx, p, source); err != nil {
			return nil, err
		} else if !trusted {
			return nil, fault.Denied.Errorf("%s can start commands, and no admin has trusted it as it now reads: ask one to read it and run `abumi team trust %s`", source.File, source.Name)
		}
	}
	t, err := team.Parse(source)
	if err != nil {
		return nil, err
	}
	names := make([]string, len(tools))
	for i := range tools {
		names[i] = tools[i].Name
	}
	return t, t.CheckTools(names)
}

// open readies this process and this machine for the run.
func (c *conductor) open(ctx context.Context) (err error) {
	if c.team, err = admit(ctx, c.p, c.state.Source, c.tools, c.state.Root != "" && c.p.Serving == nil); err != nil {
		return err
	}
	c.order, c.webhooks = orderOf(c.state.Steps()), webhooksOf(c.p)
	if c.engine, err = project.Keep(c.p.Host, engineKey{}, func() *lazyEngine { return &lazyEngine{} }).get(ctx, c.p.Host); err != nil {
		return err
	}
	if err := c.state.Fetch(ctx, c.p); err != nil {
		return err
	}
	if err := phase.Begin(ctx, c.p, c.state.ID, c.team.Phases); err != nil {
		return err
	}
	if err := c.takeRepairs(ctx); err != nil {
		return err
	}
	return c.lease(ctx)
}

// lease gives the run a live work session. One that waited for long has expired, and is replaced.
func (c *conductor) lease(ctx context.Context) error {
	if c.state.Session != "" {
		if _, err := work.Heartbeat(ctx, c.p, c.state.Session); err == nil {
			return nil
		}
	}
	dir, branch := c.state.Place(c.p.Host, "")
	w, err := worktree.Of(c.p.Git).Ensure(ctx, dir, branch, c.state.Tip)
	if err != nil {
		return err
	}
	ctx, done := traces.Record(ctx, c.p, c.state.ID)
	defer done()
	ctx, span := trace.Start(ctx, trace.Setup, "take leases", c.state.Task)
	started, err := work.Start(ctx, c.p.In(w.Repo), work.Intent{Task: c.state.Task, AgentName: "team " + c.state.Team}, "")
	if err == nil && started.Gate == session.Deny {
		err = fault.Conflict.Errorf("the team may not start while %s", strings.Join(started.Reasons, ", and "))
	}
	if span.End(started.Leases, err); err == nil {
		c.state.Session = started.SessionID
	}
	return err
}

// keepLeases renews a session until ctx ends.
func keepLeases(ctx context.Context, p *project.Project, id string) {
	for parallel.Pause(ctx, time.Minute) {
		_, _ = work.Heartbeat(ctx, p, id) // a person may have cancelled it, and the guard then judges each write alone
	}
}

type engineKey struct{}

// lazyEngine opens DBOS for a process's first run. After a failure the next run tries again.
type lazyEngine struct {
	mu     sync.Mutex
	engine *durable.Engine
}

func (l *lazyEngine) get(ctx context.Context, h *project.Host) (*durable.Engine, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.engine != nil {
		return l.engine, nil
	}
	db, err := h.Store(ctx)
	if err != nil {
		return nil, err
	}
	if l.engine, err = durable.Open(ctx, db); err != nil {
		return nil, err
	}
	// A run that is cancelled while no process has it leaves its journal behind.
	ids, _ := l.engine.Prefixes()
	for _, id := range ids {
		if run.IsOver(ctx, db, id) {
			_ = l.engine.Forget(id) // or the next process will
		}
	}
	return l.engine, nil
}

func (l *lazyEngine) Close() error {
	if l.engine == nil {
		return nil
	}
	return l.engine.Close()
}
