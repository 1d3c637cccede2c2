package change

import (
	"context"
	"fmt"
	"slices"

	"abumi/internal/base/text"
	"abumi/internal/core/model"
	"abumi/internal/domain/project"
)

func identities(operations []Operation) map[string]bool {
	set := make(map[string]bool, len(operations))
	for _, o := range operations {
		set[o.identity()] = true
	}
	return set
}

// holds reports whether the request has all of the operations.
func (r *Request) holds(operations []Operation) bool {
	own := identities(r.Operations)
	return !slices.ContainsFunc(operations, func(o Operation) bool { return !own[o.identity()] })
}

// leaveOutRejected takes out of a computed draft what a person has rejected, and
// what rests on that. If that is all of it, the answer is the rejected request.
func (r rows) leaveOutRejected(ctx context.Context, d *Draft) (Proposed, error) {
	rejected, err := r.find(ctx, `status = $2`, string(Rejected))
	var answer Proposed
	for i := range rejected {
		old, before := &rejected[i], len(d.Operations)
		if d.Operations = without(d.Operations, identities(old.Operations)); len(d.Operations) == before {
			continue
		}
		if len(d.Operations) == 0 {
			answer.Request, answer.Repeated = old, true
			break
		}
		answer.Notices = append(answer.Notices, fmt.Sprintf("Left out: %s that %s rejected in %s, saying %s.",
			text.Count(before-len(d.Operations), "edit"), old.Verdict.By, old.ID, text.Quote(old.Verdict.Reason)))
	}
	return answer, err
}

func without(operations []Operation, unwanted map[string]bool) []Operation {
	var missing []string // the elements that will not come to be
	return slices.DeleteFunc(operations, func(o Operation) bool {
		if unwanted[o.identity()] {
			if o.Op == AddElement {
				missing = append(missing, o.Element)
			}
			return true
		}
		return slices.ContainsFunc(o.touches(), func(id string) bool {
			return slices.ContainsFunc(missing, func(gone string) bool { return model.Within(id, gone) })
		})
	})
}

// submit stores the request, which is nil if the draft came to nothing, unless an
// earlier one says the same. It closes the drafts that this one makes outdated.
func (r rows) submit(ctx context.Context, p *project.Project, d Draft, request *Request, answer *Proposed) error {
	earlier, err := r.find(ctx, `status <> $2`, string(Replaced))
	if err != nil {
		return err
	}
	if request != nil {
		if i := slices.IndexFunc(earlier, func(old Request) bool { return old.answers(ctx, p, request, d.Again) }); i >= 0 {
			answer.Request, answer.Repeated = &earlier[i], true
		} else {
			answer.Request, err = request, r.save(ctx, request)
		}
	}
	_, head := p.Whereabouts(ctx)
	for i := 0; i < len(earlier) && err == nil; i++ {
		old := &earlier[i]
		if old.Status != Open || old == answer.Request || old.Branch != head.Branch {
			continue
		}
		if old.outdatedBy(d.Source, d.Title) || answer.Request == request && request != nil && old.sameAs(request) {
			old.Status, old.Verdict = Replaced, &Verdict{By: "abumi", At: now(p), Reason: "The drift that it answered is gone."}
			if answer.Request != nil {
				old.Verdict.Reason = answer.Request.ID + " takes its place."
			}
			answer.Notices = append(answer.Notices, "The outdated draft "+old.ID+" is closed.")
			err = r.save(ctx, old)
		}
	}
	return err
}

// outdatedBy reports whether a newer draft takes stock of the same thing afresh: all the drift, or the alerts of one rule.
func (r *Request) outdatedBy(source Source, title string) bool {
	return r.Source == source && (source == FromDrift || source == FromAlerts && r.Title == title)
}

func (r *Request) sameAs(other *Request) bool {
	return r.holds(other.Operations) && other.holds(r.Operations)
}

// answers reports whether a new request would only repeat this one.
func (r *Request) answers(ctx context.Context, p *project.Project, next *Request, again bool) bool {
	switch r.Status {
	case Rejected:
		return !again && r.sameAs(next)
	case Approved: // it is still on its way, as long as its branch is
		if r.Verdict.Branch == "" || again || p.Git == nil || !r.holds(next.Operations) {
			return false
		}
		return r.onItsWay(ctx, p)
	}
	if !r.sameAs(next) && (!next.Source.computed() || r.outdatedBy(next.Source, next.Title) || !r.holds(next.Operations)) {
		return false
	}
	if next.diff != "" && r.diff == next.diff && r.sameAs(next) && slices.Equal(r.premises, next.premises) {
		return true // the new one has just been played, to the same effect
	}
	rec, err := p.Record()
	if err == nil {
		_, err = r.replay(rec)
	}
	return err == nil
}
