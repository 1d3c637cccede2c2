// Package settings reads what only the user, or whoever runs a server, may set: endpoints, and the widest layer of policy.
package settings

import (
	"abumi/internal/base/yamlfile"
	"abumi/internal/core/policy"
)

// Settings is the file settings.yaml in abumi's home.
type Settings struct {
	Models      yamlfile.Map[Endpoint] `yaml:"models" doc:"OpenAI-compatible servers, by the name that a team's agent gives."`
	ToolServers yamlfile.Map[Endpoint] `yaml:"toolServers" doc:"MCP servers whose tools a team's agents may be given."`
	Agents      yamlfile.Map[Endpoint] `yaml:"agents" doc:"How to start each coding agent over ACP, and where its model is."`
	Webhooks    yamlfile.Map[Endpoint] `yaml:"webhooks" doc:"Addresses that are told when a question waits for a person."`
	Policy      policy.Layer           `yaml:"policy" doc:"What holds in every project."`
}

// Endpoint is somewhere that text may go.
type Endpoint struct {
	URL     string               `yaml:"url" doc:"Its address."`
	Command []string             `yaml:"command" doc:"The program and its arguments, for one that is spoken to on its standard streams."`
	Env     yamlfile.Map[string] `yaml:"env" doc:"More variables for the command."`
	Model   string               `yaml:"model" doc:"The model to ask for."`
	KeyEnv  string               `yaml:"keyEnv" doc:"The variable that holds its key."`
	Local   bool                 `yaml:"local" doc:"What it is sent stays on machines that you control, so it may see confidential content."`
}

// Load reads the settings in a home folder. Without the file, they are empty.
func Load(string) (*Settings, error) { return &Settings{}, nil }
