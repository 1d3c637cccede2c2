// Package team holds what a team file says: its agents, their context and tools, and its steps and gates.
package team

import (
	"abumi/internal/base/diag"
	"abumi/internal/base/yamlfile"
	"abumi/internal/core/policy"
	"abumi/internal/core/record"
)

// Team is one team file. After [Parse], every name in it leads somewhere and every default is filled in.
type Team struct {
	Description string                     `yaml:"description" doc:"What the team is for."`
	Agents      yamlfile.Map[Agent]        `yaml:"agents,required" doc:"One producer, one inspector and the specialists, by name."`
	Context     yamlfile.Map[Item]         `yaml:"context" doc:"Named pieces of context, beyond the built-in ones."`
	Tools       yamlfile.Map[Tool]         `yaml:"tools" doc:"The contracts of MCP servers' tools, and the context of any tool."`
	Phases      yamlfile.Map[record.Phase] `yaml:"phases" doc:"The phases of a run, in order."`
	Steps       []Step                     `yaml:"steps,required" doc:"The work, in order unless a step gives needs."`
	Limits      Limits                     `yaml:"limits" doc:"What one run may spend before a person is asked."`

	Name   string
	Source Source
}

// Source is the text that a team was read from. A run keeps it, so that later edits do not change the run.
type Source struct {
	Name    string `json:"name"`
	File    string `json:"file,omitempty"` // empty for a built-in team
	Content string `json:"content"`
}

// Agent is one member.
type Agent struct {
	Role     Role            `yaml:"role,required" doc:"The producer answers for the whole, specialists do the work, and the inspector reviews it."`
	Purpose  string          `yaml:"purpose,required" doc:"Why the agent exists, in one sentence."`
	Field    string          `yaml:"field" doc:"What it is an expert in."`
	Inputs   []string        `yaml:"inputs" doc:"What it receives."`
	Outputs  []string        `yaml:"outputs" doc:"What it produces."`
	Duties   []string        `yaml:"duties" doc:"What it answers for."`
	Criteria []string        `yaml:"criteria" doc:"The questions by which it tells good work from bad."`
	Decides  []string        `yaml:"decides" doc:"What it may decide alone."`
	Context  Reading         `yaml:"context" doc:"The context that it reads, by layer."`
	Tools    []yamlfile.Word `yaml:"tools" doc:"The tools that it may call. By default, those of its role."`
	Runner   Runner          `yaml:"runner" doc:"What runs it. By default, a model."`
	Model    string          `yaml:"model" doc:"The name of a model in the user's settings. By default, that of ABUMI_LLM_URL."`
	Policy   policy.Layer    `yaml:"policy" doc:"Rules for this agent alone. They can only tighten the project's."`

	Name string
	At   diag.Place
}

// Role is an agent's part in the team.
type Role string

// The roles.
const (
	Producer   Role = "producer"
	Specialist Role = "specialist"
	Inspector  Role = "inspector"
)

// Choices lists the roles.
func (Role) Choices() []string { return []string{"producer", "specialist", "inspector"} }

// Runner is what runs an agent: a model with tools, or a coding agent over ACP.
type Runner string

// Model is the runner that is no coding agent.
const Model Runner = "model"

// Choices lists the runners.
func (Runner) Choices() []string {
	return []string{"model", "claude", "codex", "gemini", "copilot", "opencode"}
}

// Limits bound a run.
type Limits struct {
	Tokens    int `yaml:"tokens" doc:"Read and written, by all models. By default, 2000000."`
	Minutes   int `yaml:"minutes" doc:"Of work, not counting waits for a person. By default, 60."`
	ToolCalls int `yaml:"toolCalls" doc:"By all agents. By default, 500."`
}

// Agent returns the member of that name, or nil.
func (t *Team) Agent(name string) *Agent { return t.Agents.Find(name) }

// Producer returns the member who answers for the whole.
func (t *Team) Producer() *Agent { return t.playing(Producer) }

// Inspector returns the member who reviews all outputs together.
func (t *Team) Inspector() *Agent { return t.playing(Inspector) }

func (t *Team) playing(role Role) *Agent {
	for i := range t.Agents {
		if t.Agents[i].Value.Role == role {
			return &t.Agents[i].Value
		}
	}
	return nil
}
