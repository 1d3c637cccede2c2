package checkpoint

import (
	"slices"

	"abumi/internal/core/policy"
)

// Duty is one check, and the one party that makes it.
type Duty struct {
	Checkpoint policy.Checkpoint `json:"checkpoint"`
	Check      string            `json:"check"`
	Owner      string            `json:"owner"`
	Abumi      bool              `json:"abumi" jsonschema:"The check is abumi's, and not that of the agent's client."`
}

// duties lists the checks at a checkpoint, or at all of them.
func duties(at policy.Checkpoint) []Duty {
	const client = "the agent's client, not abumi"
	return slices.DeleteFunc([]Duty{
		{policy.Input, "arguments of abumi's operations; tasks and steering of runs", "abumi: the catalogue", true},
		{policy.Input, "what a person types to a coding agent", client, false},
		{policy.Tool, "who may call which of abumi's operations", "abumi: the catalogue", true},
		{policy.Tool, "a coding agent's shell commands, reads, searches and writes", "abumi: the hook", true},
		{policy.Tool, "writes to the record, the policy, the user's settings and the hooks, and placeholders over originals", "abumi: the guard, whatever the policy", true},
		{policy.Tool, "tools of a team's agents, and permission requests over ACP", "abumi: the runner", true},
		{policy.Tool, "what a program does once it runs; web tools; other MCP servers; files that the client attaches", client, false},
		{policy.Egress, "requests to language models and embedding endpoints", "abumi: the model client", true},
		{policy.Egress, "a team's tool servers, ACP prompts and webhooks", "abumi: the runner", true},
		{policy.Egress, "spans for a collector", "abumi: the trace exporter", true},
		{policy.Egress, "what a coding agent sends to its own model", client, false},
		{policy.Output, "results of abumi's operations", "abumi: the catalogue", true},
		{policy.Output, "a coding agent's replies, and the results of its own tools", client, false},
		{policy.Save, "memories, sessions and drafts", "abumi: the catalogue", true},
		{policy.Save, "what is said, asked and concluded in a run", "abumi: the runner", true},
		{policy.Save, "spans", "abumi: the trace recorder", true},
		{policy.Save, "a coding agent's transcripts", client, false},
	}, func(d Duty) bool { return at != "" && d.Checkpoint != at })
}
