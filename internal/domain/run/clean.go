package run

import (
	"context"
	"time"

	"abumi/internal/adapter/store"
	"abumi/internal/base/text"
	"abumi/internal/domain/project"
	"abumi/internal/domain/run/worktree"
)

// Cleaned is what a clean-up did.
type Cleaned struct {
	Removed []string `json:"removed" jsonschema:"The worktrees that it removed."`
	Kept    []string `json:"kept" jsonschema:"The branches that stay, since they hold work that is not merged."`
}

// Clean removes the worktrees of the runs that are over. What was in them stays on a branch, unless it is merged.
func Clean(ctx context.Context, p *project.Project) (c Cleaned, err error) {
	over, err := rows(ctx, p, `status IN ($2, $3, $4) ORDER BY started_at`, Done, Rejected, Cancelled)
	for i := 0; i < len(over) && err == nil; i++ {
		err = over[i].Tidy(ctx, p, &c)
	}
	return c, err
}

// Tidy is [Clean] for one run, which no agent works on any more.
func (s *State) Tidy(ctx context.Context, p *project.Project, c *Cleaned) error {
	if p.Git == nil {
		return outsideGit(p)
	}
	// A step's branch is not needed once the run's own holds its work.
	safe := []string{"refs/heads/" + s.Branch, s.Base}
	for i := range s.Lanes {
		id := s.Lanes[i].ID
		if id == "" {
			if safe = []string{s.Base, "refs/heads/" + s.Into}; s.Status == Done {
				safe = append(safe, s.Tip)
			}
		}
		dir, branch := s.Place(p.Host, id)
		g := worktree.Of(p.Git)
		w, there := worktree.At(dir)
		if there {
			g = w.Common() // another clone of the project may have made it
		} else if id != "" {
			continue
		}
		kept, err := g.Retire(ctx, dir, branch, safe...)
		if err != nil {
			return err
		}
		if there {
			c.Removed = append(c.Removed, dir)
		}
		if kept {
			c.Kept = append(c.Kept, branch)
		}
	}
	return nil
}

// Prune drops up to limit runs that ended before a time, and counts them. It touches no
// branch, and leaves a run whose commits are not merged, since the store may have the only copy.
func Prune(ctx context.Context, db store.Project, before time.Time, limit int) (n int64, err error) {
	err = db.Write(ctx, func(ctx context.Context) error {
		ids, err := store.Collect(ctx, db.Store, store.Column[string], `
			SELECT id FROM runs WHERE project = $1 AND beat_at < $2
			AND (status = $3 OR status IN ($4, $5) AND NOT EXISTS (SELECT 1 FROM run_packs WHERE run = runs.id)) LIMIT $6`,
			db.ID, before.UnixMilli(), Done, Rejected, Cancelled, limit)
		if n = int64(len(ids)); n == 0 {
			return err
		}
		for _, id := range ids {
			for _, rows := range []string{`run_entries WHERE run`, `run_packs WHERE run`, `questions WHERE run`, `phases WHERE run`, `runs WHERE id`} {
				if _, err := db.Exec(ctx, `DELETE FROM `+rows+` = $1 AND project = $2`, id, db.ID); err != nil {
					return err
				}
			}
		}
		return db.Announce(ctx, store.Runs, "")
	})
	return n, err
}

// Markdown words the clean-up.
func (c Cleaned) Markdown() string {
	var page text.Page
	page.Paragraph("Removed " + text.Count(len(c.Removed), "worktree") + ".")
	page.List("Branches that stay, with work that is not merged", c.Kept)
	return page.String()
}
