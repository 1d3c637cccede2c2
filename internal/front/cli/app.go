// Package cli is the command line: it turns flags into operations, and results into text.
package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"abumi/internal/base/fault"
	"abumi/internal/core/policy"
	"abumi/internal/domain/oversight/checkpoint"
	"abumi/internal/domain/project"
	"abumi/internal/domain/server/upkeep"
	"abumi/internal/op"
)

// App is one run of the command line. Data goes to Stdout and talk to Stderr.
type App struct {
	Host           *project.Host
	Stdin          io.Reader
	Stdout, Stderr io.Writer

	// The other front ends, which the command line only starts.
	Hook     func(args []string) (exitCode int)
	ServeMCP func(ctx context.Context, host *project.Host, dir string, profile op.Profile) error
	Serve    func(ctx context.Context, host *project.Host, options op.ServerOptions) error
	Demo     func(ctx context.Context, executable string, out io.Writer) error
	OpenDemo func(ctx context.Context, executable, addr string, out, talk io.Writer) error

	Dir  string // -C
	JSON bool   // --json

	progress *progress
	typed    *bufio.Scanner // of Stdin, once a question has been asked
}

// exitCode ends a command that has already said all there is to say.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// errFailed is for error-level findings, or a run that failed.
const errFailed exitCode = 1

// Main runs a command and returns the exit code.
func (a *App) Main(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	a.watchSilence()
	defer a.progress.end()
	started := false
	root := rootCommand(a, func() {
		started = true
		a.progress.begin("Working")
	})
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		_ = upkeep.IfDue(ctx, a.Host) // the next command tries again, and `store prune` says what is wrong
	}
	if closeErr := a.Host.Close(); err == nil {
		err = closeErr
	}
	if code, ok := errors.AsType[exitCode](err); ok || err == nil {
		return int(code)
	}
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	} else if !started {
		err = wrongUse(cmd, err)
	}
	fmt.Fprintln(a.Stderr, describe(err))
	return fault.KindOf(err).ExitCode()
}

// settleIn is for a command that goes on until it is stopped. Its silence is no wait, and the lazy garbage
// collection that suits a short run would let it grow to five times what it needs.
func (a *App) settleIn() {
	a.progress.end()
	if a.Host.Getenv("GOGC") == "" {
		debug.SetGCPercent(100)
	}
}

// Project opens the project of the folder that the command runs in.
func (a *App) Project() (*project.Project, error) { return a.Host.Open(a.Dir) }

// Call starts an operation for the person at the keyboard, or for the agent in whose shell the command runs.
func (a *App) Call() (*op.Call, error) {
	p, err := a.Project()
	agent := checkpoint.AgentAtWork(a.Host.Getenv, isTerminal(a.Stdin))
	caller := op.Caller{Name: agent, Person: agent == "", Shell: checkpoint.AgentAround(a.Host.Getenv)}
	return &op.Call{Host: a.Host, Project: p, Caller: caller}, err
}

// personsOnly refuses an agent's shell for a command that is no operation, and so passes no other check.
func (a *App) personsOnly(cmd *cobra.Command, _ []string) error {
	if checkpoint.AgentAtWork(a.Host.Getenv, isTerminal(a.Stdin)) != "" {
		return op.NotInAgentsShell("`" + cmd.CommandPath() + "`")
	}
	return nil
}

// screen takes what a command prints by no operation through the output checkpoint, if an agent runs it.
func screen(ctx context.Context, p *project.Project, value any) error {
	agent := checkpoint.AgentAround(p.Getenv)
	if agent == "" {
		return nil
	}
	return checkpoint.For(p, agent, nil).PassValue(ctx, policy.Action{Checkpoint: policy.Output}, value)
}

// run carries out an operation for the person at the keyboard.
func run[In any, Out op.Result](ctx context.Context, a *App, operation op.Typed[In, Out], in In) (Out, error) {
	call, err := a.Call()
	if err != nil {
		var none Out
		return none, err
	}
	return operation.Run(ctx, call, in)
}

// show runs an operation and prints its result.
func show[In any, Out op.Result](ctx context.Context, a *App, operation op.Typed[In, Out], in In) error {
	result, err := run(ctx, a, operation, in)
	if err != nil {
		return err
	}
	return a.Print(result)
}

// judge is [show] for a result that can be a failure.
func judge[In any, Out op.Result](ctx context.Context, a *App, operation op.Typed[In, Out], in In, failed func(Out) bool) error {
	result, err := run(ctx, a, operation, in)
	if err != nil {
		return err
	}
	return a.printOutcome(result, failed(result))
}

// asAdmin points a command at a server's data: the database of ABUMI_DATABASE_URL
// if that is set, or else the server that the user is logged in to, or else the local store.
func (a *App) asAdmin() {
	a.Host.Admin = true
	if a.Host.Getenv("ABUMI_DATABASE_URL") != "" {
		a.Host.Serve()
	}
}

// administer is [show] for an operation on a server's data.
func administer[In any, Out op.Result](ctx context.Context, a *App, operation op.Typed[In, Out], in In) error {
	a.asAdmin()
	return show(ctx, a, operation, in)
}
