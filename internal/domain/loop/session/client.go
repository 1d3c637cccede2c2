package session

import (
	"context"
	"slices"

	"abumi/internal/core/model"
	"abumi/internal/domain/project"
)

// ofClient picks the live sessions of the client $2 and the owner $3, with the cutoff $4.
// Where they are sorted, adding 0 keeps a planner from walking all sessions in that order.
func ofClient() string {
	return `client = $2 AND client <> '' AND status = 'active' AND owner = $3 AND ` + beating("$4")
}

// Tie notes which client a session belongs to, unless it is another's already.
// A live one then takes over the files and leases of those that the guard opened for the client.
func Tie(ctx context.Context, p *project.Project, id, client string) error {
	return write(ctx, p, func(ctx context.Context, r rows) error {
		s, err := r.get(ctx, id)
		if err != nil {
			return err
		}
		if err := mine(p, &s); err != nil || !s.Live() || s.Client != "" && s.Client != client {
			return err
		}
		own, err := r.find(ctx, ofClient()+` ORDER BY started_at + 0 DESC, id`, client, r.owner, r.cutoff())
		if s.Client = client; err == nil {
			err = r.save(ctx, &s)
		}
		for _, opened := range own {
			if err == nil && opened.Implicit && opened.ID != id {
				err = r.takeOver(ctx, p, id, &opened)
			}
		}
		return err
	})
}

func (r rows) takeOver(ctx context.Context, p *project.Project, id string, from *Session) error {
	files, err := Files(ctx, p, from.ID)
	if err != nil {
		return err
	}
	if err := Touch(ctx, p, id, files, from.Leases); err != nil {
		return err
	}
	from.end(Released, r.now)
	return r.save(ctx, from)
}

// Touch counts a write as a heartbeat, records its files and extends the leases
// to their elements, unless another holds one alone. The new leases are never exclusive.
func Touch(ctx context.Context, p *project.Project, id string, files, elements []string) error {
	return write(ctx, p, func(ctx context.Context, r rows) error {
		s, err := r.get(ctx, id)
		if err != nil {
			return err
		}
		if err := s.renewable(p); err != nil {
			return err
		}
		entered, err := r.enterable(ctx, &s, elements)
		if err != nil {
			return err
		}
		s.HeartbeatAt = r.now
		if err := r.addFiles(ctx, id, files); err != nil {
			return err
		}
		if err := r.hold(ctx, &s, s.gain(entered), false); err != nil {
			return err
		}
		return r.save(ctx, &s)
	})
}

// enterable returns the elements that a session does not hold yet, and nobody else holds alone.
func (r rows) enterable(ctx context.Context, s *Session, elements []string) ([]string, error) {
	wanted := slices.DeleteFunc(slices.Clone(elements), func(e string) bool { return slices.Contains(s.Leases, e) })
	if err := CheckLeases(len(s.Leases) + len(wanted)); err != nil {
		return nil, err
	}
	conflicts, err := r.contenders(ctx, wanted, s.Self())
	return slices.DeleteFunc(wanted, func(e string) bool {
		return slices.ContainsFunc(conflicts, func(c Conflict) bool { return c.Exclusive && model.Overlap(c.Element, e) })
	}), err
}

func (r rows) addFiles(ctx context.Context, id string, files []string) error {
	const longestPath = 2000 // PostgreSQL's indexes take little more
	for _, file := range files {
		if len(file) > longestPath {
			continue
		}
		if err := r.Queue(ctx, `INSERT INTO session_files (session, path) VALUES ($1, $2) ON CONFLICT DO NOTHING`, id, file); err != nil {
			return err
		}
	}
	return nil
}

// ReleaseClient ends the caller's live sessions of a client that has gone.
func ReleaseClient(ctx context.Context, p *project.Project, client string) error {
	return release(ctx, p, `client = $2 AND client <> ''`, client)
}

// ReleaseConnection ends the caller's live sessions that an MCP connection started, and the others of their clients.
func ReleaseConnection(ctx context.Context, p *project.Project, connection string) error {
	return release(ctx, p, `$2 <> '' AND (connection = $2 OR client <> '' AND EXISTS (
		SELECT 1 FROM sessions o WHERE o.project = $1 AND o.client = sessions.client AND o.connection = $2 AND o.owner = $3))`, connection)
}

func release(ctx context.Context, p *project.Project, condition, value string) error {
	return write(ctx, p, func(ctx context.Context, r rows) error {
		sessions, err := r.find(ctx, `status = 'active' AND owner = $3 AND `+condition, value, r.owner)
		if err != nil {
			return err
		}
		for _, s := range sessions {
			s.end(Released, r.now)
			if err := r.save(ctx, &s); err != nil {
				return err
			}
		}
		return nil
	})
}
