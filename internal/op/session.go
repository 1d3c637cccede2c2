package op

import (
	"context"

	"abumi/internal/domain/loop/work"
)

func sessionOperations() []Operation {
	return []Operation{
		StartWorkSession.Operation(), HeartbeatWorkSession.Operation(), FinishWorkSession.Operation(),
		ListWorkSessions.Operation(), CancelWorkSession.Operation(),
	}
}

// StartWorkSession declares work.
var StartWorkSession = Define(Spec{
	Name: "start_work_session", Scope: Write, Profile: Coding, Reach: Shared, Repeats: OwnReceipt,
	Summary: "Call this before you change code. It leases the elements that you will work on, says who else is there, and returns the briefing. " +
		"Gate allow: go on. Warn: go on and heed the reasons. Deny: stop and tell the user.",
}, func(ctx context.Context, call *Call, in work.Intent) (work.Started, error) {
	call.nameAgent(ctx, &in)
	return work.Start(ctx, call.Project, in, call.Caller.Connection)
})

// SessionInput names a session.
type SessionInput struct {
	SessionID string `json:"sessionId"`
}

// HeartbeatWorkSession keeps a session live.
var HeartbeatWorkSession = Define(Spec{
	Name: "heartbeat_work_session", Scope: Write, Profile: Coding, Reach: Shared, Repeats: Harmless,
	Summary: "Keep your session's leases, which end after 30 quiet minutes, and hear what has changed: who came or left, new rules, new memories.",
}, func(ctx context.Context, call *Call, in SessionInput) (work.News, error) {
	return work.Heartbeat(ctx, call.Project, in.SessionID)
})

// FinishWorkSession ends a session with its account.
var FinishWorkSession = Define(Spec{
	Name: "finish_work_session", Scope: Write, Profile: Coding, Reach: Shared, Repeats: Harmless,
	Summary: "Call this when the work is done or given up. It releases your leases and keeps your summary and decisions for whoever works here next.",
}, func(ctx context.Context, call *Call, in work.Account) (work.Finished, error) {
	return work.Finish(ctx, call.Project, in)
})

// ListSessionsInput says which sessions to list.
type ListSessionsInput struct {
	ActiveOnly bool `json:"activeOnly,omitempty" jsonschema:"Leave out the 20 latest sessions that have ended."`
}

// ListWorkSessions shows who is at work.
var ListWorkSessions = Define(Spec{
	Name: "list_work_sessions", Scope: Read, Profile: Coding, Reach: Shared,
	Summary: "List who is at work on this project, with their tasks and leases, and what recent sessions reported.",
}, func(ctx context.Context, call *Call, in ListSessionsInput) (work.Fleet, error) {
	ended := 20
	if in.ActiveOnly {
		ended = 0
	}
	return work.List(ctx, call.Project, ended)
})

// CancelWorkSession frees the leases of a session that has gone quiet. An agent
// that could do so could go round any exclusive lease.
var CancelWorkSession = Define(Spec{
	Name: "cancel_work_session", Scope: Review, Reach: Shared,
	Summary: "End a session at once and release its leases.",
}, func(ctx context.Context, call *Call, in SessionInput) (work.Fleet, error) {
	return work.Cancel(ctx, call.Project, in.SessionID)
})
