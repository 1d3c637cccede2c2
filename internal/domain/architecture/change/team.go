package change

import (
	"context"
	"slices"

	"abumi/internal/base/fault"
	"abumi/internal/base/lists"
	"abumi/internal/base/text"
	"abumi/internal/domain/project"
)

// Proposing is the errand that a team server does for [Propose].
var Proposing = project.Errand[Draft, Proposed]{Name: "relay_propose", OwnReceipt: true, Do: propose}

// Rehearsal is what a draft's operations found in the record of its author's branch. A server
// judges a draft by its own record, and turns to this only where the operations do not fit that one.
type Rehearsal struct {
	Premises []string `json:"premises"` // one for each operation
	Warnings []string `json:"warnings,omitempty"`

	found map[string]string // the premises, by the identity of their operations
}

const aheadNotice = "It rests on the record of its own branch, so it can be approved once that is merged."

// Rehearse plays the draft on this worktree's record before it goes to a server. One that does not fit is left as it is.
func (d *Draft) Rehearse(ctx context.Context, p *project.Project) {
	tried := *d
	if len(d.Operations) == 0 || tried.clean() != nil {
		return
	}
	if r, err := tried.request(ctx, p); err == nil {
		d.Operations, d.Rehearsal = r.Operations, &Rehearsal{Premises: r.premises, Warnings: r.Warnings}
	}
}

// take cleans what came from another machine, and matches it with the operations before any is left out.
func (r *Rehearsal) take(operations []Operation) (err error) {
	const mostWarnings = 50
	if len(r.Premises) != len(operations) {
		return fault.Invalid.Errorf("the draft does not say what each of its operations found: use the server's version of abumi")
	}
	r.found = map[string]string{}
	for i, o := range operations {
		r.found[o.identity()] = r.Premises[i]
	}
	r.Warnings = slices.Clone(lists.First(r.Warnings, mostWarnings))
	for i := 0; i < len(r.Warnings) && err == nil; i++ {
		r.Warnings[i], err = cleanText("warning", text.Clip(r.Warnings[i], 1000))
	}
	return err
}

func (r *Rehearsal) premisesOf(operations []Operation) []string {
	premises := make([]string, len(operations))
	for i, o := range operations {
		premises[i] = r.found[o.identity()]
	}
	return premises
}
