package op

import (
	"context"
	"strings"

	"abumi/internal/base/fault"
	"abumi/internal/domain/knowledge/memory"
	"abumi/internal/domain/loop/session"
	"abumi/internal/domain/project"
)

func memoryOperations() []Operation {
	return []Operation{
		Remember.Operation(), Recall.Operation(), ConfirmMemory.Operation(),
		ListMemories.Operation(), ShowMemory.Operation(), SupportMemory.Operation(), ReviewMemories.Operation(), KnowledgeMap.Operation(),
		VerifyMemory.Operation(), EditMemory.Operation(), RetireMemory.Operation(), RestoreMemory.Operation(),
		EraseMemory.Operation(), WithdrawMemories.Operation(),
	}
}

// Remember stores a fact.
var Remember = Define(Spec{
	Name: "remember", Scope: Write, Profile: Coding, Reach: Shared, Repeats: OwnReceipt,
	Summary: "Keep one fact for later agents that neither the code nor the model shows: a pitfall, a convention, a reason. " +
		"Saying a known fact again confirms it. If a fact has changed, name the old memory in supersedes.",
}, remember)

// RememberInput is the input of [Remember].
type RememberInput struct {
	Content    string   `json:"content" jsonschema:"The fact, able to stand alone. [[Name]] links to a memory's title, an element or an ADR."`
	Kind       string   `json:"kind,omitempty" enum:"note,convention,pitfall,outcome,decision" jsonschema:"A note if left out."`
	Title      string   `json:"title,omitempty" jsonschema:"A short name, by which others can link to it."`
	Element    string   `json:"element,omitempty" jsonschema:"The element that it is about. Leave out for the whole project."`
	Supersedes string   `json:"supersedes,omitempty" jsonschema:"The id or title of the memory that it replaces, whose kind and element it keeps unless you give others."`
	SessionID  string   `json:"sessionId,omitempty" jsonschema:"Your work session, if you have one."`
	Keywords   []string `json:"keywords,omitempty" jsonschema:"Other words that somebody might search for."`
	Files      []string `json:"files,omitempty" jsonschema:"The files that it is about. If they change much, it is marked [VERIFY]."`
	GroundsInput
}

// GroundsInput is what a memory needs before a person can verify it.
type GroundsInput struct {
	Evidence   []string `json:"evidence,omitempty" jsonschema:"What shows that it is true."`
	Sources    []string `json:"sources,omitempty" jsonschema:"The tool results or traces behind the evidence."`
	Objections []string `json:"objections,omitempty" jsonschema:"What speaks against it."`
	Unverified []string `json:"unverified,omitempty" jsonschema:"What has not been checked."`
	AppliesTo  string   `json:"appliesTo,omitempty" jsonschema:"Where it holds: versions, environments."`
}

func (in GroundsInput) grounds() memory.Grounds {
	points := func(texts []string) (points []memory.Point) {
		for _, text := range texts {
			points = append(points, memory.Point{Text: text})
		}
		return points
	}
	return memory.Grounds{
		Evidence: in.Evidence, Sources: in.Sources, AppliesTo: in.AppliesTo,
		Objections: points(in.Objections), Unverified: points(in.Unverified),
	}
}

func remember(ctx context.Context, call *Call, in RememberInput) (memory.RememberReply, error) {
	p := call.Project
	author, err := call.memoryActor(ctx, in.SessionID)
	if err != nil {
		return memory.RememberReply{}, err
	}
	element, err := optionalElement(p, in.Element)
	if err != nil {
		return memory.RememberReply{}, err
	}
	draft := memory.Draft{
		Kind: memory.Kind(in.Kind), Title: in.Title, Content: in.Content, Keywords: in.Keywords, Elements: []string{element},
		Supersedes: in.Supersedes, Grounds: in.grounds(), Session: in.SessionID, Author: author.Name, ByPerson: author.Person,
	}
	if draft.Files, err = relative(p, in.Files); err != nil {
		return memory.RememberReply{}, err
	}
	kept, err := memory.Remember(ctx, p, draft)
	return kept.Reply(), err
}

