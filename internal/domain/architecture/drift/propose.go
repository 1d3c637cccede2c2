package drift

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"abumi/internal/adapter/git"
	"abumi/internal/base/fault"
	"abumi/internal/core/tree"
	"abumi/internal/domain/architecture/change"
	"abumi/internal/domain/project"
)

// Ask says what to draft a change request for.
type Ask struct {
	Range    string `json:"range,omitempty" jsonschema:"Only the drift that these merged commits brought: A..B, or A for A..HEAD."`
	Again    bool   `json:"-"` // also what a person has rejected
	ByPerson bool   `json:"-"`
}

// Propose measures the drift and drafts a change request that ends it.
func Propose(ctx context.Context, p *project.Project, ask Ask, author string) (Outcome, error) {
	now, err := current(ctx, p)
	if err != nil {
		return Outcome{}, err
	}
	var o Outcome
	if o.Report, err = now.report(ctx, p); err != nil {
		return o, err
	}
	draft := change.Draft{
		Title: "Bring the record in line with the code", Source: change.FromDrift, Author: author, ByPerson: ask.ByPerson, Again: ask.Again,
		Reason: fmt.Sprintf("The code has drifted from the record. The drift score is %d of 100.", o.Score),
	}
	if ask.Range == "" {
		draft.Operations, err = mend(ctx, p, now, nil)
	} else {
		err = fromCommits(ctx, p, ask.Range, &draft)
	}
	if err != nil {
		return o, err
	}
	if o.Proposed, err = change.Propose(ctx, p, draft); err == nil && o.Request == nil {
		o.Notices = append(o.Notices, "The record needs no change for this, so nothing was drafted.")
	}
	if slices.ContainsFunc(o.Findings, func(f Finding) bool { return f.Kind == StaleDecision }) {
		o.Notices = append(o.Notices, "A note does not change what a decision says. If one no longer holds, mark it deprecated or superseded.")
	}
	return o, err
}

// Since returns the operations that end the drift which some files have brought. before has them as they were.
func Since(ctx context.Context, p *project.Project, before git.Versions) ([]change.Operation, error) {
	if len(before) == 0 {
		return nil, nil
	}
	now, err := current(ctx, p)
	if err != nil {
		return nil, err
	}
	g, err := p.Scanner().With(before).All(ctx)
	if err != nil {
		return nil, err
	}
	earlier, err := newSurvey(now.record, tree.Overlay(now.tree, before), g)
	if err != nil {
		return nil, err
	}
	return mend(ctx, p, now, earlier)
}

// fromCommits fills the draft from a range of commits that HEAD has.
func fromCommits(ctx context.Context, p *project.Project, commits string, draft *change.Draft) error {
	if p.Git == nil {
		return fault.Invalid.Errorf("%s is not in a git repository, so it has no commits: leave the range out", p.Root)
	}
	first, last, _ := strings.Cut(commits, "..")
	last = cmp.Or(strings.TrimPrefix(last, "."), "HEAD")
	to, shared, err := p.Git.ForkPoint(ctx, last)
	if err != nil {
		return err
	}
	if to != shared {
		return fault.Invalid.Errorf("%s is not merged into HEAD: check it out first", last)
	}
	_, from, err := p.Git.ForkPoint(ctx, first)
	if err != nil {
		return err
	}
	changed, err := git.Past{Repo: p.Git, Dir: p.Root}.ChangedBetween(ctx, from, to)
	if err != nil {
		return err
	}
	atStart, err := p.Git.AtCommit(ctx, p.Root, from)
	if err != nil {
		return err
	}
	before := git.Versions{}
	for _, file := range changed {
		if content, differs := atStart[file]; differs {
			before[file] = content
		}
	}
	draft.Source, draft.Reason = change.FromCommits, fmt.Sprintf("The commits %.12s..%.12s changed the architecture.", from, to)
	draft.Operations, err = Since(ctx, p, before)
	return err
}
