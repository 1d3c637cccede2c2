package op

import (
	"context"
	"encoding/json"

	"abumi/internal/domain/project"
	"abumi/internal/domain/teamwork/agent"
	"abumi/internal/domain/teamwork/run/conduct"
)

// WorkOnRuns carries out the team runs of a server's projects, until ctx ends.
func WorkOnRuns(ctx context.Context, host *project.Host, projects project.Directory) error {
	conduct.Serve(ctx, host, projects, agentTools())
	return nil
}

// CarryOut works on a run in this process, until it waits for a person, fails or is over.
// If it cannot go on, or another process has it, nothing happens.
func CarryOut(ctx context.Context, p *project.Project, id string) error {
	return conduct.CarryOut(ctx, p, id, agentTools())
}

// agentTools returns the operations that a team's agent may be given.
func agentTools() []agent.Tool {
	var tools []agent.Tool
	for _, o := range Offered(Full) {
		tools = append(tools, agent.Tool{
			Name: o.Name, Summary: o.Summary, Input: lazySchema(o), Writes: o.Scope != Read,
			Call: func(ctx context.Context, p *project.Project, name string, arguments json.RawMessage) (string, error) {
				result, err := o.Invoke(ctx, &Call{Project: p, Caller: Caller{Name: name}}, arguments)
				if err != nil {
					return "", err
				}
				return result.Markdown(), nil
			},
		})
	}
	return tools
}

// lazySchema works an operation's input out only for an agent that has the tool.
type lazySchema Operation

func (s lazySchema) MarshalJSON() ([]byte, error) { return json.Marshal(s.Input()) }
