package run

import (
	"context"
	"strings"

	"abumi/internal/adapter/store"
	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/domain/project"
)

// row is a run as it is stored. Its status is already the one to show.
type row struct {
	State
	owner string // also of a process that has gone
}

// Load returns the state of a run.
func Load(ctx context.Context, p *project.Project, id string) (State, error) {
	r, err := load(ctx, p, id)
	return r.State, err
}

func load(ctx context.Context, p *project.Project, id string) (row, error) {
	found, err := rows(ctx, p, `id = $2`, id)
	if err != nil {
		return row{}, err
	}
	if len(found) == 0 {
		return row{}, fault.NotFound.Errorf("no run has the id %q: see `abumi runs list`", text.Clip(id, 80))
	}
	return found[0], nil
}

func rows(ctx context.Context, p *project.Project, condition string, args ...any) ([]row, error) {
	db, err := p.Store(ctx)
	if err != nil {
		return nil, err
	}
	return store.Collect(ctx, db.Store, func(scan store.Scan) (r row, err error) {
		var (
			beat   int64
			sealed []byte
		)
		if err = scan(&r.owner, &beat, &sealed); err == nil {
			err = db.Unseal(sealed, &r.State)
		}
		if r.Status == Running && !alive(p.Host, db.Store, r.owner, beat) {
			r.Status = Interrupted
		}
		return r, err
	}, `SELECT owner, beat_at, sealed FROM runs WHERE project = $1 AND `+condition, append([]any{db.ID}, args...)...)
}

// save writes a run, new or known. Only one that is running has an owner.
func save(ctx context.Context, p *project.Project, s *State, owner string) error {
	db, err := p.Store(ctx)
	if err != nil {
		return err
	}
	if s.Status != Running {
		owner = ""
	}
	s.StepsDone, s.StepCount = 0, len(s.Steps())
	for i := range s.Steps() {
		if s.Lanes[i].Stage == Finished {
			s.StepsDone++
		}
	}
	sealed, err := db.Seal(s)
	if err != nil {
		return err
	}
	_, err = db.Exec(ctx, `
		INSERT INTO runs (id, project, status, served, owner, beat_at, awaits, started_at, sealed) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
		ON CONFLICT (id) DO UPDATE SET status = $3, served = $4, owner = $5, beat_at = $6, awaits = $7, sealed = $9`,
		s.ID, db.ID, s.Status, s.Served, owner, p.Now().Add(db.Skew()).UnixMilli(), strings.Join(s.Awaits(), " "), s.StartedAt.UnixMilli(), sealed)
	if err != nil {
		return err
	}
	return db.Announce(ctx, store.Runs, s.ID)
}

// amend changes a run in a transaction.
func amend(ctx context.Context, p *project.Project, id string, change func(context.Context, *row) error) (r row, err error) {
	db, err := p.Store(ctx)
	if err != nil {
		return row{}, err
	}
	err = db.Write(ctx, func(ctx context.Context) error {
		if r, err = load(ctx, p, id); err != nil {
			return err
		}
		return change(ctx, &r)
	})
	return r, err
}

// IsOver reports whether a run of any project is known to be over.
func IsOver(ctx context.Context, db *store.Store, id string) bool {
	found, _ := store.Collect(ctx, db, store.Column[Status], `SELECT status FROM runs WHERE id = $1`, id)
	return len(found) > 0 && found[0].Over()
}
