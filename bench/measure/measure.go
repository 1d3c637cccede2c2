// Package measure times whole processes side by side.
package measure

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// Case is one command to time.
type Case struct {
	Name  string
	Argv  []string
	Dir   string
	Env   []string // added to the environment
	Stdin []byte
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
			r, err := c.run(ctx)
			if err != nil {
				return nil, fmt.Errorf("time %s: %w", c.Name, err)
			}
			runs[i] = append(runs[i], r)
		}
	}
	results := make([]Result, len(cases))
	for i, c := range cases {
		timed := runs[i][1:]
		results[i] = Result{
			Name:   c.Name,
			Wall:   median(timed, func(r Result) time.Duration { return r.Wall }),
			CPU:    median(timed, func(r Result) time.Duration { return r.CPU }),
			Memory: median(timed, func(r Result) int64 { return r.Memory }),
		}
	}
	return results, nil
}

func (c Case) run(ctx context.Context) (Result, error) {
	if c.Before != nil {
		if err := c.Before(); err != nil {
			return Result{}, err
		}
	}
	cmd := exec.CommandContext(ctx, c.Argv[0], c.Argv[1:]...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr = c.Dir, &stderr
	cmd.Env = append(cmd.Environ(), c.Env...)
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
