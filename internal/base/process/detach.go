package process

import (
	"context"
	"os/exec"
)

// Detach starts a program that outlives this process and its process group, with no standard streams.
func Detach(program string, args ...string) error {
	cmd := exec.CommandContext(context.Background(), program, args...)
	cmd.SysProcAttr = detached()
	if err := cmd.Start(); err != nil {
		return err
	}
	go cmd.Wait() //nolint:errcheck // only so that it leaves no zombie
	return nil
}
