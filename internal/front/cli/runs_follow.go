package cli

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"abumi/internal/base/fault"
	"abumi/internal/domain/oversight/question"
	runs "abumi/internal/domain/teamwork/run"
	"abumi/internal/op"
)

// errWaiting is for a run that waits for a person.
const errWaiting exitCode = 3

// follower shows a run as it goes.
type follower struct {
	*App
	id     string
	cursor int64
	leads  bool // it also carries the run out, unless a server or another process does, and asks on a terminal
	call   *op.Call
}

// leadOn returns a follower that leads, and shows only what is said from now on.
func (a *App) leadOn(ctx context.Context, id string) (*follower, error) {
	f := &follower{App: a, id: id, leads: true}
	_, err := f.catchUp(ctx, io.Discard)
	return f, err
}

func (a *App) resumeRun(ctx context.Context, id string) error {
	f, err := a.leadOn(ctx, id)
	if err != nil {
		return err
	}
	if _, err := op.ResumeRun.Run(ctx, f.call, op.RunInput{ID: id}); err != nil {
		return err
	}
	return f.follow(ctx)
}

// follow returns once the run waits, fails or is over, with the exit code that says which.
func (f *follower) follow(ctx context.Context) error {
	f.settleIn()
	for {
		d, err := f.catchUp(ctx, f.Stderr)
		stalled := d.Status == runs.Queued || d.Status == runs.Interrupted
		switch {
		case err != nil:
		case stalled && !d.Served && f.leads:
			err = f.carryOut(ctx)
		case d.Status == runs.Running, stalled && d.Served:
			err = f.rest(ctx)
		case d.Status == runs.Waiting && len(d.Open()) > 0 && f.leads && f.attended():
			err = f.put(ctx, d.Open()[0])
		default:
			return f.conclude(ctx)
		}
		if ctx.Err() != nil {
			f.Say("\nLeft run %s. Come back to it with `abumi run --resume %[1]s`, or end it with `abumi runs cancel %[1]s`.", f.id)
			return errFailed
		}
		if err != nil {
			return err
		}
	}
}

// catchUp shows what has been said since the last time.
func (f *follower) catchUp(ctx context.Context, w io.Writer) (d runs.Detail, err error) {
	if f.call == nil {
		if f.call, err = f.Call(); err != nil {
			return d, err
		}
	}
	for {
		if d, err = op.GetRun.Run(ctx, f.call, op.GetRunInput{ID: f.id, After: f.cursor}); err != nil {
			return d, err
		}
		for _, entry := range d.Conversation {
			fmt.Fprintln(w, entry)
		}
		if len(d.Conversation) > 0 {
			f.progress.begin("Working")
		}
		if f.cursor = d.Cursor; !d.More {
			return d, nil
		}
	}
}

func (f *follower) carryOut(ctx context.Context) error {
	ended := make(chan error, 1)
	go func() { ended <- op.CarryOut(ctx, f.call.Project, f.id) }()
	for {
		select {
		case err := <-ended:
			return err
		case <-time.After(glance):
			_, _ = f.catchUp(ctx, f.Stderr) // the run goes on, and what is missed now is shown later
		}
	}
}

// glance is how often a follower looks.
const glance = 250 * time.Millisecond

func (f *follower) rest(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(glance):
		return nil
	}
}

// put puts a question to the person at the terminal. Without an answer, the run is left waiting.
func (f *follower) put(ctx context.Context, q question.Question) error {
	f.Say("\n%s", runs.Wording(q))
	for {
		line, err := f.ask(ctx, "Or answer here, with an option and any note. Enter alone leaves it for later: ")
		option, note, _ := strings.Cut(line, " ")
		if err != nil || option == "" {
			return errWaiting
		}
		_, err = op.AnswerQuestion.Run(ctx, f.call, op.AnswerInput{ID: q.ID, Option: option, Note: note})
		if kind := fault.KindOf(err); err == nil || kind != fault.Invalid && kind != fault.Conflict {
			return err
		}
		if f.Say("%s", err); fault.KindOf(err) == fault.Conflict { // somebody else has settled it
			return nil
		}
	}
}

// conclude prints the run as it has stopped.
func (f *follower) conclude(ctx context.Context) error {
	d, err := op.GetRun.Run(ctx, f.call, op.GetRunInput{ID: f.id, After: f.cursor})
	if err != nil {
		return err
	}
	if !f.JSON {
		f.Say("")
	}
	switch err := f.Print(d); {
	case err != nil || d.Status == runs.Done:
		return err
	case d.Status == runs.Waiting:
		return errWaiting
	default:
		return errFailed
	}
}
