package team

import (
	"abumi/internal/base/diag"
	"abumi/internal/base/yamlfile"
)

// Step is one agent's piece of work, and the gate after it.
type Step struct {
	ID          string          `yaml:"id,required" doc:"Its name."`
	Agent       yamlfile.Word   `yaml:"agent,required" doc:"Who does it. In a debate, the moderator."`
	Task        string          `yaml:"task,required" doc:"What to do."`
	Needs       []yamlfile.Word `yaml:"needs" doc:"The steps whose work it builds on. By default, the one before it; [] for none."`
	Constraints []string        `yaml:"constraints" doc:"What the work must keep to."`
	Phase       yamlfile.Word   `yaml:"phase" doc:"The phase that it belongs to. By default, that of the step before."`
	Review      yamlfile.Word   `yaml:"review" doc:"The peer who reviews its work."`
	Debate      *Debate         `yaml:"debate" doc:"Two agents argue first, and the step's agent concludes."`
	Gate        []Check         `yaml:"gate" doc:"What its work must pass."`

	At diag.Place
}

// Debate is an argument of bounded length.
type Debate struct {
	Between []yamlfile.Word `yaml:"between,short" doc:"The two who argue."`
	Rounds  int             `yaml:"rounds" doc:"How often each speaks. By default, 3; at most 10."`
}

// Check is one item of a gate. Exactly one of Run, Conformance, Judge and Person is set.
type Check struct {
	Check       string        `yaml:"check,required" doc:"What is checked."`
	Run         string        `yaml:"run" doc:"A shell command, run in the worktree. It passes by exiting with 0."`
	Conformance bool          `yaml:"conformance" doc:"The work adds no error-level finding."`
	Judge       []string      `yaml:"judge" doc:"Criteria, for a model to judge the work against."`
	Person      bool          `yaml:"person" doc:"A person decides."`
	By          yamlfile.Word `yaml:"by" doc:"The agent who judges. By default, the inspector."`
	Pass        string        `yaml:"pass" doc:"When it passes, in words, for the agent and for whoever judges."`
	Expect      string        `yaml:"expect" doc:"A regular expression that the command's output must also match."`
	Severity    Severity      `yaml:"severity" doc:"How much a failure weighs. By default, block."`
	OnFailure   Response      `yaml:"onFailure" doc:"fix: the agent mends it (the default). escalate: it is serious, and goes to the inspector. stop: the run fails."`

	At diag.Place
}

// Severity is the weight of a failed check, or of a reviewer's remark.
type Severity string

// The severities.
const (
	Block   Severity = "block"
	Warn    Severity = "warn"
	Suggest Severity = "suggest"
)

// Choices lists the severities.
func (Severity) Choices() []string { return []string{"block", "warn", "suggest"} }

// Response is what follows a failed check.
type Response string

// The responses.
const (
	Fix      Response = "fix"
	Escalate Response = "escalate"
	Stop     Response = "stop"
)

// Choices lists the responses.
func (Response) Choices() []string { return []string{"fix", "escalate", "stop"} }
