package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"abumi/internal/base/process"
	"abumi/internal/core/policy"
	"abumi/internal/core/team"
	"abumi/internal/domain/checkpoint"
	"abumi/internal/domain/project"
	"abumi/internal/domain/settings"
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
	var result process.Result
	err := s.unattended(ctx, func() (err error) {
		result, err = process.Shell(ctx, s.Project.Root, in.Command, Environment(s.Project), time.Duration(seconds)*time.Second)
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

// Environment returns the variables for a program that a team starts: the user's, without
// abumi's keys and addresses, and without those that would turn git to another worktree.
func Environment(p *project.Project) []string {
	private := []string{
		"OTEL_EXPORTER_OTLP_HEADERS", "OTEL_EXPORTER_OTLP_TRACES_HEADERS", "LANGFUSE_SECRET_KEY",
		"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "PWD",
	}
	// Settings that cannot be read deny all egress, so no agent gets this far.
	if all, err := loadSettings(p); err == nil {
		for _, endpoint := range slices.Concat(all.Models, all.ToolServers, all.Agents, all.Webhooks) {
			private = append(private, strings.ToUpper(endpoint.Value.KeyEnv))
		}
	}
	harmless := []string{"ABUMI_HOME", "ABUMI_GUARD_BLOCK", "ABUMI_MODEL_DIR"}
	return append(slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(variable), "=")
		return slices.Contains(private, name) || strings.HasPrefix(name, "ABUMI_") && !slices.Contains(harmless, name)
	}), "PWD="+p.Root, checkpoint.AgentVariable+"=abumi")
}

// environmentFor adds what the settings give one program: its own key, and its variables.
func environmentFor(p *project.Project, endpoint settings.Endpoint) []string {
	env := Environment(p)
	if endpoint.KeyEnv != "" {
		env = append(env, endpoint.KeyEnv+"="+p.Getenv(endpoint.KeyEnv))
	}
	for _, variable := range endpoint.Env {
		env = append(env, variable.Key.Text+"="+variable.Value)
	}
	return env
}

func loadSettings(p *project.Project) (*settings.Settings, error) {
	home, err := p.Home()
	if err != nil {
		return nil, err
	}
	return settings.Load(home)
}
