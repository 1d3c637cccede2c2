package change

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"abumi/internal/adapter/git"
	"abumi/internal/base/fault"
	"abumi/internal/base/lists"
	"abumi/internal/base/text"
	"abumi/internal/core/record"
	"abumi/internal/core/tree"
	"abumi/internal/domain/knowledge/memory"
	"abumi/internal/domain/project"
)

// Decided is a request that has just been approved or rejected.
type Decided struct {
	Request  Request  `json:"changeRequest"`
	Files    []string `json:"files" jsonschema:"The files that this call wrote."`
	Repeated bool     `json:"repeated,omitempty" jsonschema:"It had this verdict already, and nothing was done."`
}

// decide gives an open request its verdict, with act, under the project's lock. Whoever comes second finds it closed.
func decide(ctx context.Context, p *project.Project, id string, status Status, verdict Verdict, act func(context.Context, *Decided) error) (Decided, error) {
	var d Decided
	r, err := open(ctx, p)
	if err != nil {
		return d, err
	}
	err = r.Write(ctx, func(ctx context.Context) (err error) {
		if d.Request, err = r.get(ctx, id); err != nil {
			return err
		}
		if d.Repeated = d.Request.Status == status; d.Repeated {
			return nil
		}
		if d.Request.Status != Open {
			return fault.Conflict.Errorf("%s cannot be %s. %s Draft it again if it is still wanted", d.Request.ID, status, d.Request.standing())
		}
		if err := takeBackAttempt(p, d.Request.ID); err != nil {
			return err
		}
		verdict.By, verdict.At = text.Line(verdict.By), now(p)
		d.Request.Status, d.Request.Verdict = status, &verdict
		if err := act(ctx, &d); err != nil {
			return err
		}
		return r.save(ctx, &d.Request)
	})
	if err == nil {
		forgetAttempt(p, d.Request.ID)
	}
	return d, err
}

// Approve makes the edits of a request, all or none, in a person's name. With a
// branch it commits them there and leaves the work tree alone. A server pushes a branch.
func Approve(ctx context.Context, p *project.Project, id, by, branch string) (Decided, error) {
	if p.Hosted() {
		return approveHosted(ctx, p, id, by, branch)
	}
	undo := func() error { return nil }
	d, err := decide(ctx, p, id, Approved, Verdict{By: by, Branch: branch}, func(ctx context.Context, d *Decided) (err error) {
		p := p.Reopen() // another approval may have held the lock
		if branch != "" {
			return d.commit(ctx, p)
		}
		e, err := d.edit(p.Tree)
		if err == nil {
			undo, err = e.write(p, d.Request.ID)
		}
		return err
	})
	if err != nil {
		return Decided{}, errors.Join(err, undo())
	}
	return d, nil
}

// edit plays the request on the record of a tree.
func (d *Decided) edit(t tree.Tree) (*edit, error) {
	if !record.Exists(t) {
		return nil, fault.Record.Errorf("there is no record to change: commit %s, or run `abumi init`", record.Folder)
	}
	rec, err := record.Load(t)
	if err != nil {
		return nil, err
	}
	e, err := d.Request.replay(rec)
	if err != nil {
		return nil, fault.Conflict.Errorf("%s is stale, and nothing was written: %w\nDraft it again from the record as it is now", d.Request.ID, err)
	}
	d.Files, d.Request.diff = e.paths(), e.diff()
	return e, nil
}

func (d *Decided) commit(ctx context.Context, p *project.Project) error {
	if p.Git == nil {
		return fault.Invalid.Errorf("%s is not in a git repository: approve without a branch", p.Root)
	}
	r := &d.Request
	base, err := p.Git.BranchBase(ctx, r.Verdict.Branch)
	if err != nil {
		return err
	}
	atBase, err := p.Git.AtCommit(ctx, p.Root, base)
	if err != nil {
		return err
	}
	c, err := d.store(ctx, p, base, tree.Overlay(p.Tree, atBase))
	if err != nil {
		return err
	}
	return p.Git.Advance(ctx, c, r.Verdict.Commit)
}

// store makes the commit of the request on a base, whose files are t, and puts its id in the verdict.
func (d *Decided) store(ctx context.Context, p *project.Project, base string, t tree.Tree) (c git.Commit, err error) {
	e, err := d.edit(t)
	if err != nil {
		return c, err
	}
	r := &d.Request
	c = git.Commit{Branch: r.Verdict.Branch, Parent: base, Dir: p.Root, Message: r.commitMessage(), Author: r.Verdict.By}
	if c.Files, err = e.destinations(p); err == nil {
		r.Verdict.Commit, err = p.Git.Store(ctx, c)
	}
	return c, err
}

func (r *Request) commitMessage() string {
	const mostLines = 50
	var edits text.Page
	edits.List("", r.edits(mostLines))
	return fmt.Sprintf("%s\n\n%s\n\n%s\nChange-Request: %s\nProposed-by: %s\nApproved-by: %s\n",
		r.Title, text.Line(r.Reason), edits.String(), r.ID, r.Author, r.Verdict.By)
}

// Reject closes a request in a person's name. The reason is also kept as a
// memory on its elements, where the next agent to work there is told of it.
func Reject(ctx context.Context, p *project.Project, id, by, reason string) (Decided, error) {
	const mostElements, longestReason = 20, 4000
	reason, err := cleanText("reason", reason)
	if err != nil {
		return Decided{}, err
	}
	reason = strings.TrimSpace(reason)
	return decide(ctx, p, id, Rejected, Verdict{By: by, Reason: reason}, func(ctx context.Context, d *Decided) error {
		r := &d.Request
		content := fmt.Sprintf("The change request %s was rejected: %s\n\nIt asked: %s",
			r.ID, text.Clip(r.Verdict.reason(), longestReason), text.Clip(text.Some(text.Strings(r.Operations), 10), longestReason))
		elements := r.concerns(p)
		_, err := memory.Remember(ctx, p, memory.Draft{
			Kind: memory.Decision, Title: "Rejected: " + r.Title, Content: content,
			Elements: lists.First(elements, mostElements), Author: by, ByPerson: true,
		})
		return err
	})
}

// concerns returns the elements that the request is about. For one that it would have added, that is the one around it.
func (r *Request) concerns(p *project.Project) []string {
	rec, err := p.Record()
	if err != nil {
		return nil // a broken record must not keep a person from saying no
	}
	var ids []string
	for _, o := range r.Operations {
		touched := o.touches()
		if named := rec.Rules.Named(o.Rule); named != nil {
			for _, s := range named.Selectors {
				for _, e := range s.Elements {
					touched = append(touched, e.ID)
				}
			}
		}
		for _, id := range touched {
			if e := rec.Model.Nearest(id); e != nil {
				ids = lists.AppendNew(ids, e.ID)
			}
		}
	}
	return ids
}
