// Package measure times whole processes side by side.
package measure

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// Case is one command to time.
type Case struct {
	Name   string
	Argv   []string
	Dir    string
	Env    []string // added to the environment
	Bare   bool     // Env is the whole environment
	Stdin  []byte
	Output io.Writer // gets its standard output, if that is wanted
	// Before runs ahead of each run and is not timed. It may clear a cache.
	Before func() error
	// Exits are the exit codes besides 0 that mean the work was done, such as a linter's for findings.
	Exits []int
}

// Result is the median of a case's runs.
type Result struct {
	Name      string
	Wall, CPU time.Duration // CPU is user and system time, with that of child processes
	Memory    int64         // the peak resident bytes of the largest process; 0 where the system does not tell
}

// Run runs each case once to warm the system's caches, then the given number of
// rounds. The cases take turns, so that a busy spell of the machine falls on all alike.
func Run(ctx context.Context, rounds int, cases ...Case) ([]Result, error) {
	runs := make([][]Result, len(cases))
	for range 1 + max(rounds, 1) {
		for i, c := range cases {
			r, err := c.Once(ctx)
			if err != nil {
				return nil, fmt.Errorf("time %s: %w", c.Name, err)
			}
			runs[i] = append(runs[i], r)
		}
	}
	results := make([]Result, len(cases))
	for i, c := range cases {
		results[i] = Median(c.Name, runs[i][1:])
	}
	return results, nil
}

// Median sums up some runs.
func Median(name string, runs []Result) Result {
	return Result{
		Name:   name,
		Wall:   median(runs, func(r Result) time.Duration { return r.Wall }),
		CPU:    median(runs, func(r Result) time.Duration { return r.CPU }),
		Memory: median(runs, func(r Result) int64 { return r.Memory }),
	}
}

// Once times one run.
func (c Case) Once(ctx context.Context) (Result, error) {
	if c.Before != nil {
		if err := c.Before(); err != nil {
			return Result{}, err
		}
	}
	cmd := exec.CommandContext(ctx, c.Argv[0], c.Argv[1:]...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stdout, cmd.Stderr = c.Dir, c.Output, &stderr
	if cmd.Env = append(cmd.Environ(), c.Env...); c.Bare {
		cmd.Env = c.Env
	}
	if c.Stdin != nil {
		cmd.Stdin = bytes.NewReader(c.Stdin)
	}
	lowerOwnPeak()
	start := time.Now()
	err := cmd.Run()
	wall, state := time.Since(start), cmd.ProcessState
	if err != nil && !slices.Contains(c.Exits, state.ExitCode()) {
		return Result{}, fmt.Errorf("%w\n%s", err, strings.TrimSpace(stderr.String()))
	}
	return Result{Wall: wall, CPU: state.UserTime() + state.SystemTime(), Memory: peakMemory(state)}, nil
}

func median[T cmp.Ordered](runs []Result, of func(Result) T) T {
	values := make([]T, len(runs))
	for i, r := range runs {
		values[i] = of(r)
	}
	slices.Sort(values)
	return values[len(values)/2]
}
