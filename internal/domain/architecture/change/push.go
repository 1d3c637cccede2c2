package change

import (
	"cmp"
	"context"
	"strings"
	"time"

	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/domain/project"
)

// approveHosted pushes a request's edits as a branch of a hosted project's remote. They bind once that is merged.
// The push comes first and outside the lock, so no request reads as approved without its branch, and no session waits for git.
func approveHosted(ctx context.Context, p *project.Project, id, by, branch string) (Decided, error) {
	request, err := Get(ctx, p, id)
	if err != nil {
		return Decided{}, err
	}
	verdict := Verdict{By: text.Line(by), Branch: cmp.Or(branch, "abumi/"+request.ID)}
	pushed := Decided{Request: request}
	if request.Status == Open {
		pushed.Request.Verdict = &verdict
		if err := pushed.push(ctx, p); err != nil {
			return Decided{}, err
		}
	}
	return decide(ctx, p, request.ID, Approved, verdict, func(_ context.Context, d *Decided) error {
		d.Files, d.Request.diff = pushed.Files, pushed.Request.diff
		return nil
	})
}

func (d *Decided) push(ctx context.Context, p *project.Project) error {
	v := d.Request.Verdict
	if strings.EqualFold(v.Branch, p.Serving.Branch) {
		return fault.Invalid.Errorf("a server does not push to %s, where changes come by a merge: name another branch, or none", v.Branch)
	}
	if _, err := p.Git.BranchBase(ctx, v.Branch); err != nil {
		return err
	}
	if _, err := d.store(ctx, p, p.Git.Head(ctx).Commit, p.Tree); err != nil {
		return err
	}
	return p.Git.Push(ctx, *p.Serving.Remote, v.Commit, v.Branch)
}

// onItsWay reports whether the branch of an approved request may still be merged.
func (r *Request) onItsWay(ctx context.Context, p *project.Project) bool {
	const usualReview = 14 * 24 * time.Hour // a server keeps no copy of the branches that it has pushed
	if p.Hosted() {
		return p.Now().Sub(r.Verdict.At) < usualReview
	}
	tip, _ := p.Git.Resolve(ctx, "refs/heads/"+r.Verdict.Branch) // a branch that cannot be read is as good as gone
	return tip != ""
}
