package op

import (
	"context"
	"slices"

	"abumi/internal/domain/knowledge/memory"
	"abumi/internal/domain/loop/session"
	"abumi/internal/domain/loop/traces"
	"abumi/internal/domain/project"
)

// SupportMemory adds to a memory's grounds.
var SupportMemory = Define(Spec{
	Name: "support_memory", Scope: Write, Profile: Full, Reach: Shared,
	Summary: "Add evidence, sources, objections or a scope to a memory, or answer its doubts, so that a person can verify it.",
}, supportMemory)

// SupportInput is the input of [SupportMemory] and [VerifyMemory].
type SupportInput struct {
	ConfirmInput
	GroundsInput
	Answers []memory.Answer `json:"answers,omitempty" jsonschema:"Answers to the doubts that it has."`
}

func supportMemory(ctx context.Context, call *Call, in SupportInput) (memory.Changed, error) {
	by, err := call.memoryActor(ctx, in.SessionID)
	if err != nil {
		return memory.Changed{}, err
	}
	return memory.Support(ctx, call.Project, in.Memory, in.grounds(), in.Answers, by)
}

// VerifyMemory promotes a memory.
var VerifyMemory = Define(Spec{
	Name: "verify_memory", Scope: Review, Reach: Shared,
	Summary: "Mark a memory as verified, once it has evidence, a source and a scope, and its doubts are answered.",
}, func(ctx context.Context, call *Call, in SupportInput) (memory.Changed, error) {
	return memory.Verify(ctx, call.Project, in.Memory, in.grounds(), in.Answers, call.actor(ctx))
})

// EditMemory rewrites a memory.
var EditMemory = Define(Spec{
	Name: "edit_memory", Scope: Review, Reach: Shared,
	Summary: "Change a memory's text, kind, keywords or element. The old text stays in its history.",
}, editMemory)

// EditMemoryInput is the input of [EditMemory]. What is left out stays as it is.
type EditMemoryInput struct {
	MemoryRef
	Kind     *memory.Kind `json:"kind,omitempty" enum:"note,convention,pitfall,outcome,decision"`
	Title    *string      `json:"title,omitempty"`
	Content  *string      `json:"content,omitempty"`
	Keywords *[]string    `json:"keywords,omitempty"`
	Element  *string      `json:"element,omitempty" jsonschema:"Empty for the whole project."`
}

func editMemory(ctx context.Context, call *Call, in EditMemoryInput) (memory.Changed, error) {
	change := memory.Revision{Kind: in.Kind, Title: in.Title, Content: in.Content, Keywords: in.Keywords}
	if in.Element != nil {
		element, err := optionalElement(call.Project, *in.Element)
		if err != nil {
			return memory.Changed{}, err
		}
		change.Elements = &[]string{element}
	}
	return memory.Edit(ctx, call.Project, in.Memory, change, call.actor(ctx))
}

// RetireMemory takes a memory out of search.
var RetireMemory = Define(Spec{
	Name: "retire_memory", Scope: Review, Reach: Shared, Summary: "Take a memory out of search. It stays in history.",
}, onMemory(memory.Retire))

// RestoreMemory undoes [RetireMemory], or a supersession.
var RestoreMemory = Define(Spec{
	Name: "restore_memory", Scope: Review, Reach: Shared, Summary: "Bring a retired or superseded memory back into search.",
}, onMemory(memory.Restore))

// EraseMemory destroys a memory.
var EraseMemory = Define(Spec{
	Name: "erase_memory", Scope: Review, Reach: Shared, Summary: "Destroy a memory's text, history and vector for good.",
}, eraseMemory)

func eraseMemory(ctx context.Context, call *Call, in MemoryRef) (memory.Changed, error) {
	p := call.Project
	found, err := memory.Show(ctx, p, in.Memory)
	if err != nil {
		return memory.Changed{}, err
	}
	if m := found.Memory; m.Kind == memory.Outcome && m.Session != "" { // the session's report has the same words
		if s, err := session.Get(ctx, p, m.Session); err == nil && s.Report != nil && slices.Contains(s.Report.Memories, m.ID) {
			if err := session.EraseReport(ctx, p, s.ID); err != nil {
				return memory.Changed{}, err
			}
		}
	}
	words := []string{found.Memory.Title, found.Memory.Content}
	for _, e := range found.History {
		words = append(words, e.Title, e.Content)
	}
	if err := traces.Erase(ctx, p, found.Memory.ID, words...); err != nil {
		return memory.Changed{}, err
	}
	return memory.Erase(ctx, p, found.Memory.ID, call.actor(ctx))
}

func onMemory(do func(context.Context, *project.Project, string, memory.Actor) (memory.Changed, error)) func(context.Context, *Call, MemoryRef) (memory.Changed, error) {
	return func(ctx context.Context, call *Call, in MemoryRef) (memory.Changed, error) {
		return do(ctx, call.Project, in.Memory, call.actor(ctx))
	}
}

// WithdrawMemories takes back a session's memories.
var WithdrawMemories = Define(Spec{
	Name: "withdraw_memories", Scope: Review, Reach: Shared,
	Summary: "Retire all that one session wrote, and bring back what it superseded.",
}, func(ctx context.Context, call *Call, in WithdrawInput) (memory.Withdrawn, error) {
	return memory.Withdraw(ctx, call.Project, in.SessionID, call.actor(ctx))
})

// WithdrawInput is the input of [WithdrawMemories].
type WithdrawInput struct {
	SessionID string `json:"sessionId"`
}
