package measure

import "os/exec"

// Server runs talk, which must start cmd and wait for its end, and returns what that process used.
// It is for servers, whose calls the caller times.
func Server(cmd *exec.Cmd, talk func() error) (Result, error) {
	lowerOwnPeak()
	if err := talk(); err != nil {
		return Result{}, err
	}
	state := cmd.ProcessState
	return Result{CPU: state.UserTime() + state.SystemTime(), Memory: peakMemory(state)}, nil
}
