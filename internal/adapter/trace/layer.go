package trace

// Layer is the part of the harness that a span's own time counts towards.
type Layer string

// The layers, in the order that a request meets them.
const (
	Transport  Layer = "transport"
	InputCheck Layer = "input check"
	Setup      Layer = "session set-up"
	Dispatch   Layer = "dispatch"
	Model      Layer = "model"
	ToolWait   Layer = "tool wait"
	Collection Layer = "collection"
	Moderation Layer = "moderation"
	Policy     Layer = "policy"
	Keeping    Layer = "trace and memory"
	Return     Layer = "return"
	Person     Layer = "waiting for a person" // shown apart from the rest
)

// Layers lists them in that order.
func Layers() []Layer {
	return []Layer{Transport, InputCheck, Setup, Dispatch, Model, ToolWait, Collection, Moderation, Policy, Keeping, Return, Person}
}

// Kind is a type of observation, as Langfuse names them.
type Kind string

// The kinds.
const (
	Plain      Kind = "span"
	Agent      Kind = "agent"
	Generation Kind = "generation"
	Tool       Kind = "tool"
	Guardrail  Kind = "guardrail"
	Evaluator  Kind = "evaluator"
	Retriever  Kind = "retriever"
)

// kind returns the kind of a span of this layer, unless the span says otherwise.
func (l Layer) kind() Kind {
	switch l {
	case ToolWait:
		return Tool
	case Policy:
		return Guardrail
	case Moderation:
		return Evaluator
	default:
		return Plain
	}
}
