package team

import "abumi/internal/base/yamlfile"

// Layer says how often a piece of context changes.
type Layer string

// The layers.
const (
	Project Layer = "project"
	Task    Layer = "task"
	Live    Layer = "live"
)

// Choices lists the layers.
func (Layer) Choices() []string { return []string{"project", "task", "live"} }

// The built-in pieces of context.
const (
	Architecture = "architecture" // project: the briefing on the task
	Memory       = "memory"       // project: what earlier work learned
	Goal         = "goal"         // task: what the run was started with
	HandOver     = "handover"     // task: the outputs of the steps that this one needs
	Next         = "next"         // task: the steps that need this one
	Constraints  = "constraints"  // task
	Documents    = "phase"        // task: the documents of the present phase
	Steering     = "steering"     // live: what a person or the producer has said since
	Feedback     = "feedback"     // live: failed checks and reviewers' remarks
	Notes        = "notes"        // live: the run's short-term notes
)

// Item is a piece of context that a team names.
type Item struct {
	Layer Layer           `yaml:"layer" doc:"By default, project."`
	Text  string          `yaml:"text,bare" doc:"Its words."`
	Files []yamlfile.Word `yaml:"files" doc:"Globs for the files that hold it. FILE#Heading names one section."`
}

// Reading is the context that an agent reads. A layer that is left out has all its pieces but the forbidden.
type Reading struct {
	Project   []yamlfile.Word `yaml:"project" doc:"What never changes in a run."`
	Task      []yamlfile.Word `yaml:"task" doc:"What is set when a step starts."`
	Live      []yamlfile.Word `yaml:"live" doc:"What is read again before each reasoning step."`
	Forbidden []yamlfile.Word `yaml:"forbidden" doc:"What must never reach this agent."`
}

// Tool is a tool's contract, and the context that goes with it.
type Tool struct {
	Server    yamlfile.Word   `yaml:"server" doc:"The MCP server that has it, by its name in the user's settings. None for a built-in tool."`
	Input     string          `yaml:"input" doc:"What it takes."`
	Output    string          `yaml:"output" doc:"What it returns."`
	Errors    []string        `yaml:"errors" doc:"How it can fail."`
	Required  []yamlfile.Word `yaml:"required" doc:"The context that an agent must have read to call it."`
	Live      []yamlfile.Word `yaml:"live" doc:"The context that is read afresh for each call."`
	Forbidden []yamlfile.Word `yaml:"forbidden" doc:"The context that must never reach it."`
}

// The tools that the runner itself provides. Every tool of abumi's full profile is built in too.
const (
	ReadFile   = "read_file"
	ListFiles  = "list_files"
	Search     = "search_files"
	WriteFile  = "write_file"
	EditFile   = "edit_file"
	DeleteFile = "delete_file"
	RunCommand = "run_command"
	TakeNote   = "take_note"
	AskPerson  = "escalate" // every agent has it
)
