// Package run keeps team runs: where each stands, what was said in it, and what people do to it.
// Package conduct carries one out.
package run

import (
	"time"

	"abumi/internal/domain/knowledge/memory"
	"abumi/internal/domain/teamwork/agent"
)

// Status says whether a run goes on, and if not, why.
type Status string

// The statuses. A run that is interrupted or has failed can be resumed.
const (
	Queued      Status = "queued" // nothing holds it up, and no process has taken it yet
	Running     Status = "running"
	Waiting     Status = "waiting"     // for a person
	Interrupted Status = "interrupted" // its process has gone
	Failed      Status = "failed"
	Done        Status = "done"
	Rejected    Status = "rejected"
	Cancelled   Status = "cancelled"
)

// Over reports whether a run can never go on.
func (s Status) Over() bool { return s == Done || s == Rejected || s == Cancelled }

// Summary is a run as a list shows it.
type Summary struct {
	ID        string    `json:"id"`
	Status    Status    `json:"status" enum:"queued,running,waiting,interrupted,failed,done,rejected,cancelled"`
	Reason    string    `json:"reason,omitempty" jsonschema:"How it ended, or why it stopped."`
	Team      string    `json:"team"`
	Task      string    `json:"task"`
	Phase     string    `json:"phase,omitempty"`
	Branch    string    `json:"branch"`
	Served    bool      `json:"served,omitempty" jsonschema:"A server carries it out."`
	StartedBy string    `json:"startedBy"`
	StartedAt time.Time `json:"startedAt"`
	EndedAt   time.Time `json:"endedAt,omitzero"`
	StepsDone int       `json:"stepsDone"`
	StepCount int       `json:"stepCount"`
	Cost      Cost      `json:"cost"`
}

// Cost is what a run or a step has used.
type Cost struct {
	InputTokens  int     `json:"inputTokens"`
	OutputTokens int     `json:"outputTokens"`
	ToolCalls    int     `json:"toolCalls"`
	Seconds      float64 `json:"seconds" jsonschema:"Of work, without the waits for a person."`
}

// Tokens counts those read and those written.
func (c Cost) Tokens() int { return c.InputTokens + c.OutputTokens }

// Add counts a turn in.
func (c *Cost) Add(s agent.Spent) {
	c.InputTokens += s.InputTokens
	c.OutputTokens += s.OutputTokens
	c.ToolCalls += s.ToolCalls
}

// Limits is what a run may use before a person is asked.
type Limits struct {
	Tokens    int `json:"tokens"`
	ToolCalls int `json:"toolCalls"`
	Seconds   int `json:"seconds"`
}

// Conclusion is what a debate, or the whole run, came to.
type Conclusion struct {
	Conclusion string      `json:"conclusion" jsonschema:"What was decided or learned, in a sentence or two that stand alone."`
	Kind       memory.Kind `json:"kind,omitempty" enum:"decision,convention,pitfall" jsonschema:"By default, decision. A convention is a way of working to use again, and a pitfall one that failed."`
	Reasons    []string    `json:"reasons,omitempty" jsonschema:"The evidence for it."`
	Objections []string    `json:"objections,omitempty" jsonschema:"What speaks against it."`
	Rejected   []string    `json:"rejectedOptions,omitempty" jsonschema:"Each option that was turned down, with the reason."`
	Open       []string    `json:"openPoints,omitempty" jsonschema:"What is not settled or not verified."`
}

// Cause is why a person was asked.
type Cause string

// The causes, beyond the conditions that an agent names in an [agent.Escalation].
const (
	Design     Cause = "design"
	Schedule   Cause = "schedule"
	Budget     Cause = "budget"
	LoopSpent  Cause = "loop-spent"
	Serious    Cause = "serious-failure"
	Unreadable Cause = "unreadable-verdict"
)

// Escalation is one time that a run could not go on alone.
type Escalation struct {
	Step     string `json:"step,omitempty"`
	Cause    Cause  `json:"cause" enum:"design,schedule,budget,goal,personal-data,other,loop-spent,serious-failure,unreadable-verdict"`
	Question string `json:"questionId"`
}
