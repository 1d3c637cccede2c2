package run

import (
	"context"
	"slices"

	"abumi/internal/base/text"
	"abumi/internal/domain/oversight/question"
	"abumi/internal/domain/project"
)

// Listing is the latest runs, the newest first.
type Listing struct {
	Runs []Summary `json:"runs"`
	More bool      `json:"more,omitempty" jsonschema:"The limit left older ones out."`
}

// List returns the latest runs, with their tasks cut short.
func List(ctx context.Context, p *project.Project, limit int) (Listing, error) {
	const taskLength = 300
	found, err := rows(ctx, p, `TRUE ORDER BY started_at DESC, id LIMIT $2`, limit+1)
	listing := Listing{More: len(found) > limit}
	for i := range min(len(found), limit) {
		found[i].Task = text.Clip(found[i].Task, taskLength)
		listing.Runs = append(listing.Runs, found[i].Summary)
	}
	return listing, err
}

// Detail is all that there is to see of a run.
type Detail struct {
	Summary
	Into          string              `json:"into,omitempty" jsonschema:"The branch that it merges into."`
	Merged        string              `json:"merged,omitempty" jsonschema:"The commit that it was merged as."`
	Session       string              `json:"sessionId,omitempty"`
	Limits        Limits              `json:"limits"`
	Steps         []Step              `json:"steps"`
	Whole         Step                `json:"whole" jsonschema:"The review of all steps together, and the merge. It moves only while every step is done."`
	Questions     []question.Question `json:"questions" jsonschema:"All that it has asked, oldest first."`
	Conversation  []Entry             `json:"conversation"`
	Cursor        int64               `json:"cursor" jsonschema:"Give it as after, to get only what is new."`
	More          bool                `json:"more,omitempty" jsonschema:"The conversation goes on past the cursor."`
	Conclusions   []Conclusion        `json:"conclusions"`
	Memories      []string            `json:"memories" jsonschema:"The ids of the candidates for memory that it left."`
	Diff          *Diff               `json:"diff,omitempty" jsonschema:"If it was asked for."`
	Retrospective Retrospective       `json:"retrospective"`
}

// Show returns a run with what has been said in it since an entry.
func Show(ctx context.Context, p *project.Project, id string, after int64, withDiff bool) (Detail, error) {
	s, err := Load(ctx, p, id) // first, so that whoever sees it stopped has seen its last words
	if err != nil {
		return Detail{}, err
	}
	d := Detail{
		Summary: s.Summary, Into: s.Into, Merged: s.Merged, Session: s.Session, Limits: s.Limits, Whole: s.Whole().Step,
		Cursor: after, Conclusions: s.AllConclusions(), Memories: s.Memories, Retrospective: s.retrospective(),
	}
	for i := range s.Steps() {
		d.Steps = append(d.Steps, s.Lanes[i].Step)
	}
	if d.Questions, err = s.questions(ctx, p); err != nil {
		return Detail{}, err
	}
	if d.Conversation, err = conversation(ctx, p, id, after); err != nil {
		return Detail{}, err
	}
	if d.More = len(d.Conversation) > maxEntries; d.More {
		d.Conversation = d.Conversation[:maxEntries]
	}
	if n := len(d.Conversation); n > 0 {
		d.Cursor = d.Conversation[n-1].Seq
	}
	if withDiff {
		d.Diff, err = s.Diff(ctx, p)
	}
	return d, err
}

// questions returns the run's own, and those that policy has asked about its agents.
func (s *State) questions(ctx context.Context, p *project.Project) ([]question.Question, error) {
	asked, err := question.OfRun(ctx, p, s.ID)
	for _, id := range s.Awaits() {
		if err == nil && !slices.ContainsFunc(asked, func(q question.Question) bool { return q.ID == id }) {
			var q question.Question
			q, err = question.Get(ctx, p, id)
			asked = append(asked, q)
		}
	}
	return asked, err
}

// AllConclusions returns those of the debates, and then the producer's.
func (s *State) AllConclusions() []Conclusion {
	var all []Conclusion
	for i := range s.Steps() {
		if c := s.Lanes[i].Conclusion; c != nil {
			all = append(all, *c)
		}
	}
	return append(all, s.Conclusions...)
}

// Open returns the questions that wait for an answer.
func (d Detail) Open() []question.Question {
	return slices.DeleteFunc(slices.Clone(d.Questions), func(q question.Question) bool { return q.Status != question.Open })
}
