package operations

import (
	"bytes"
	_ "embed" // the samples
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"

	"abumi/internal/op"
)

// The interfaces.
const (
	viaCLI  = "cli"
	viaHook = "hook"
	viaMCP  = "mcp"
	viaHTTP = "http"
	viaPage = "page"
)

//go:embed samples.yaml
var samplesFile []byte

type object = map[string]any

// sample is one way to call an operation, a command that is none, or an event of the hook.
// Its strings may hold the variables of [workshop.value].
type sample struct {
	Name string
	Op   string   // the operation, if Name is not its name
	In   object   // the operation's arguments
	CLI  []string // its command; without one, a tool goes through `abumi call`
	Exit int      // an exit code besides 0 that means the work was done
	Hook object   // the event's own fields, as Claude Code sends them
	Long string   // why it is not interactive

	First, Then []step // done before and after each call, and not timed

	operation *op.Operation
}

// step is a call of an operation, an event of the hook, or a command.
type step struct {
	Op       string
	In, Hook object
	Run      []string
}

// readSamples fails unless each operation of the catalogue has one.
func readSamples() (samples []sample, err error) {
	decoder := yaml.NewDecoder(bytes.NewReader(samplesFile))
	decoder.KnownFields(true)
	if err := decoder.Decode(&samples); err != nil {
		return nil, err
	}
	for _, o := range op.All() {
		found := false
		for i := range samples {
			if x := &samples[i]; x.Name == o.Name || x.Op == o.Name {
				x.operation, found = &o, true
			}
		}
		if !found {
			return nil, fmt.Errorf("%s cannot be timed: give it a line in bench/operations/samples.yaml", o.Name)
		}
	}
	if i := slices.IndexFunc(samples, func(x sample) bool { return x.operation == nil && (x.In != nil || x.interfaces() == nil) }); i >= 0 {
		return nil, fmt.Errorf("the sample %q is of no operation", samples[i].Name)
	}
	return samples, nil
}

// interfaces lists those that offer it.
func (x sample) interfaces() (all []string) {
	tool := x.operation != nil && x.operation.Profile != "" && !x.operation.Scope.Persons()
	if tool || x.CLI != nil {
		all = append(all, viaCLI)
	}
	if x.Hook != nil {
		all = append(all, viaHook)
	}
	if tool {
		all = append(all, viaMCP)
	}
	if x.operation != nil && x.operation.Reach != op.Worktree {
		all = append(all, viaHTTP)
	}
	return all
}
