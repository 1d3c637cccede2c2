package run

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"abumi/internal/adapter/store"
	"abumi/internal/base/fault"
	"abumi/internal/domain/project"
)

// Silence is how long an owner may miss its heartbeat before its run counts as interrupted.
const Silence = 8 * time.Second

// ErrLost is the error of an owner whose run has been cancelled or taken over.
var ErrLost = errors.New("the run has been cancelled or taken over")

// Claim is one process's sole right to carry a run out.
type Claim struct {
	p          *project.Project
	run, owner string
	lock       *flock.Flock // which the system frees when the process dies
}

// Take claims a run that can go on and that no live process has. If it is not one, the claim is nil.
func Take(ctx context.Context, p *project.Project, id string) (*Claim, State, error) {
	c := &Claim{p: p, run: id, owner: store.NewID("o_")}
	if err := c.hold(); err != nil {
		return nil, State{}, fault.Unavailable.Errorf("claim run %s: %w: set ABUMI_HOME to a folder that you can write to", id, err)
	}
	taken := false
	r, err := amend(ctx, p, id, func(ctx context.Context, r *row) error {
		if taken = r.Status == Queued || r.Status == Interrupted; !taken {
			return nil
		}
		r.Status = Running
		return save(ctx, p, &r.State, c.owner)
	})
	if err != nil || !taken {
		c.Release()
		return nil, r.State, err
	}
	if r.owner != "" {
		_ = os.Remove(lockFile(p.Host, r.owner)) // it is here only if the last owner was
	}
	return c, r.State, nil
}

func (c *Claim) hold() error {
	c.lock = flock.New(lockFile(c.p.Host, c.owner))
	if err := os.MkdirAll(filepath.Dir(c.lock.Path()), 0o700); err != nil {
		return err
	}
	return c.lock.Lock()
}

// Release ends the claim. A run that is still running is then interrupted.
func (c *Claim) Release() {
	_ = c.lock.Close() // nothing has been written to it
	db, err := c.p.Store(context.Background())
	if err != nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), Silence)
	defer cancel()
	if _, err := db.Exec(ctx, `UPDATE runs SET beat_at = 0 WHERE id = $1 AND owner = $2`, c.run, c.owner); err == nil {
		_ = os.Remove(c.lock.Path()) // one that stays says the same: that its owner has gone
	}
}

// Beat shows that the owner lives, or returns [ErrLost].
func (c *Claim) Beat(ctx context.Context) error {
	db, err := c.p.Store(ctx)
	if err != nil {
		return err
	}
	n, err := db.Exec(ctx, `UPDATE runs SET beat_at = $1 WHERE id = $2 AND owner = $3`, c.p.Now().Add(db.Skew()).UnixMilli(), c.run, c.owner)
	if err == nil && n == 0 {
		return ErrLost
	}
	return err
}

// Save stores the state that change returns, together with all that change writes, unless the run is lost.
func (c *Claim) Save(ctx context.Context, change func(context.Context) (*State, error)) error {
	db, err := c.p.Store(ctx)
	if err != nil {
		return err
	}
	return db.Write(ctx, func(ctx context.Context) error {
		if err := c.Beat(ctx); err != nil {
			return err
		}
		s, err := change(ctx)
		if err != nil {
			return err
		}
		return save(ctx, c.p, s, c.owner)
	})
}

// alive reports whether an owner still works. On its own machine its death shows at once.
func alive(h *project.Host, db *store.Store, owner string, beat int64) bool {
	if h.Now().Add(db.Skew()).Sub(time.UnixMilli(beat)) > Silence {
		return false
	}
	probe := flock.New(lockFile(h, owner), flock.SetFlag(os.O_RDONLY))
	defer probe.Close()
	free, _ := probe.TryRLock() // there is no file if the owner is on another machine
	return !free
}

func lockFile(h *project.Host, owner string) string { return filepath.Join(folder(h), owner+".lock") }

// Due names a run that a server should see to.
type Due struct{ Project, Run string }

// Unattended returns the runs of all projects that a server is to carry out and that no live process has.
func Unattended(ctx context.Context, h *project.Host) ([]Due, error) {
	db, err := h.Store(ctx)
	if err != nil {
		return nil, err
	}
	var due []Due
	err = db.Each(ctx, func(scan store.Scan) error {
		var (
			d     Due
			owner string
			beat  int64
		)
		if err := scan(&d.Project, &d.Run, &owner, &beat); err != nil {
			return err
		}
		if owner == "" || !alive(h, db, owner, beat) {
			due = append(due, d)
		}
		return nil
	}, `SELECT project, id, owner, beat_at FROM runs WHERE status IN ($1, $2) AND served ORDER BY started_at`, Queued, Running)
	return due, err
}
