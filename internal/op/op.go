// Package op is the catalogue of operations. Each is declared once, with the
// structs of its input and result; the MCP tool, the `call` command, the
// schemas and the reference page all derive from that.
//
// In those structs a field is required unless its json tag says omitempty or
// omitzero, a jsonschema tag describes it, and an enum tag lists its values.
package op

import (
	"context"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"abumi/internal/base/jsonshape"

	"abumi/internal/domain/server/access"
)

// Scope is the access that an operation needs.
type Scope = access.Scope

// The scopes, from least to most.
const (
	Read   = access.Read
	Write  = access.Write
	Review = access.Review // a person's alone: no profile offers it
	Admin  = access.Admin  // likewise, and only for one who runs the server
)

// Reach says where an operation runs once there is a team server.
type Reach string

// The reaches.
const (
	// Either reads the code and the record wherever it is called: in a worktree, or in a server's clone.
	Either Reach = ""
	// Shared works on what a team has in common, so it goes to the server.
	Shared Reach = "shared"
	// Worktree changes the caller's own files, so no server offers it.
	Worktree Reach = "worktree"
	// Global goes to the server and belongs to no project: its call may have none.
	Global Reach = "global"
)

// Profile is a list of tools that an agent is offered.
type Profile string

// The profiles. Full includes Coding.
const (
	Coding Profile = "coding"
	Full   Profile = "full"
)

// Spec describes an operation.
type Spec struct {
	Name    string
	Summary string // tells a model what the tool does and when to call it
	Scope   Scope
	Profile Profile // the smallest that offers it; empty if none does
	Reach   Reach
	Repeats Repeats
}

// Result is what an operation returns. Its JSON is the structured result.
type Result interface {
	// Markdown words the result for a model or a person.
	Markdown() string
}

// Operation is an entry of the catalogue, for front ends that speak JSON.
type Operation struct {
	Spec
	Input, Output func() *jsonschema.Schema
	// Invoke checks the arguments against Input and runs the operation.
	Invoke func(ctx context.Context, call *Call, arguments []byte) (Result, error)
}

// Answer is a result with its JSON.
type Answer struct {
	Result
	JSON []byte
}

// Answer is Invoke for a front end that sends the result on.
func (o Operation) Answer(ctx context.Context, call *Call, arguments []byte) (Answer, error) {
	result, err := o.Invoke(ctx, call, arguments)
	if err != nil {
		return Answer{}, err
	}
	data, err := Marshal(result, false)
	return Answer{result, data}, err
}

// Typed is an operation for front ends that hold its input as a struct.
type Typed[In any, Out Result] struct {
	spec Spec
	run  func(context.Context, *Call, In) (Out, error)
}

// Define declares an operation. It does no work, so it may set a package's variable.
func Define[In any, Out Result](spec Spec, run func(context.Context, *Call, In) (Out, error)) Typed[In, Out] {
	return Typed[In, Out]{spec, run}
}

// Run carries the operation out, if the caller may.
func (t Typed[In, Out]) Run(ctx context.Context, call *Call, in In) (Out, error) {
	var out Out
	inv := &invocation{Spec: t.spec, Call: call, in: &in, out: &out}
	err := inv.through(ctx, stages(), func(ctx context.Context) (err error) {
		out, err = t.run(ctx, call, in)
		return err
	})
	return out, err
}

// Operation returns the catalogue's entry.
func (t Typed[In, Out]) Operation() Operation {
	input := sync.OnceValue(inputSchema[In])
	validator := sync.OnceValues(func() (*jsonschema.Resolved, error) { return input().Resolve(nil) })
	return Operation{Spec: t.spec, Input: input, Output: sync.OnceValue(jsonshape.For[Out]),
		Invoke: func(ctx context.Context, call *Call, arguments []byte) (Result, error) {
			ctx = receive(ctx, t.spec, call)
			schema, err := validator()
			if err != nil {
				return nil, err
			}
			var in In
			if err := decodeArguments(t.spec.Name, schema, arguments, call, &in); err != nil {
				return nil, arrivalIn(ctx).checked(err)
			}
			return t.Run(ctx, call, in)
		}}
}
