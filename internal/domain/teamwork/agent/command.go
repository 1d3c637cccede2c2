package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"abumi/internal/base/process"
	"abumi/internal/core/policy"
	"abumi/internal/core/team"
	"abumi/internal/domain/oversight/settings"
)

// The limits of a command, in seconds.
const (
	usualSeconds = 120
	mostSeconds  = 900
)

type commandInput struct {
	Command string `json:"command"`
	Seconds int    `json:"seconds,omitempty" jsonschema:"The time that it may take. By default, 120; at most 900."`
}

func (s *sitting) commandTool() tool {
	return define(team.RunCommand, "Run a shell command in the project's root. Nothing that it starts is left running.", s.runCommand)
}

func (s *sitting) runCommand(ctx context.Context, in commandInput) (output, error) {
	if err := s.permit(ctx, policy.Action{Tool: team.RunCommand, Command: in.Command}); err != nil {
		return output{}, err
	}
	seconds := min(cmp.Or(max(in.Seconds, 0), usualSeconds), mostSeconds)
	env, err := s.environment(ctx, settings.Endpoint{})
	if err != nil {
		return output{}, err
	}
	var result process.Result
	err = s.unattended(ctx, func() (err error) {
		result, err = process.Shell(ctx, s.Project.Root, in.Command, env, time.Duration(seconds)*time.Second)
		return err
	})
	said := fmt.Sprintf("It exited with %d.", result.ExitCode)
	if result.TimedOut {
		said = fmt.Sprintf("It was stopped after %d s.", seconds)
	}
	return output{said: said, data: result.Output}, err
}

// unattended runs a program whose reads abumi cannot see. Meanwhile the files that
// are withheld from the agent are out of the worktree, and afterwards HEAD is where it was.
func (s *sitting) unattended(ctx context.Context, run func() error, alsoHidden ...string) error {
	ctx = context.WithoutCancel(ctx)
	hidden := s.bench.fromTop(slices.Concat(s.veil.closed, s.veil.partly, alsoHidden))
	err := s.bench.camera.Hide(ctx, hidden)
	if err == nil {
		err = run()
	}
	return errors.Join(err, s.bench.camera.Show(ctx, hidden), s.bench.camera.Return(ctx, s.bench.head))
}