// Recall searches memory.
var Recall = Define(Spec{
	Name: "recall", Scope: Read, Profile: Coding, Reach: Shared,
	Summary: "Search what earlier work learned, by meaning, element or kind, in any language.",
}, recall)

// RecallInput is the input of [Recall].
type RecallInput struct {
	Query     string `json:"query,omitempty" jsonschema:"What you want to know. Leave out to list by element or kind."`
	Element   string `json:"element,omitempty" jsonschema:"Only memories on this element, inside it or on what holds it."`
	Kind      string `json:"kind,omitempty" enum:"note,convention,pitfall,outcome,decision" jsonschema:"Only memories of this kind."`
	SessionID string `json:"sessionId,omitempty" jsonschema:"Your work session, so that what you cite at its finish counts."`
	Limit     int    `json:"limit,omitempty" jsonschema:"10 if left out, and at most 100."`
}

func recall(ctx context.Context, call *Call, in RecallInput) (memory.RecallReply, error) {
	p := call.Project
	element, err := elementFilter(ctx, p, in.Element)
	if err != nil {
		return memory.RecallReply{}, err
	}
	if in.SessionID != "" {
		if _, err := session.Get(ctx, p, in.SessionID); err != nil {
			return memory.RecallReply{}, err
		}
	}
	found, err := memory.Recall(ctx, p, memory.Query{Text: in.Query, Element: element, Kind: memory.Kind(in.Kind), Limit: in.Limit})
	if err != nil {
		return memory.RecallReply{}, err
	}
	return found.Reply(), memory.Served(ctx, p, in.SessionID, found.Fitting())
}

// ConfirmMemory vouches for a memory.
var ConfirmMemory = Define(Spec{
	Name: "confirm_memory", Scope: Write, Profile: Coding, Reach: Shared,
	Summary: "Say that you checked a memory and it is still true. It is fresh again, and loses its [VERIFY] mark.",
}, confirmMemory)

// ConfirmInput is the input of [ConfirmMemory].
type ConfirmInput struct {
	MemoryRef
	SessionID string `json:"sessionId,omitempty" jsonschema:"Your work session, if you have one."`
}

// MemoryRef names one memory.
type MemoryRef struct {
	Memory string `json:"memory" jsonschema:"The memory's id or title."`
}

func confirmMemory(ctx context.Context, call *Call, in ConfirmInput) (memory.ConfirmReply, error) {
	by, err := call.memoryActor(ctx, in.SessionID)
	if err != nil {
		return memory.ConfirmReply{}, err
	}
	confirmed, err := memory.Confirm(ctx, call.Project, in.Memory, by)
	return confirmed.Reply(), err
}

// memoryActor returns the agent of the session, if one is named, or else the caller.
func (c *Call) memoryActor(ctx context.Context, sessionID string) (memory.Actor, error) {
	if sessionID == "" {
		return c.actor(ctx), nil
	}
	if server, err := c.Project.Server(ctx); server != nil || err != nil {
		return memory.Actor{Name: c.Author(ctx), Session: sessionID}, err
	}
	s, err := session.Get(ctx, c.Project, sessionID)
	return memory.Actor{Name: c.Project.Signed(s.Agent)}, err
}

func (c *Call) actor(ctx context.Context) memory.Actor {
	return memory.Actor{Name: c.Author(ctx), Person: c.Caller.Person}
}

// optionalElement returns the id of the element that ref names, or "" for no ref.
func optionalElement(p *project.Project, ref string) (string, error) {
	if strings.TrimSpace(ref) == "" {
		return "", nil
	}
	if _, err := p.RequireRecord(); err != nil {
		return "", err
	}
	return p.ElementID(ref)
}

// elementFilter is [optionalElement] that also takes the id of an element that is gone but has memories.
func elementFilter(ctx context.Context, p *project.Project, ref string) (string, error) {
	id, err := optionalElement(p, ref)
	if fault.KindOf(err) == fault.NotFound {
		if pinned, _ := memory.List(ctx, p, memory.Filter{Element: ref, Limit: 1}); len(pinned.Memories) > 0 {
			return ref, nil
		}
	}
	return id, err
}
