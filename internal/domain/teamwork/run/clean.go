package run

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"abumi/internal/adapter/store"
	"abumi/internal/base/text"
	"abumi/internal/domain/harness/alert"
	"abumi/internal/domain/project"
	"abumi/internal/domain/teamwork/run/worktree"
)

// Cleaned is what a clean-up did.
type Cleaned struct {
	Removed []string `json:"removed" jsonschema:"The worktrees that it removed."`
	Kept    []string `json:"kept" jsonschema:"The branches that stay, since they hold work that is not merged."`
}

// Clean removes the worktrees of the runs that are over. What was in them stays on a branch, unless it is merged.
func Clean(ctx context.Context, p *project.Project) (c Cleaned, err error) {
	over, err := rows(ctx, p, `status IN ($2, $3, $4) ORDER BY started_at`, Done, Rejected, Cancelled)
	var branches []string
	if err == nil && len(over) > 0 && p.Git != nil {
		branches, err = worktree.Of(p.Git).Branches(ctx)
	}
	for i := 0; i < len(over) && err == nil; i++ {
		// Most were tidied long ago, and git need not be asked about each.
		if _, there := slices.BinarySearch(branches, over[i].Branch); there || p.Git == nil || over[i].hasWorktree(p.Host) {
			err = over[i].Tidy(ctx, p, &c)
		}
	}
	return c, err
}

func (s *State) hasWorktree(h *project.Host) bool {
	has := func(step string) bool {
		dir, _ := s.Place(h, step)
		_, there := worktree.At(dir)
		return there
	}
	return has("") || slices.ContainsFunc(s.Steps(), func(l Lane) bool { return has(l.ID) })
}

// Tidy is [Clean] for one run, which no agent works on any more.
func (s *State) Tidy(ctx context.Context, p *project.Project, c *Cleaned) error {
	if p.Git == nil {
		return outsideGit(p)
	}
	// A step's branch is not needed once the run's own holds its work.
	for i := range s.Steps() {
		if err := s.retire(ctx, p, c, s.Lanes[i].ID, "refs/heads/"+s.Branch, s.Base); err != nil {
			return err
		}
	}
	safe := []string{s.Base, "refs/heads/" + s.Into}
	if s.Status == Done {
		safe = append(safe, s.Tip)
	}
	return s.retire(ctx, p, c, "", safe...)
}

// retire removes one worktree with its caches, and its branch if one of the commits in safe holds its work.
func (s *State) retire(ctx context.Context, p *project.Project, c *Cleaned, step string, safe ...string) error {
	dir, branch := s.Place(p.Host, step)
	g := worktree.Of(p.Git)
	w, there := worktree.At(dir)
	if there {
		g = w.Common() // another clone of the project may have made it
		if err := dropCaches(ctx, p.In(w.Repo)); err != nil {
			return err
		}
	} else if step != "" {
		return nil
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
	return nil
}

func dropCaches(ctx context.Context, p *project.Project) error {
	if err := alert.SendWaiting(ctx, p); err != nil { // they wait among the caches
		return err
	}
	p.Forget(p.Root) // first, since what is let go may save itself
	return os.RemoveAll(p.CacheDir())
}

// Untidy returns a server's runs that are over and still have a worktree on this machine:
// those that were cancelled while they waited, and those that another replica has finished.
func Untidy(ctx context.Context, h *project.Host) (untidy []Due, _ error) {
	db, err := h.Store(ctx)
	if err != nil {
		return nil, err
	}
	settled := h.Now().Add(db.Skew() - time.Minute).UnixMilli() // by then the agents of a cancelled one have stopped
	entries, _ := os.ReadDir(folder(h))                         // there is none before the first run
	for _, entry := range entries {
		id, _, _ := strings.Cut(entry.Name(), stepSuffix)
		found, err := store.Collect(ctx, db, store.Column[string],
			`SELECT project FROM runs WHERE id = $1 AND served AND beat_at < $2 AND status IN ($3, $4, $5)`, id, settled, Done, Rejected, Cancelled)
		if err != nil {
			return nil, err
		}
		if len(found) > 0 {
			untidy = append(untidy, Due{found[0], id})
		}
	}
	return slices.Compact(untidy), nil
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
