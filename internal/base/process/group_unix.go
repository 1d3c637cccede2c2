//go:build unix

package process

import (
	"io"
	"os/exec"
	"syscall"
)

// group is led by a shell that reads a pipe from this process. However this
// process ends, the system closes the pipe, and the shell ends the group.
type group struct {
	leader   *exec.Cmd
	lifeline io.Closer
}

const leaderScript = `trap '' TERM; read _; kill -TERM 0; sleep 2; kill -KILL 0`

func startGroup(cmd *exec.Cmd) (*group, error) {
	g := &group{leader: exec.Command("/bin/sh", "-c", leaderScript)}
	g.leader.Env, g.leader.SysProcAttr = []string{"PATH=/usr/bin:/bin"}, &syscall.SysProcAttr{Setpgid: true}
	var err error
	if g.lifeline, err = g.leader.StdinPipe(); err != nil {
		return nil, err
	}
	if err := g.leader.Start(); err != nil {
		return nil, err
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: g.leader.Process.Pid}
	if err := cmd.Start(); err != nil {
		g.kill()
		return nil, err
	}
	return g, nil
}

func (g *group) interrupt() { _ = syscall.Kill(-g.leader.Process.Pid, syscall.SIGTERM) }

// kill cannot reach a stranger: the group's id stays taken until its leader has been waited for.
func (g *group) kill() {
	_ = syscall.Kill(-g.leader.Process.Pid, syscall.SIGKILL)
	_ = g.lifeline.Close()
	_ = g.leader.Wait()
}

func shellCommand(line string) *exec.Cmd {
	if bash, err := exec.LookPath("bash"); err == nil {
		return exec.Command(bash, "-c", "--", line)
	}
	return exec.Command("/bin/sh", "-c", "--", line)
}
