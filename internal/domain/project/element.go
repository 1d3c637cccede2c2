package project

import (
	"strings"

	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/core/model"
)

// A server knows the default branch's model, and its callers may be ahead of it or behind.
// So a client names each element that its own model has in this form, and leaves the rest to the server.
const vouched = "id:"

// Vouch returns the reference to send a server for one that the caller gave.
func (p *Project) Vouch(ref string) string {
	if id, err := p.ElementID(ref); err == nil {
		return vouched + id
	}
	return ref
}

// ElementID returns the id of the element that ref names. For a guest, that may be one that only its own branch has.
func (p *Project) ElementID(ref string) (string, error) {
	if id, ok := strings.CutPrefix(ref, vouched); ok && p.Guest != nil {
		return id, CheckElementID(id)
	}
	rec, err := p.Record()
	if err != nil {
		return "", err
	}
	e, err := rec.Model.Find(ref)
	if err != nil {
		return "", err
	}
	return e.ID, nil
}

// CheckElementID refuses what cannot be an element's id in any model.
func CheckElementID(id string) error {
	const longest = 500
	if len(id) > longest || !model.IsID(id) {
		return fault.Invalid.Errorf("%q is not the id of an element: give a dotted path such as shop.gateway", text.Clip(id, 80))
	}
	return nil
}

// Elsewhere reports whether the caller's code is on another machine, so that the files here say nothing of its work.
func (p *Project) Elsewhere() bool { return p.Guest != nil && (p.Hosted() || p.Guest.Worktree != "") }

// IsHere reports whether a stored name of a worktree means this one.
func (p *Project) IsHere(worktree string) bool { return worktree == p.Root || worktree == p.Place() }

// Signed adds a guest's owner to a name that an agent chose for itself, so that it cannot pass for another's.
func (p *Project) Signed(name string) string {
	if p.Guest == nil || name == p.Guest.Owner || strings.HasSuffix(name, " for "+p.Guest.Owner) {
		return name
	}
	return name + " for " + p.Guest.Owner
}
