package process

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"time"
)

// grace is how long a program has to end by itself, once it has been asked to.
const grace = 2 * time.Second

// Group is a program with all that it starts. None of it outlives this process, even one that is killed.
type Group struct {
	system *group
	exited chan struct{}
	err    error
}

// Start starts a command as a group, which the caller must [Group.End].
func Start(cmd *exec.Cmd) (*Group, error) {
	cmd.WaitDelay = time.Second // what it leaves running may hold its output open
	system, err := startGroup(cmd)
	if err != nil {
		return nil, err
	}
	g := &Group{system: system, exited: make(chan struct{})}
	go func() {
		defer close(g.exited)
		if g.err = cmd.Wait(); errors.Is(g.err, exec.ErrWaitDelay) {
			g.err = nil
		}
	}()
	return g, nil
}

// Converse is [Start] for a program that is spoken to on its standard streams. The caller
// closes both ends. Unlike those of [exec.Cmd.StdoutPipe], its last words can be read after its exit.
func Converse(cmd *exec.Cmd) (g *Group, in io.WriteCloser, out io.ReadCloser, err error) {
	out, theirs, err := os.Pipe()
	if err != nil {
		return nil, nil, nil, err
	}
	defer theirs.Close()
	cmd.Stdout = theirs
	if in, err = cmd.StdinPipe(); err == nil {
		g, err = Start(cmd)
	}
	if err != nil {
		return nil, nil, nil, errors.Join(err, out.Close())
	}
	return g, in, out, nil
}

// Wait returns the program's error once it has exited, or the context's.
func (g *Group) Wait(ctx context.Context) error {
	select {
	case <-g.exited:
		return g.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// End asks the group to stop, and then kills what is left of it. Call it once.
func (g *Group) End() {
	g.system.interrupt()
	select {
	case <-g.exited:
	case <-time.After(grace):
	}
	g.system.kill()
	<-g.exited
}
