package op

import (
	"context"

	"abumi/internal/domain/checkpoint"
)

const explainPolicyName = "explain_policy"

func policyOperations() []Operation { return []Operation{ExplainPolicy.Operation()} }

// ExplainPolicy gives the verdict on an action without taking it.
var ExplainPolicy = Define(Spec{
	Name: explainPolicyName, Scope: Read, Profile: Full,
	Summary: "Tell whether policy allows a command, a read, a write or the sending of a text, and which rule and layer decide. With no action, list each check and its owner.",
}, func(_ context.Context, call *Call, in checkpoint.Inquiry) (checkpoint.Explanation, error) {
	if in.Agent == "" && !call.Caller.Person {
		in.Agent = call.Caller.Name
	}
	return checkpoint.Explain(call.Project, in)
})
