package op

import (
	"context"

	"abumi/internal/domain/oversight/checkpoint"
	"abumi/internal/domain/oversight/question"
)

const explainPolicyName = "explain_policy"

func policyOperations() []Operation {
	return []Operation{ExplainPolicy.Operation(), relayPolicyQuestion.Operation()}
}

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

// PolicyQuestion is a question of policy as it now stands.
type PolicyQuestion struct{ question.Question }

// Markdown gives its title.
func (q PolicyQuestion) Markdown() string { return q.Title }

var relayPolicyQuestion = Define(Spec{
	Name: checkpoint.AskName, Scope: Write, Reach: Shared,
	Summary: "Ask a person to allow an action that policy holds up on the caller's machine, or get the answer.",
}, func(ctx context.Context, call *Call, in checkpoint.Petition) (PolicyQuestion, error) {
	q, err := in.Leave(ctx, call.Project, "")
	return PolicyQuestion{q}, err
})
