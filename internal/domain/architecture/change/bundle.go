package change

import (
	"context"
	"slices"
	"time"

	"abumi/internal/adapter/git"
	"abumi/internal/adapter/store"
	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/domain/project"
)

// Bundle is an open request on its way to another store.
type Bundle struct {
	ID        string    `json:"id"`
	Author    string    `json:"author"`
	Head      git.Head  `json:"head"`
	CreatedAt time.Time `json:"createdAt"`
	Draft     Draft     `json:"draft"`
}

// Bundles returns the open requests of the local store.
func Bundles(ctx context.Context, p *project.Project) ([]Bundle, error) {
	r, err := open(ctx, p)
	if err != nil {
		return nil, err
	}
	requests, err := r.find(ctx, `status = $2`, string(Open))
	bundles := make([]Bundle, len(requests))
	for i, q := range requests {
		bundles[i] = Bundle{q.ID, q.Author, q.Head, q.CreatedAt, Draft{
			Title: q.Title, Reason: q.Reason, Operations: q.Operations, Source: q.Source, Rehearsal: &Rehearsal{Premises: q.premises, Warnings: q.Warnings},
		}}
	}
	return bundles, err
}

// Unpack stores an open request from another store with its id, date and author, and reports whether
// it was new. One that was asked before is left out, whatever its verdict. Unless a person brings it, the author is signed.
func Unpack(ctx context.Context, p *project.Project, b Bundle, byPerson bool) (added bool, err error) {
	d := b.Draft
	if d.Author, d.Session = b.Author, ""; !byPerson {
		d.Author = p.Signed(text.Clip(b.Author, maxTitle/2))
	}
	if !store.IsID(idPrefix, b.ID) || len(d.Operations) == 0 || d.Source == "" {
		return false, fault.Invalid.Errorf("%q is not a whole change request: use the server's version of abumi", text.Clip(b.ID, 40))
	}
	r, err := open(ctx, p)
	if err != nil {
		return false, err
	}
	taken, err := store.Collect(ctx, r.Store, store.Column[string], `SELECT id FROM change_requests WHERE id = $1`, b.ID)
	if err == nil {
		err = d.clean()
	}
	if err != nil || len(taken) > 0 {
		return false, err
	}
	request, err := d.request(ctx, p)
	if err != nil {
		return false, err
	}
	request.ID, request.Branch, request.Commit = b.ID, text.Clip(text.Line(b.Head.Branch), maxTitle), text.Clip(text.Line(b.Head.Commit), maxTitle)
	if b.CreatedAt.Before(request.CreatedAt) {
		request.CreatedAt = b.CreatedAt.UTC()
	}
	err = r.Write(ctx, func(ctx context.Context) error {
		earlier, err := r.find(ctx, `(status <> $2 OR id = $3)`, string(Replaced), b.ID)
		if err != nil || slices.ContainsFunc(earlier, func(old Request) bool { return old.ID == b.ID || old.sameAs(request) }) {
			return err
		}
		added = true
		return r.save(ctx, request)
	})
	return added, err
}
