package agent

import (
	"cmp"
	"os/exec"
	"path/filepath"

	"abumi/internal/adapter/acp"
	"abumi/internal/base/fault"
	"abumi/internal/core/team"
	"abumi/internal/domain/oversight/checkpoint"
	"abumi/internal/domain/oversight/settings"
	"abumi/internal/domain/project"
)

// Ready says what this machine lacks for an agent: its model, its program or a tool server. It starts and calls nothing.
func Ready(p *project.Project, t *team.Team, a *team.Agent) error {
	for _, listed := range a.Tools {
		if name := t.Contract(listed.Text).Server.Text; name != "" {
			if _, err := serverNamed(p, name); err != nil {
				return err
			}
		}
	}
	if a.Runner == team.Model {
		_, err := checkpoint.ForMember(p, a).Model(a.Model)
		return err
	}
	program, _, err := programOf(p, a.Runner)
	if err != nil {
		return err
	}
	// Any other relative path is one in the run's worktree, which is not there yet.
	if name := program.Command[0]; filepath.IsAbs(name) || filepath.Base(name) == name {
		if _, err := exec.LookPath(name); err != nil {
			return program.Missing()
		}
	}
	return nil
}

// programOf returns how a coding agent is started on this machine.
func programOf(p *project.Project, runner team.Runner) (acp.Program, settings.Endpoint, error) {
	program, known := acp.Named(string(runner))
	if !known {
		return program, settings.Endpoint{}, fault.Invalid.Errorf("no runner is called %q", runner)
	}
	all, err := loadSettings(p)
	if err != nil {
		return program, settings.Endpoint{}, err
	}
	endpoint := *cmp.Or(all.Agents.Find(string(runner)), &settings.Endpoint{})
	if len(endpoint.Command) > 0 {
		program.Command = endpoint.Command
	}
	return program, endpoint, nil
}
