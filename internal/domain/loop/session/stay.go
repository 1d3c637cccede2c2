package session

import (
	"context"
	"slices"

	"abumi/internal/adapter/store"
	"abumi/internal/core/model"
	"abumi/internal/domain/project"
)

// TouchClient is [Touch] for a client's session that holds one of the elements
// already, or else for its newest. It returns the id, or "" if the client has no live session.
func TouchClient(ctx context.Context, p *project.Project, client string, files, elements []string) (id string, err error) {
	err = write(ctx, p, func(ctx context.Context, r rows) error {
		var stayed bool
		if id, stayed, err = r.stay(ctx, client, files, elements); err != nil || stayed || id == "" {
			return err
		}
		return Touch(ctx, p, id, files, elements)
	})
	return id, err
}

// Stay is [TouchClient] for a write that needs no new lease, as most do. Like a
// heartbeat it does not take the project's lock. For any other it does nothing, and returns "".
func Stay(ctx context.Context, p *project.Project, client string, files, elements []string) (string, error) {
	r, err := open(ctx, p)
	if err != nil {
		return "", err
	}
	id, stayed, err := r.stay(ctx, client, files, elements)
	if !stayed {
		return "", err
	}
	return id, err
}

// stay picks the client's session, and counts the write if that holds all the elements. It reads nothing that is sealed.
func (r rows) stay(ctx context.Context, client string, files, elements []string) (id string, stayed bool, err error) {
	if err := CheckLeases(len(elements)); err != nil {
		return "", false, err
	}
	ctx = store.Light(ctx)
	type holding struct{ session, element string }
	held, err := store.Collect(ctx, r.Store, func(scan store.Scan) (h holding, err error) {
		err = scan(&h.session, &h.element)
		return h, err
	}, `SELECT s.id, COALESCE(l.element, '') FROM sessions s LEFT JOIN leases l ON l.session = s.id
		WHERE s.project = $1 AND `+ofClient()+` ORDER BY s.started_at + 0 DESC, s.id`, r.ID, client, r.owner, r.cutoff())
	if err != nil || len(held) == 0 {
		return "", false, err
	}
	id = held[max(0, slices.IndexFunc(held, func(h holding) bool {
		return slices.ContainsFunc(elements, func(e string) bool { return model.Within(e, h.element) })
	}))].session
	if slices.ContainsFunc(elements, func(e string) bool { return !slices.Contains(held, holding{id, e}) }) {
		return id, false, nil
	}
	live, err := r.Exec(ctx, `UPDATE sessions SET heartbeat_at = `+laterHeartbeat+` WHERE id = $1 AND status = 'active'`, id, r.now.UnixMilli())
	if err != nil || live == 0 {
		return id, false, err
	}
	if err := r.addFiles(ctx, id, files); err != nil {
		return id, false, err
	}
	return id, true, r.Announce(ctx, store.Sessions, id)
}
