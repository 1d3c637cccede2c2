package run

import (
	"abumi/internal/core/team"
)

// Stage is what happens next in a step, or in the run as a whole.
type Stage string

// The stages of a step.
const (
	Pending    Stage = "pending"
	Debating   Stage = "debate"
	Working    Stage = "work"
	Gating     Stage = "gate"
	Reviewing  Stage = "review"  // by a peer
	Confirming Stage = "confirm" // by the inspector, that a WARN is fixed
	Triaging   Stage = "triage"  // of a failure, by the inspector
	Reporting  Stage = "report"  // of a failure to a person, by the producer
	Joining    Stage = "join"    // its work to the run's branch
	Finished   Stage = "done"
)

// The stages of the whole, once every step is done.
const (
	Inspecting Stage = "inspect"
	Deciding   Stage = "decide"
	Offering   Stage = "offer"
	Merging    Stage = "merge"
	Closing    Stage = "close"
)

// Step is how far a step has come.
type Step struct {
	ID         string      `json:"id"`
	Agent      string      `json:"agent"`
	Task       string      `json:"task"`
	Needs      []string    `json:"needs"`
	Phase      string      `json:"phase,omitempty"`
	Stage      Stage       `json:"stage" enum:"pending,debate,work,gate,review,confirm,triage,report,join,inspect,decide,offer,merge,close,done"`
	Blocked    bool        `json:"blocked,omitempty" jsonschema:"A BLOCK stands against it, which pauses the other steps."`
	Question   string      `json:"questionId,omitempty" jsonschema:"What it waits for."`
	Output     string      `json:"output,omitempty"`
	Conclusion *Conclusion `json:"conclusion,omitempty"`
	Commit     string      `json:"commit,omitempty"`
	Gate       []Check     `json:"gate"`
	Remarks    []Remark    `json:"remarks" jsonschema:"All that reviewers have said of it."`
	Loops      Loops       `json:"loops"`
	Cost       Cost        `json:"cost"`
}

// Loops counts the feedback that a step has had.
type Loops struct {
	A int `json:"a" jsonschema:"Fixes of its own gate."`
	B int `json:"b" jsonschema:"Reviews by a peer."`
	C int `json:"c" jsonschema:"Times sent back after the review of the whole."`
}

// Result is what came of a check.
type Result string

// The results.
const (
	Unchecked Result = "pending"
	Passed    Result = "passed"
	Fell      Result = "failed"
	Illegible Result = "unreadable"
	Accepted  Result = "accepted" // it did not pass, and a person let the work go on
)

// Check is one item of a gate, with its latest result.
type Check struct {
	Check    string        `json:"check"`
	Kind     string        `json:"kind" enum:"command,conformance,judge,person"`
	Severity team.Severity `json:"severity" enum:"block,warn,suggest"`
	Result   Result        `json:"result" enum:"pending,passed,failed,unreadable,accepted"`
	Detail   string        `json:"detail,omitempty" jsonschema:"The command's output, the findings, or the reasons."`
	Commit   string        `json:"commit,omitempty" jsonschema:"What was checked."`
	Runs     int           `json:"runs"`
	Failures int           `json:"failures"`
}

// Remark is something that a reviewer or a check has against the work.
type Remark struct {
	By       string        `json:"by"`
	Severity team.Severity `json:"severity" enum:"block,warn,suggest"`
	Text     string        `json:"text"`
}
