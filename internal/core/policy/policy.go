// Package policy says what is allowed at each crossing, and by which rule.
package policy

// Layer is the policy that one party sets: the user or server, the project, or an agent.
type Layer struct{}

// Checkpoint is a kind of crossing.
type Checkpoint string

// The checkpoints.
const (
	Input  Checkpoint = "input"
	Tool   Checkpoint = "tool"
	Egress Checkpoint = "egress"
	Output Checkpoint = "output"
	Save   Checkpoint = "save"
)

// Action is one crossing.
type Action struct {
	Checkpoint Checkpoint
	Tool       string
	Command    string   // a shell command line
	Reads      []string // from the project's root; at egress or save, the files that the text came from
	Writes     []string
	Endpoint   string // at egress, its name in the settings
	Text       string
}
