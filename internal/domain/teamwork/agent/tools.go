package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"abumi/internal/adapter/llm"
	"abumi/internal/adapter/trace"
	"abumi/internal/base/diag"
	"abumi/internal/base/fault"
	"abumi/internal/base/jsonshape"
	"abumi/internal/base/process"
	"abumi/internal/base/text"
	"abumi/internal/core/policy"
	"abumi/internal/core/team"
	"abumi/internal/domain/loop/phase"
	"abumi/internal/domain/oversight/checkpoint"
)

// mostShown bounds a tool's result, in bytes.
const mostShown = 32 << 10

// tool is one thing that the agent can call.
type tool struct {
	llm.Tool
	run func(ctx context.Context, arguments json.RawMessage) (output, error)
}

// output is what a tool gives back.
type output struct {
	said       string   // the runner's own words
	data       string   // anybody else's
	sources    []string // the files that data came from
	wrote      []string // the files that policy has let it write
	failed     bool
	escalation *Escalation
}

// used is a finished call, as the journal has it.
type used struct {
	Text       string      `json:"text"`
	Sources    []string    `json:"sources,omitempty"`
	Wrote      []string    `json:"wrote,omitempty"`
	Failed     bool        `json:"failed,omitempty"`
	Escalation *Escalation `json:"escalation,omitempty"`
}

// define declares one of the runner's own tools by the struct of its arguments.
func define[In any](name, summary string, run func(context.Context, In) (output, error)) tool {
	schema := jsonshape.For[In]()
	return tool{llm.Tool{Name: name, Description: summary, Parameters: schema}, func(ctx context.Context, arguments json.RawMessage) (output, error) {
		var in In
		if err := llm.Fit(string(arguments), schema, &in); err != nil {
			return output{}, fault.Invalid.Errorf("the arguments do not fit: %w. It takes: %s", err, strings.Join(schema.PropertyOrder, ", "))
		}
		return run(ctx, in)
	}}
}

// equip returns the tools that the agent lists, less those that this turn has no use for.
func (s *sitting) equip(ctx context.Context) ([]tool, error) {
	if s.tools != nil {
		return s.tools, nil
	}
	all := slices.Concat(s.readingTools(), []tool{s.commandTool(), s.noteTool(), escalationTool()}, s.operations())
	if !s.ReadOnly {
		all = append(all, s.writingTools()...)
	}
	remote, err := s.serverTools(ctx)
	if err != nil {
		return nil, err
	}
	all = slices.DeleteFunc(all, func(t tool) bool { return !s.has(t.Name) || s.Team.Contract(t.Name).Server.Text != "" })
	s.tools = slices.Concat(all, remote)
	for i := range s.tools {
		s.tools[i].Description = s.describe(s.tools[i].Tool)
	}
	return s.tools, nil
}

// describe adds a tool's contract to its summary.
func (s *sitting) describe(t llm.Tool) string {
	contract, description := s.Team.Contract(t.Name), t.Description
	for _, part := range [][2]string{{"Input", contract.Input}, {"Output", contract.Output}, {"Errors", strings.Join(contract.Errors, "; ")}} {
		if part[1] != "" {
			description += fmt.Sprintf(" %s: %s.", part[0], strings.TrimSuffix(part[1], "."))
		}
	}
	return s.veil.mask(description)
}

