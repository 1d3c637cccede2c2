package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os/exec"
	"slices"
	"strings"

	"abumi/internal/base/fault"
)

// Runner runs git in a repository. Put --end-of-options before any argument that comes from outside.
type Runner struct {
	Repo    *Repo
	Dir     string   // by default the top of the worktree
	Env     []string // added to the process's own
	Options []string // of git itself, ahead of its command
}

// command takes no optional lock, starts no file monitor, asks nothing,
// and takes no folder of the worktree for a bare repository with settings of its own.
func (r Runner) command(ctx context.Context, args ...string) *exec.Cmd {
	always := []string{"--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "core.quotePath=false", "-c", "safe.bareRepository=explicit"}
	cmd := exec.CommandContext(ctx, "git", slices.Concat(always, r.Options, args)...)
	cmd.Dir = cmp.Or(r.Dir, r.Repo.Root)
	cmd.Env = append(cmd.Environ(), "GIT_TERMINAL_PROMPT=0", "LC_ALL=C")
	if r.Repo.Dir != "" && r.Repo.Dir == r.Repo.Root {
		cmd.Env = append(cmd.Env, "GIT_DIR="+r.Repo.Dir) // a bare one
	}
	cmd.Env = append(cmd.Env, r.Env...)
	return cmd
}

// Stream runs a command with its input and a place for its output. Either may be nil.
func (r Runner) Stream(ctx context.Context, input []byte, output io.Writer, args ...string) error {
	var stderr bytes.Buffer
	cmd := r.command(ctx, args...)
	if cmd.Stdout, cmd.Stderr = output, &stderr; input != nil {
		cmd.Stdin = bytes.NewReader(input)
	}
	switch err := cmd.Run(); {
	case err == nil:
		return nil
	case stderr.Len() == 0:
		return fault.Unavailable.Errorf("git %s: %w", args[0], err)
	default:
		return fault.Unavailable.Errorf("git %s: %s (%w)", args[0], bytes.TrimSpace(stderr.Bytes()), err)
	}
}

// Output returns what a command prints, even if it fails.
func (r Runner) Output(ctx context.Context, input []byte, args ...string) ([]byte, error) {
	out := bytes.NewBuffer([]byte{})
	err := r.Stream(ctx, input, out, args...)
	return out.Bytes(), err
}

// Run is [Runner.Output] as text, without the last line break.
func (r Runner) Run(ctx context.Context, args ...string) (string, error) {
	out, err := r.Output(ctx, nil, args...)
	return strings.TrimSuffix(string(out), "\n"), err
}

// List runs a command that was given -z, and returns its entries.
func (r Runner) List(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.Output(ctx, nil, args...)
	return strings.FieldsFunc(string(out), func(c rune) bool { return c == 0 }), err
}

// Run is [Runner.Run] with nothing set. It returns no output with an error.
func (r *Repo) Run(ctx context.Context, args ...string) (string, error) {
	out, err := Runner{Repo: r}.Run(ctx, args...)
	if err != nil {
		return "", err
	}
	return out, nil
}

// SaidNo tells git's answer that there is no such thing from a failure to ask it.
func SaidNo(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}
