package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"time"

	"abumi/internal/adapter/client"
	"abumi/internal/base/parallel"
	"abumi/internal/domain/loop/work"
	"abumi/internal/domain/project"
)

// Shop is the demo's repository, with something for every page of the console.
type Shop struct {
	*stage
	project *project.Project
	ago     atomic.Int64 // how far its clock is set back
	alive   []string     // the sessions whose agents are still at work
	beating sync.WaitGroup
	stop    context.CancelFunc
}

// Open furnishes a shop and serves its console at addr, signed in, until ctx ends. The link goes to out.
func Open(ctx context.Context, executable, addr string, out, talk io.Writer) error {
	shop, err := Furnish(ctx, executable, talk)
	if err == nil {
		defer shop.Close()
		fmt.Fprintln(talk, "The console is open until you press Ctrl-C. Nothing is kept after that.")
		err = shop.serve(ctx, addr, out, talk)
	}
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// Furnish makes a shop, and tells talk how far it has come. The caller must close it.
func Furnish(ctx context.Context, executable string, talk io.Writer) (*Shop, error) {
	stage, err := newStage(ctx, executable, io.Discard)
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(ctx)
	s := &Shop{stage: stage, stop: stop}
	for _, part := range []struct {
		caption string
		play    func(context.Context) error
	}{
		{"A sample shop opens in a scratch folder.", s.open},
		{"Scripted agents go through the loop, and leave memories, sessions and requests.", s.replay},
		{"The guard gets a year of sample alerts.", s.raiseAlerts},
		{"A team makes two runs. Its model is a script.", s.runTeam},
	} {
		fmt.Fprintln(talk, part.caption)
		if err := part.play(ctx); err != nil {
			s.Close()
			return nil, err
		}
	}
	s.beating.Go(func() { s.keepAlive(ctx) })
	return s, nil
}

// Root returns the repository's folder.
func (s *Shop) Root() string { return s.root }

// Getenv returns a variable that abumi needs to work on the shop.
func (s *Shop) Getenv(name string) string { return s.env[name] }

// Close stops the scripted agents and model, and removes the repository and its store.
func (s *Shop) Close() {
	s.stop()
	s.beating.Wait()
	s.strike()
}

// open opens the shop in this process, with a clock that can be set back.
func (s *Shop) open(context.Context) (err error) {
	if s.err != nil {
		return s.err
	}
	host := &project.Host{Getenv: s.Getenv, Now: func() time.Time { return time.Now().Add(-time.Duration(s.ago.Load())) }}
	s.closers = append(s.closers, host)
	s.project, err = host.Open(s.root)
	return err
}

// runTeam leaves one run merged, and one waiting for a person.
func (s *Shop) runTeam(ctx context.Context) error {
	if err := s.castModel(ctx); err != nil {
		return err
	}
	s.person(ctx, "team", "trust", "scripted") // so that the server may go on with its runs
	first, err := s.runUntilAsked(ctx, "Give each plan its own quota")
	if err != nil {
		return err
	}
	s.person(ctx, "runs", "answer", first, "approve")
	_, err = s.runUntilAsked(ctx, "Allow short bursts over the quota")
	return err
}

// runUntilAsked starts a run, and returns its id once it waits for a person.
func (s *Shop) runUntilAsked(ctx context.Context, task string) (string, error) {
	const waiting = 3
	if s.err != nil {
		return "", s.err
	}
	out, err := s.command(ctx, s.executable, "--json", "run", "scripted", task).Output()
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case !exited:
		return "", errors.Join(errors.New("the demo's run did not wait for its merge"), err)
	case exit.ExitCode() != waiting:
		return "", fmt.Errorf("the demo's run failed: %w\n%s", err, exit.Stderr)
	}
	return client.AsObject(string(out)).String("id"), nil
}

func (s *Shop) serve(ctx context.Context, addr string, out, talk io.Writer) error {
	server := s.command(ctx, s.executable, "serve", "--open", "--addr", addr, "--log-level", "warn")
	server.Stdout, server.Stderr, server.WaitDelay = out, talk, 5*time.Second
	server.Cancel = func() error { return server.Process.Signal(os.Interrupt) } // where there is no such signal, it is killed after the delay
	if err := server.Run(); err != nil {
		return fmt.Errorf("serve the demo's console: %w", err)
	}
	return nil
}

// keepAlive sends the heartbeats of the agents that are at work, until ctx ends.
func (s *Shop) keepAlive(ctx context.Context) {
	for turn := 0; ; turn++ {
		_, _ = work.Heartbeat(ctx, s.project, s.alive[turn%len(s.alive)]) // the visitor may have cancelled it
		if !parallel.Pause(ctx, 20*time.Second) {
			return
		}
	}
}
