// Package conduct carries a team run out: it decides who works when, and where the run stops.
//
// A run is a state machine with one lane for each step. A move takes one lane to its next stage:
// an agent's turn, a check, a merge. It works on a copy of the state, under a journal, so that it can be
// repeated after a crash without repeating a model's call. Its effects are saved in one
// transaction. Between moves there is only the saved state, so a run that waits costs nothing.
package conduct

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"abumi/internal/adapter/durable"
	"abumi/internal/base/yamlfile"
	"abumi/internal/core/team"
	"abumi/internal/domain/oversight/settings"
	"abumi/internal/domain/project"
	"abumi/internal/domain/teamwork/agent"
	"abumi/internal/domain/teamwork/run"
)

// setting is what stays the same through all moves.
type setting struct {
	p      *project.Project // the checkout, or a server's clone
	team   *team.Team
	order  order
	tools  []agent.Tool
	engine *durable.Engine
	pulse  *pulse

	webhooks yamlfile.Map[settings.Endpoint]
}

// conductor alone changes the state of a run.
type conductor struct {
	setting
	claim   *run.Claim
	state   *run.State
	moving  map[int]bool // by lane
	moved   chan *move
	failure error          // once it is set, no move begins
	clock   time.Time      // how far the time of work has been counted
	helpers sync.WaitGroup // moves, and what follows them
	keepers sync.WaitGroup // of the claim and the leases
}

// CarryOut works on a run until it waits, fails or is over. If it cannot go on, or another
// process has it, nothing happens. An error means that the run is left interrupted.
func CarryOut(ctx context.Context, p *project.Project, id string, tools []agent.Tool) error {
	claim, state, err := run.Take(ctx, p, id)
	if claim == nil {
		return err
	}
	defer claim.Release()
	worktrees, _ := state.Place(p.Host, "")
	defer p.Forget(worktrees) // so that a run that waits takes no memory
	working, stop := context.WithCancelCause(ctx)
	c := &conductor{
		setting: setting{p: state.Checkout(ctx, p), tools: tools, pulse: newPulse(claim, stop)},
		claim:   claim, state: &state, moving: map[int]bool{}, moved: make(chan *move, len(state.Lanes)), clock: time.Now(),
	}
	c.keepers.Go(func() { c.pulse.keep(working) })
	if err = c.conduct(working); err != nil {
		err = cmp.Or(context.Cause(working), err)
		stop(err)
	}
	c.helpers.Wait()
	stop(nil)
	c.keepers.Wait()
	return c.leave(ctx, err)
}

func (c *conductor) conduct(ctx context.Context) error {
	if c.failure = c.open(ctx); c.failure == nil {
		id := c.state.Session
		c.keepers.Go(func() { keepLeases(ctx, c.p, id) })
	}
	var last *move
	for ctx.Err() == nil {
		due, err := c.advance(ctx, last)
		if err != nil {
			return err
		}
		for _, lane := range due {
			m, err := c.newMove(lane)
			if err != nil {
				return err
			}
			c.moving[lane] = true
			c.helpers.Go(func() { m.play(ctx); c.moved <- m })
		}
		if len(c.moving) == 0 {
			return nil
		}
		last = c.await(ctx)
	}
	return context.Cause(ctx)
}

// await returns the next move that ends, or nil once a question is answered or ctx ends.
func (c *conductor) await(ctx context.Context) *move {
	tick := time.NewTicker(beat)
	defer tick.Stop()
	for {
		select {
		case m := <-c.moved:
			delete(c.moving, m.index)
			return m
		case <-ctx.Done():
			return nil
		case <-tick.C:
			if settled, _ := c.settled(ctx); len(settled) > 0 && c.failure == nil { // the next tick tries again
				return nil
			}
		}
	}
}

// advance saves what a move has done, and returns the lanes that may now move. With none moving, the run waits or ends.
func (c *conductor) advance(ctx context.Context, m *move) (due []int, err error) {
	now := time.Now()
	c.state.Cost.Seconds += now.Sub(c.clock).Seconds()
	c.clock = now
	err = c.claim.Save(ctx, func(ctx context.Context) (_ *run.State, err error) {
		if err := c.apply(ctx, m); err != nil || c.state.Status != run.Running {
			return c.state, err
		}
		if c.failure == nil {
			if due, err = c.due(ctx); err != nil {
				return nil, err
			}
		}
		switch {
		case len(due)+len(c.moving) > 0:
		case c.failure != nil:
			err = c.state.End(ctx, c.p, run.Failed, sentence(c.failure.Error()))
		default:
			c.state.Status = run.Waiting
		}
		return c.state, err
	})
	if err == nil && m != nil && m.err == nil {
		c.helpers.Go(func() { _ = c.engine.Forget(m.key) }) // or its journal goes with the run's end
	}
	return due, err
}

// leave puts away what this process made for the run, as far as the run no longer needs it.
func (c *conductor) leave(ctx context.Context, err error) error {
	if err != nil && !errors.Is(err, run.ErrLost) {
		return fmt.Errorf("run %s is interrupted: %w", c.state.ID, err)
	}
	if err != nil {
		now, err := run.Load(ctx, c.p, c.state.ID)
		if err != nil || now.Status != run.Cancelled {
			return err
		}
		c.state = &now
	}
	if c.state.Status.Over() && c.engine != nil {
		// What fails here is left for the next process that opens the engine, and for `abumi runs clean`.
		_ = c.engine.Forget(c.state.ID)
		_ = c.state.Tidy(ctx, c.p, &run.Cleaned{})
	}
	return nil
}
