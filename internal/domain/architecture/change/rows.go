package change

import (
	"context"
	"strings"
	"time"

	"abumi/internal/adapter/store"
	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/domain/project"
)

const idPrefix = "cr_"

// rows is the change requests of one project.
type rows struct{ store.Project }

func open(ctx context.Context, p *project.Project) (rows, error) {
	db, err := p.Store(ctx)
	return rows{db}, err
}

func now(p *project.Project) time.Time { return p.Now().UTC().Truncate(time.Millisecond) }

// sealed is a whole request, as it is encrypted.
type sealed struct {
	Request
	Premises []string `json:"premises"`
	Diff     string   `json:"diff"`
}

// find returns the requests that a condition picks, the newest first. In it, $2 is the first of args.
func (r rows) find(ctx context.Context, condition string, args ...any) ([]Request, error) {
	return store.Collect(ctx, r.Store, func(scan store.Scan) (Request, error) {
		var row sealed
		data, err := store.Column[[]byte](scan)
		if err == nil {
			err = r.Unseal(data, &row)
		}
		row.premises, row.diff = row.Premises, row.Diff
		return row.Request, err
	}, `SELECT sealed FROM change_requests WHERE project = $1 AND `+condition+` ORDER BY created_at DESC, id`, append([]any{r.ID}, args...)...)
}

// get takes an id, or enough of its start to tell it from the others.
func (r rows) get(ctx context.Context, id string) (Request, error) {
	const leastLetters = 4
	start := idPrefix + strings.TrimPrefix(strings.ToLower(strings.TrimSpace(id)), idPrefix)
	found, err := r.find(ctx, `substr(id, 1, $2) = $3`, max(len(start), len(idPrefix)+leastLetters), start)
	switch {
	case err != nil:
		return Request{}, err
	case len(found) != 1:
		return Request{}, fault.NotFound.Errorf("%q names no one change request of this project: `abumi change list --all` shows their ids", text.Clip(id, 80))
	}
	return found[0], nil
}

func (r rows) save(ctx context.Context, request *Request) error {
	data, err := r.Seal(sealed{*request, request.premises, request.diff})
	if err != nil {
		return err
	}
	_, err = r.Exec(ctx, `
		INSERT INTO change_requests (id, project, status, created_at, sealed) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (id) DO UPDATE SET status = $3, sealed = $5`,
		request.ID, r.ID, string(request.Status), request.CreatedAt.UnixMilli(), data)
	if err != nil {
		return err
	}
	return r.Announce(ctx, store.Changes, request.ID)
}

// Get returns a change request by its id.
func Get(ctx context.Context, p *project.Project, id string) (Request, error) {
	r, err := open(ctx, p)
	if err != nil {
		return Request{}, err
	}
	return r.get(ctx, id)
}

// List returns the requests that have a status, or all for "", the newest first.
func List(ctx context.Context, p *project.Project, status Status) (Listing, error) {
	r, err := open(ctx, p)
	if err != nil {
		return Listing{}, err
	}
	found, err := r.find(ctx, `($2 = '' OR status = $2)`, string(status))
	listing := Listing{Status: status}
	for i := range found {
		listing.Requests = append(listing.Requests, found[i].Summary())
	}
	return listing, err
}

// Since returns the requests that were drafted at or after a time, the newest first.
func Since(ctx context.Context, p *project.Project, t time.Time) ([]Request, error) {
	r, err := open(ctx, p)
	if err != nil {
		return nil, err
	}
	return r.find(ctx, `created_at >= $2`, t.UnixMilli())
}
