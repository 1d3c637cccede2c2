package op

import (
	"context"

	"abumi/internal/domain/architecture/change"
)

func changeOperations() []Operation {
	return []Operation{
		GetDrift.Operation(), ProposeDrift.Operation(),
		ProposeChange.Operation(), ListChangeRequests.Operation(), GetChangeRequest.Operation(),
		ApproveChangeRequest.Operation(), RejectChangeRequest.Operation(),
	}
}

// ProposeInput is a change to the record, and why.
type ProposeInput struct {
	Reason     string             `json:"reason" jsonschema:"Why the record should change, for the person who decides."`
	Operations []change.Operation `json:"operations,omitempty" jsonschema:"The edits, in order. Give each only the fields that its op needs."`
	Title      string             `json:"title,omitempty" jsonschema:"One line for the request, and for its decision."`
	Decision   string             `json:"decision,omitempty" jsonschema:"The text of an ADR to propose, with or without operations."`
	SessionID  string             `json:"sessionId,omitempty"`
}

// ProposeChange drafts a change request.
var ProposeChange = Define(Spec{
	Name: "propose_change", Scope: Write, Profile: Coding, Reach: Shared, Repeats: OwnReceipt,
	Summary: "Ask for a change to the model, a rule or an ADR, which you may not edit yourself. Nothing changes until a person approves. " +
		`Example operations: {"op":"add_use","element":"shop.api","to":"shop.billing"}, {"op":"add_element","element":"shop.billing","code":["billing/**"]}.`,
}, func(ctx context.Context, call *Call, in ProposeInput) (change.Proposed, error) {
	draft := change.Draft{Title: in.Title, Reason: in.Reason, Operations: in.Operations, Session: in.SessionID}
	if in.Decision != "" {
		draft.Operations = append(draft.Operations, change.Decision(in.Title, in.Reason, in.Decision))
	}
	if err := call.signDraft(ctx, &draft); err != nil {
		return change.Proposed{}, err
	}
	return change.Propose(ctx, call.Project, draft)
})

// ListChangesInput says which change requests to list.
type ListChangesInput struct {
	Status change.Status `json:"status,omitempty" enum:"draft,approved,rejected,replaced" jsonschema:"By default, all."`
}

// ListChangeRequests lists change requests.
var ListChangeRequests = Define(Spec{
	Name: "list_change_requests", Scope: Read, Profile: Full, Reach: Shared,
	Summary: "List the change requests to the record, with the reasons of those that were rejected.",
}, func(ctx context.Context, call *Call, in ListChangesInput) (change.Listing, error) {
	return change.List(ctx, call.Project, in.Status)
})

// ChangeInput names a change request.
type ChangeInput struct {
	ID string `json:"id"`
}

// GetChangeRequest shows one change request.
var GetChangeRequest = Define(Spec{
	Name: "get_change_request", Scope: Read, Profile: Full, Reach: Shared,
	Summary: "Read a change request: its edits, its diff, what it would do to a check, and whether the record has moved under it.",
}, func(ctx context.Context, call *Call, in ChangeInput) (change.Review, error) {
	return change.Show(ctx, call.Project, in.ID)
})

// ApproveInput says what to approve, and where.
type ApproveInput struct {
	ID     string `json:"id"`
	Branch string `json:"branch,omitempty" jsonschema:"Commit the edits to this branch, and leave the work tree alone."`
}

// ApproveChangeRequest makes a change binding.
var ApproveChangeRequest = Define(Spec{
	Name: "approve_change_request", Scope: Review, Reach: Shared,
	Summary: "Make the edits of a change request, in the work tree or on a branch.",
}, func(ctx context.Context, call *Call, in ApproveInput) (change.Decided, error) {
	return change.Approve(ctx, call.Project, in.ID, call.Author(ctx), in.Branch)
})

// RejectInput says what to reject, and why.
type RejectInput struct {
	ID     string `json:"id"`
	Reason string `json:"reason,omitempty" jsonschema:"What the next agent who thinks of this should know."`
}

// RejectChangeRequest turns a change down.
var RejectChangeRequest = Define(Spec{
	Name: "reject_change_request", Scope: Review, Reach: Shared,
	Summary: "Turn a change request down. Its reason is shown to whoever works on its elements, or proposes it again.",
}, func(ctx context.Context, call *Call, in RejectInput) (change.Decided, error) {
	return change.Reject(ctx, call.Project, in.ID, call.Author(ctx), in.Reason)
})