// use runs a call. What goes wrong with it is the agent's to hear; an error is a reason to end the turn.
func (s *sitting) use(ctx context.Context, call llm.ToolCall) (result used, err error) {
	if err := s.drawVeil(ctx); err != nil {
		return used{}, err
	}
	tools, err := s.equip(ctx)
	if err != nil {
		return used{}, err
	}
	i := slices.IndexFunc(tools, func(t tool) bool { return t.Name == call.Name })
	if i < 0 {
		var names []string
		for _, t := range tools {
			names = append(names, t.Name)
		}
		return used{Text: fmt.Sprintf("You have no tool called %s: %s", text.Quote(text.Clip(call.Name, 80)), diag.Suggest(call.Name, names)), Failed: true}, nil
	}
	ctx, span := trace.Start(ctx, trace.ToolWait, call.Name, call.Arguments)
	defer func() {
		span.From(slices.Concat(s.sources, result.Sources)...)
		span.End(result.Text, err)
	}()
	out, failure := tools[i].run(ctx, call.Arguments)
	if s.canWrite(call.Name) {
		settled, err := s.settle(ctx, call.Name, out.wrote...)
		if err != nil {
			return used{}, err
		}
		if settled.undone && len(out.wrote) > 0 {
			out.said = ""
		}
		out.said, out.failed = paragraphs(out.said, settled.remark), out.failed || settled.undone
	}
	switch {
	case ctx.Err() != nil:
		return used{}, context.Cause(ctx)
	case isWaiting(failure):
		return used{}, failure
	case failure != nil:
		out = output{said: paragraphs("This failed: "+failure.Error(), out.said), failed: true}
	}
	return s.present(out), s.Desk.Report(ctx, s.key(call.ID), report(call, out))
}

// present words an output for the agent.
func (s *sitting) present(out output) used {
	shown := s.veil.mask(out.said)
	if out.data != "" {
		shown = paragraphs(shown, asData(bounded(s.veil.mask(out.data), mostShown)))
	}
	return used{Text: shown, Sources: out.sources, Wrote: out.wrote, Failed: out.failed, Escalation: out.escalation}
}

// bounded leaves out the middle of a long text.
func bounded(s string, most int) string {
	ends := process.Ends{Keep: most / 2}
	_, _ = ends.Write([]byte(s)) // it cannot fail
	return ends.String()
}

// report words a call for those who follow the run.
func report(call llm.ToolCall, out output) string {
	var about struct{ Path, Command, Pattern string }
	_ = json.Unmarshal(call.Arguments, &about) // other tools go by their names alone
	line := strings.TrimSpace(call.Name + " " + text.Clip(about.Path+about.Command+about.Pattern, 200))
	if out.failed {
		line += ": " + text.Clip(out.said, 400)
	}
	return text.Line(line)
}

// operations returns abumi's own, which pass the checkpoints by themselves.
func (s *sitting) operations() (tools []tool) {
	for _, o := range s.Tools {
		if o.Writes && s.ReadOnly {
			continue
		}
		tools = append(tools, tool{llm.Tool{Name: o.Name, Description: o.Summary, Parameters: o.Input}, func(ctx context.Context, arguments json.RawMessage) (output, error) {
			result, err := o.Call(checkpoint.With(phase.InRun(ctx, s.Run), s.post), s.project(), s.Agent.Name, arguments)
			return output{data: result}, err
		}})
	}
	return tools
}

func (s *sitting) noteTool() tool {
	type note struct {
		Text string `json:"text"`
	}
	const longest = 2000
	return define(team.TakeNote, "Leave a short note for the whole team. It lasts as long as this run.", func(ctx context.Context, in note) (output, error) {
		if n := len([]rune(in.Text)); strings.TrimSpace(in.Text) == "" || n > longest {
			return output{}, fault.Invalid.Errorf("a note has 1 to %d characters", longest)
		}
		if err := s.permit(ctx, policy.Action{Tool: team.TakeNote}); err != nil {
			return output{}, err
		}
		kept, err := s.post.Pass(ctx, policy.Action{Checkpoint: policy.Save, Reads: s.sources, Text: in.Text})
		if err != nil {
			return output{}, err
		}
		s.noted = append(s.noted, kept)
		return output{said: "Noted."}, s.Desk.Note(ctx, s.key(fingerprint(kept)), kept)
	})
}

// escalationTool passes no checkpoint: an agent's policy is in the team file, and no file may switch it off.
func escalationTool() tool {
	const summary = "Stop and ask a person. Always do so if the core design, the schedule or the budget would change, " +
		"if the goal looks out of reach, or if personal data would decide."
	return define(team.AskPerson, summary, func(_ context.Context, in Escalation) (output, error) {
		if strings.TrimSpace(in.Question) == "" {
			return output{}, errors.New("the question is empty")
		}
		return output{said: "A person will be asked. Stop here.", escalation: &in}, nil
	})
}
