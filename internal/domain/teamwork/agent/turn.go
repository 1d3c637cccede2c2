// Package agent has one member of a team take one turn, as a model with tools or as a coding agent.
// It knows nothing of who works when.
package agent

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/google/jsonschema-go/jsonschema"

	"abumi/internal/adapter/llm"
	"abumi/internal/base/jsonshape"
	"abumi/internal/core/team"
	"abumi/internal/domain/project"
)

// Turn is all that an agent needs to work once.
type Turn struct {
	Run     string
	Key     string // names this turn within the run, the same on every replay
	Team    *team.Team
	Agent   *team.Agent
	Step    *team.Step       // nil for a turn that is about the whole run
	Project *project.Project // the worktree to work in
	Session string           // the work session that holds the run's leases
	Base    string           // the commit that the run started from; by default, HEAD

	// Instruction says what to do now. It is the runner's own words, and holds no piece of context.
	Instruction string
	// Given has the built-in pieces of context that only the orchestrator knows, by name: team.Goal, team.HandOver,
	// team.Feedback and so on. The agent's reading list decides which of them it sees.
	Given map[string]string
	// Subject is the work to review or the argument to answer, if the turn is about one.
	Subject  string
	ReadOnly bool
	Budget   Budget

	Tools   []Tool // abumi's own operations, of which the agent gets those that it lists
	Journal Journal
	Desk    Desk
}

// Journal makes a piece of work durable: once do has returned, every replay of the turn gets
// its result without running it. All that a turn reads or does outside itself goes through it, in one order.
type Journal func(ctx context.Context, name string, do func(context.Context) ([]byte, error)) ([]byte, error)

// Desk is where a turn meets the rest of the run. It is only used inside the journal.
type Desk interface {
	// Live returns the steering messages and live updates for this turn's agent, oldest first, and the run's notes.
	Live(ctx context.Context) (updates, notes []string, err error)
	// Note keeps a short-term note. Repeating a key changes nothing.
	Note(ctx context.Context, key, text string) error
	// Report shows what the agent is doing to those who follow the run. Repeating a key changes nothing.
	Report(ctx context.Context, key, text string) error
}

// Tool is an operation of abumi's, as an agent calls it.
type Tool struct {
	Name, Summary string
	Input         any // marshals to a JSON Schema
	Writes        bool
	Call          func(ctx context.Context, p *project.Project, agent string, arguments json.RawMessage) (string, error)
}

// Budget is what a run has left. Its time is the context's deadline.
type Budget struct{ Tokens, ToolCalls int }

// Spent counts what a turn used.
type Spent struct {
	InputTokens  int `json:"inputTokens"`
	OutputTokens int `json:"outputTokens"`
	ToolCalls    int `json:"toolCalls"`
}

// Outcome is how a turn ended.
type Outcome struct {
	Text       string      `json:"text"`
	Spent      Spent       `json:"spent"`
	Heard      int         `json:"heard"`                // how many of the desk's updates reached the agent
	Escalation *Escalation `json:"escalation,omitempty"` // the agent stopped to ask
	Waiting    string      `json:"waiting,omitempty"`    // the id of a policy question that stopped it
	Exhausted  bool        `json:"exhausted,omitempty"`  // the budget stopped it
	Files      Changes     `json:"-"`                    // what it wrote, which the journal has already
}

// Escalation is an agent's request for a person.
type Escalation struct {
	Condition string   `json:"condition" enum:"design,schedule,budget,goal,personal-data,other"`
	Question  string   `json:"question"`
	Context   string   `json:"context,omitempty"`
	Options   []string `json:"options,omitempty"`
}

// ErrUnreadable is the error of an answer that is not in the form that was asked for.
var ErrUnreadable = errors.New("the agent's answer cannot be read")

// Work has the agent work until it says that it is done, or something stops it.
// The outcome counts what was spent also after an error.
func Work(ctx context.Context, turn Turn) (Outcome, error) { return take(ctx, turn, nil) }

// Ask is [Work] for a turn that ends in a T, such as a verdict. The outcome is good even after [ErrUnreadable].
// If the outcome says that something stopped the agent, there is no answer and no error.
func Ask[T any](ctx context.Context, turn Turn) (answer T, _ Outcome, _ error) {
	schema := jsonshape.For[T]()
	outcome, err := take(ctx, turn, &form{schema: schema, fit: func(reply string) error {
		var fitted T
		if err := llm.Fit(reply, schema, &fitted); err != nil {
			return err
		}
		answer = fitted
		return nil
	}})
	return answer, outcome, err
}

// form is the shape that an answer must have.
type form struct {
	schema *jsonschema.Schema
	fit    func(reply string) error // keeps a reply that fits
}

// mostMisfits is how often an agent may answer out of form, or call a tool in a way that cannot be read.
const mostMisfits = 3
