package op

import (
	"context"

	"abumi/internal/domain/knowledge/memory"
)

// ListMemories lists memories by date.
var ListMemories = Define(Spec{
	Name: "list_memories", Scope: Read, Profile: Full, Reach: Shared,
	Summary: "List memories, newest first. To search, use recall.",
}, listMemories)

// ListMemoriesInput is the input of [ListMemories].
type ListMemoriesInput struct {
	Element   string `json:"element,omitempty" jsonschema:"Only memories on this element or inside it."`
	Kind      string `json:"kind,omitempty" enum:"note,convention,pitfall,outcome,decision" jsonschema:"Only memories of this kind."`
	WrittenBy string `json:"writtenBy,omitempty" jsonschema:"Only what the session with this id wrote."`
	All       bool   `json:"all,omitempty" jsonschema:"Include the superseded and the retired."`
	Limit     int    `json:"limit,omitempty" jsonschema:"50 if left out."`
}

func listMemories(ctx context.Context, call *Call, in ListMemoriesInput) (memory.Listed, error) {
	element, err := elementFilter(ctx, call.Project, in.Element)
	if err != nil {
		return memory.Listed{}, err
	}
	return memory.List(ctx, call.Project, memory.Filter{Element: element, Kind: memory.Kind(in.Kind), Session: in.WrittenBy, All: in.All, Limit: in.Limit})
}

// ShowMemory gives one memory in full.
var ShowMemory = Define(Spec{
	Name: "show_memory", Scope: Read, Profile: Full, Reach: Shared,
	Summary: "Read one memory in full, with its links, grounds and history, even one that has left search.",
}, func(ctx context.Context, call *Call, in MemoryRef) (memory.Detail, error) {
	return memory.Show(ctx, call.Project, in.Memory)
})

// ReviewMemories gives the review queue.
var ReviewMemories = Define(Spec{
	Name: "list_review_queue", Scope: Read, Profile: Full, Reach: Shared,
	Summary: "List the memories that wait for a person: changed underneath, doubted, ignored, stale or ready to be verified.",
}, func(ctx context.Context, call *Call, in ReviewInput) (memory.Queue, error) {
	return memory.Review(ctx, call.Project, in.Limit)
})

// ReviewInput is the input of [ReviewMemories].
type ReviewInput struct {
	Limit int `json:"limit,omitempty" jsonschema:"50 if left out."`
}

// KnowledgeMap shows where memory is thick and where there is none.
var KnowledgeMap = Define(Spec{
	Name: "knowledge_map", Scope: Read, Profile: Full, Reach: Shared,
	Summary: "Show what is known about each element, which elements nobody has written about, and how memories link.",
}, func(ctx context.Context, call *Call, _ struct{}) (memory.Atlas, error) {
	return memory.Map(ctx, call.Project)
})
