package run

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"abumi/internal/adapter/git"
	"abumi/internal/adapter/store"
	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/domain/project"
	"abumi/internal/domain/teamwork/run/worktree"
)

// Place returns the folder and the branch of the run's worktree, or of a step's that works beside others.
func (s *State) Place(h *project.Host, step string) (dir, branch string) {
	suffix := ""
	if i := slices.IndexFunc(s.Steps(), func(l Lane) bool { return l.ID == step }); i >= 0 {
		suffix = fmt.Sprint(stepSuffix, i+1)
	}
	return filepath.Join(project.RealPath(folder(h)), s.ID+suffix), s.Branch + suffix
}

const stepSuffix = "-step"

// folder holds this machine's worktrees of runs, and the locks of their owners.
func folder(h *project.Host) string {
	home, _ := h.Home() // the store has been opened, so there is one
	return filepath.Join(home, "runs")
}

// Checkout returns the project as the checkout holds it in which the user started the run, so that it goes on
// there whichever clone or console they answer from. If that is gone, or the store is a team's, it returns p.
func (s *State) Checkout(ctx context.Context, p *project.Project) *project.Project {
	db, err := p.Store(ctx)
	if err != nil || s.Root == "" {
		return p
	}
	if dialect, _ := db.Address(); dialect != store.SQLite {
		return p
	}
	there, err := p.OpenAt(s.Root)
	if err != nil || there.Git == nil {
		return p
	}
	if theirs, err := there.Store(ctx); err != nil || theirs.ID != db.ID {
		return p
	}
	return there
}

// RemoteOf returns where a merge is pushed, or nil if the project is a checkout to merge in.
func RemoteOf(p *project.Project) *git.Remote {
	if !p.Hosted() {
		return nil
	}
	return p.Serving.Remote
}

// Keep puts a commit in the store, as far as the known ones lack it, so that any machine can go on from it.
func (s *State) Keep(ctx context.Context, p *project.Project, commit string, known ...string) error {
	if known = append(known, s.Base); slices.Contains(known, commit) {
		return nil
	}
	pack, err := worktree.Of(p.Git).Pack(ctx, commit, known...)
	if err != nil {
		return err
	}
	db, err := p.Store(ctx)
	if err != nil {
		return err
	}
	_, err = db.Exec(ctx, `INSERT INTO run_packs (project, run, tip, sealed) VALUES ($1, $2, $3, $4) ON CONFLICT (run, tip) DO NOTHING`,
		db.ID, s.ID, commit, db.SealBytes(pack))
	return err
}

// Fetch brings the run's commits into the project's repository, if it lacks any.
func (s *State) Fetch(ctx context.Context, p *project.Project) error {
	if p.Git == nil {
		return outsideGit(p)
	}
	g := worktree.Of(p.Git)
	if needed := cmp.Or(s.Merged, s.Base); !g.Has(ctx, needed) {
		if !p.Hosted() {
			return fault.Unavailable.Errorf("%s lacks the commit %.12s of run %s: fetch it, or work in the clone that has it", p.Root, needed, s.ID)
		}
		if err := g.Fetch(ctx, *p.Serving.Remote, needed); err != nil {
			return err
		}
	}
	db, err := p.Store(ctx)
	if err != nil {
		return err
	}
	tips, err := store.Collect(ctx, db.Store, store.Column[string], `SELECT tip FROM run_packs WHERE project = $1 AND run = $2`, db.ID, s.ID)
	for i := 0; i < len(tips) && err == nil; i++ {
		if !g.Has(ctx, tips[i]) {
			err = s.unpack(ctx, db, g, tips[i])
		}
	}
	return err
}

func (s *State) unpack(ctx context.Context, db store.Project, g worktree.Git, tip string) error {
	found, err := store.Collect(ctx, db.Store, store.Column[[]byte], `SELECT sealed FROM run_packs WHERE project = $1 AND run = $2 AND tip = $3`, db.ID, s.ID, tip)
	if len(found) == 0 {
		return err
	}
	pack, err := db.UnsealBytes(found[0])
	if err != nil {
		return err
	}
	return g.Unpack(ctx, pack)
}

// Diff is what a run has changed.
type Diff struct {
	Base   string          `json:"base"`
	Commit string          `json:"commit"`
	Files  []worktree.File `json:"files"`
	Patch  string          `json:"patch"`
	Cut    bool            `json:"cut,omitempty" jsonschema:"The patch is longer than 1 MB, and this is its start."`
}

const maxPatch = 1 << 20

// Diff returns what is on offer, or else all that has been committed so far.
func (s *State) Diff(ctx context.Context, p *project.Project) (*Diff, error) {
	if err := s.Fetch(ctx, p); err != nil {
		return nil, err
	}
	commit := s.Offer
	if commit == "" {
		commit = s.Tip
		for i := range s.Steps() {
			if later := s.Lanes[i].Commit; later != "" {
				if ahead, _ := worktree.Of(p.Git).Contains(ctx, later, commit); ahead {
					commit = later
				}
			}
		}
	}
	return s.Between(ctx, p, s.Base, commit)
}

// Between returns the run's work between two commits, without some files.
func (s *State) Between(ctx context.Context, p *project.Project, from, to string, without ...string) (d *Diff, err error) {
	g, own := worktree.Of(p.Git), worktree.Literally(",exclude", slices.Concat(s.Carried, without)...)
	d = &Diff{Base: from, Commit: to}
	if d.Files, err = g.Changed(ctx, from, to, own...); err == nil {
		d.Patch, d.Cut, err = g.Patch(ctx, from, to, maxPatch, own...)
	}
	return d, err
}

// Stat words the files that changed.
func (d *Diff) Stat() []string {
	const most = 200
	var lines []string
	for _, f := range d.Files[:min(len(d.Files), most)] {
		lines = append(lines, fmt.Sprintf("%s +%d -%d", f.Path, f.Added, f.Removed))
	}
	if len(d.Files) > most {
		lines = append(lines, "and "+text.Count(len(d.Files)-most, "more file"))
	}
	return lines
}

// Markdown gives the patch.
func (d *Diff) Markdown() string {
	var page text.Page
	if len(d.Files) == 0 {
		page.Paragraph("No file has changed.")
		return page.String()
	}
	page.List("Changes", d.Stat())
	page.Append(text.Fence("diff", d.Patch))
	if d.Cut {
		page.Paragraph(fmt.Sprintf("The patch is cut short. All of it: `git diff %s %s`.", d.Base, d.Commit))
	}
	return page.String()
}

func outsideGit(p *project.Project) error {
	return fault.Invalid.Errorf("%s is not in a git repository, and a team works on a branch: run `git init` and make a commit", p.Root)
}
