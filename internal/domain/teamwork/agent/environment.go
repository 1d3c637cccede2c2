package agent

import (
	"context"
	"os"
	"slices"
	"strings"

	"abumi/internal/domain/oversight/checkpoint"
	"abumi/internal/domain/oversight/settings"
	"abumi/internal/domain/project"
)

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

// environment is [Environment] for a program of the agent's, with the key and the variables
// that the settings give it. Its git shows no version of a file that is withheld from the agent.
func (s *sitting) environment(ctx context.Context, endpoint settings.Endpoint) (env []string, err error) {
	if s.blind == nil {
		if s.blind, err = s.blindGit(ctx); err != nil {
			return nil, err
		}
	}
	env = Environment(s.Project)
	if endpoint.KeyEnv != "" {
		env = append(env, endpoint.KeyEnv+"="+s.Project.Getenv(endpoint.KeyEnv))
	}
	for _, variable := range endpoint.Env {
		env = append(env, variable.Key.Text+"="+variable.Value)
	}
	return append(env, s.blind...), nil
}

func loadSettings(p *project.Project) (*settings.Settings, error) {
	home, err := p.Home()
	if err != nil {
		return nil, err
	}
	return settings.Load(home)
}
