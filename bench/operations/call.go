package operations

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"abumi/bench/agent"
	"abumi/bench/measure"
	"abumi/bench/replica"
	"abumi/internal/op"
)

// call is one use of a sample, in which each variable has one value. After its first error it does nothing more.
type call struct {
	*workshop
	number int
	via    string
	values map[string]string
	err    error
}

func (w *workshop) newCall() *call {
	w.calls++
	c := &call{workshop: w, number: w.calls, values: map[string]string{}}
	maps.Copy(c.values, w.fixed)
	return c
}

// through gets a sample ready, and returns the function that sends it and times it.
func (c *call) through(ctx context.Context, x sample) func() (measure.Result, error) {
	if c.via == viaHook {
		event := c.event(ctx, x.Hook)
		return func() (measure.Result, error) {
			_, result, err := agent.Time(ctx, event)
			return result, err
		}
	}
	in := c.arguments(ctx, x.In)
	switch c.via {
	case viaMCP:
		return served(c.stdio.Process.Pid, func() error {
			result, err := c.session.CallTool(ctx, &mcp.CallToolParams{Name: x.operation.Name, Arguments: in})
			if err == nil && result.IsError {
				err = errors.New(asJSON(result.Content))
			}
			return err
		})
	case viaHTTP:
		return served(c.server.Process.Pid, func() error {
			return c.api.Send(ctx, http.DefaultClient, replica.Call{Key: c.fixed["key"], Operation: x.operation.Name, In: in}, nil)
		})
	}
	command := c.commandLine(ctx, append([]string{"abumi"}, x.CLI...))
	if command.Exits = []int{x.Exit}; x.CLI == nil {
		command.Argv = append(command.Argv, "call", x.operation.Name, asJSON(in))
	}
	return func() (measure.Result, error) { return command.Once(ctx) }
}

// served times a call to a server. The CPU is all that the server used meanwhile, to the system's tick.
func served(pid int, send func() error) func() (measure.Result, error) {
	return func() (measure.Result, error) {
		used, start := measure.Process(pid).CPU(), time.Now()
		err := send()
		return measure.Result{Wall: time.Since(start), CPU: measure.Process(pid).CPU() - used}, err
	}
}

// do takes steps that are not timed, and returns the call's first error.
func (c *call) do(ctx context.Context, steps ...step) error {
	for _, s := range steps {
		var err error
		switch {
		case s.Op != "":
			c.invoke(ctx, s.Op, s.In)
		case s.Hook != nil:
			_, err = agent.Ask(ctx, c.event(ctx, s.Hook))
		default:
			const waitsForAPerson = 3
			command := c.commandLine(ctx, s.Run)
			command.Exits = []int{waitsForAPerson}
			_, err = command.Once(ctx)
		}
		c.err = errors.Join(c.err, err)
	}
	return c.err
}

// invoke runs an operation in this process, for a person, and returns its structured result.
func (c *call) invoke(ctx context.Context, name string, in object) (result any) {
	arguments, all := asJSON(c.arguments(ctx, in)), op.All()
	if c.err != nil {
		return nil
	}
	operation := all[slices.IndexFunc(all, func(o op.Operation) bool { return o.Name == name })]
	answer, err := operation.Answer(ctx, &op.Call{Project: c.project, Caller: op.Caller{Person: true}}, []byte(arguments))
	if err == nil {
		err = json.Unmarshal(answer.JSON, &result)
	}
	if err != nil {
		c.err = fmt.Errorf("prepare with %s: %w", name, err)
	}
	return result
}

func (c *call) expand(ctx context.Context, text string) string {
	return os.Expand(text, func(name string) string { return c.value(ctx, name) })
}

// arguments returns a copy of in that has the variables' values.
func (c *call) arguments(ctx context.Context, in object) object {
	out := object{}
	filled := os.Expand(asJSON(in), func(name string) string {
		quoted := asJSON(c.value(ctx, name))
		return quoted[1 : len(quoted)-1]
	})
	c.err = errors.Join(c.err, json.Unmarshal([]byte(filled), &out))
	return out
}

func (c *call) commandLine(ctx context.Context, words []string) measure.Case {
	command := c.process(slices.Clone(words)...)
	for i := 1; i < len(words); i++ {
		command.Argv[i] = c.expand(ctx, words[i])
	}
	return command
}

func (c *call) event(ctx context.Context, fields object) measure.Case {
	return agent.Agent{Abumi: c.abumi, Root: c.Root, Home: c.Home}.Send("the event", c.arguments(ctx, fields))
}

func asJSON(value any) string {
	data, _ := json.Marshal(value) // it came from YAML or JSON
	return string(data)
}
