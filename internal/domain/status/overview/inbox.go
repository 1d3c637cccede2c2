// Package overview puts together what a person looks at in the console, from the packages that own the parts.
package overview

import (
	"context"
	"slices"

	"abumi/internal/base/text"
	"abumi/internal/domain/architecture/change"
	"abumi/internal/domain/harness/alert"
	"abumi/internal/domain/knowledge/memory"
	"abumi/internal/domain/oversight/question"
	"abumi/internal/domain/project"
)

// Inbox is all that waits for a person.
type Inbox struct {
	Total           int                    `json:"total"`
	Questions       []question.Question    `json:"questions"`
	Changes         []change.Summary       `json:"changeRequests"`
	Recommendations []alert.Recommendation `json:"recommendations" jsonschema:"This month's, but for those that have been drafted."`
	Memories        []memory.Slip          `json:"memories" jsonschema:"The newest of those to review."`
	MemoryCount     int                    `json:"memoryCount"`
	Counting        bool                   `json:"counting,omitempty" jsonschema:"The memories are still being counted: ask again shortly."`
}

// Markdown says how much waits.
func (i Inbox) Markdown() string { return text.Count(i.Total, "thing") + " for a person to settle." }

// Waiting returns the inbox.
func Waiting(ctx context.Context, p *project.Project) (Inbox, error) {
	const mostMemories = 20
	memories, err := memory.Browse(ctx, p, memory.Browsing{Tray: memory.ReviewTray, Limit: mostMemories})
	if err != nil {
		return Inbox{}, err
	}
	drafts, err := change.List(ctx, p, change.Open)
	if err != nil {
		return Inbox{}, err
	}
	i := Inbox{Changes: drafts.Requests, Memories: memories.Memories, MemoryCount: memories.Total, Counting: memories.Counting}
	if i.Questions, err = question.Pending(ctx, p); err != nil {
		return Inbox{}, err
	}
	i.Recommendations, err = undrafted(ctx, p)
	i.Total = len(i.Questions) + len(i.Changes) + len(i.Recommendations) + i.MemoryCount
	return i, err
}

// undrafted returns the month's recommendations whose rule has had no request from alerts, whatever came of it.
func undrafted(ctx context.Context, p *project.Project) ([]alert.Recommendation, error) {
	if _, err := p.RequireRecord(); err != nil {
		return nil, nil //nolint:nilerr // without rules there is nothing to tighten, and questions must still be answered
	}
	month, err := alert.Summarize(ctx, p, "")
	if err != nil || len(month.Recommendations) == 0 {
		return nil, err
	}
	requests, err := change.Since(ctx, p, alert.MonthStart(p.Now()))
	drafted := map[string]bool{}
	for i := range requests {
		for _, edit := range requests[i].Operations {
			drafted[edit.Rule] = drafted[edit.Rule] || requests[i].Source == change.FromAlerts
		}
	}
	return slices.DeleteFunc(month.Recommendations, func(r alert.Recommendation) bool { return drafted[r.Rule] || r.ByHand() }), err
}
