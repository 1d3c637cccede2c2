package memory

import (
	"context"

	"abumi/internal/domain/project"
)

// anchor is what a memory's subject was like when it was last vouched for.
type anchor struct {
	Branch string `json:"branch,omitempty"`
	Commit string `json:"commit,omitempty"`
}

func survey(ctx context.Context, p *project.Project, _ Draft) *anchor {
	head := p.Git.Head(ctx)
	return &anchor{Branch: head.Branch, Commit: head.Commit}
}

func (a anchor) over(anchor) anchor { return a }

// reader holds memories against one worktree.
type reader struct{ shelf }

func (s shelf) reader() *reader { return &reader{s} }

func (v *reader) read(_ context.Context, r *row) Memory { return v.plain([]*row{r})[0] }

func (v *reader) readAll(_ context.Context, rows []*row) []Memory { return v.plain(rows) }

func (v *reader) repin(ctx context.Context, r *row) { r.Anchor = *survey(ctx, v.p, Draft{}) }

func (v *reader) lacks(string) bool { return false }

func (v *reader) heirs(*row, string) []string { return nil }
