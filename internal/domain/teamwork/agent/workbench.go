package agent

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"abumi/internal/adapter/git"
	"abumi/internal/base/fault"
	"abumi/internal/domain/project"
)

// Changes is the worktree as a turn left it. It is zero if the turn had no way to write.
type Changes struct {
	Base    string   // the git tree of HEAD when the turn began
	Patches [][]byte // in order
	Written []string // by the file tools, from the project's root: they are work even where git ignores them
}

func (c *Changes) add(base string, patch []byte) {
	if base != "" {
		c.Base = base
	}
	if len(patch) > 0 {
		c.Patches = append(c.Patches, patch)
	}
}

// Restore makes the worktree's files what the turn left. A turn that was
// replayed whole has touched no file, so call this before using its work.
func (c Changes) Restore(ctx context.Context, p *project.Project) error {
	if c.Base == "" {
		return nil
	}
	b, err := openWorkbench(ctx, p, c)
	if err == nil {
		b.camera.Close()
	}
	return err
}

// workbench follows the files of a worktree, as git trees.
type workbench struct {
	repo   *git.Repo
	root   string // the project's, which may lie below the repository's
	camera *git.Camera
	head   git.Head

	base     string
	recorded string // as the journal has them
	accepted string // as the guard has let them be
}

// openWorkbench takes the files as they are, or, after earlier changes, makes them what those say.
func openWorkbench(ctx context.Context, p *project.Project, earlier Changes) (*workbench, error) {
	if p.Git == nil {
		return nil, fault.Invalid.Errorf("%s is not in a git repository, which a team needs: run `git init` and commit", p.Root)
	}
	camera, err := p.Git.Camera()
	if err != nil {
		return nil, err
	}
	b := &workbench{repo: p.Git, root: p.Root, camera: camera, head: p.Git.Head(ctx), base: earlier.Base}
	if earlier.Base == "" {
		err = b.begin(ctx)
	} else {
		err = b.resume(ctx, earlier.Patches)
	}
	if err != nil {
		camera.Close()
		return nil, fmt.Errorf("take stock of the worktree: %w", err)
	}
	return b, nil
}

func (b *workbench) begin(ctx context.Context) (err error) {
	if b.base, err = b.repo.Run(ctx, "rev-parse", "--verify", "HEAD^{tree}"); err != nil {
		return err
	}
	b.recorded = b.base
	b.accepted, err = b.camera.Take(ctx)
	return err
}

func (b *workbench) resume(ctx context.Context, patches [][]byte) (err error) {
	if err := b.camera.ShowAll(ctx); err != nil {
		return err
	}
	if b.accepted, err = b.camera.Apply(ctx, b.base, patches); err != nil {
		return err
	}
	b.recorded = b.accepted
	_, differences, err := b.look(ctx)
	if err != nil {
		return err
	}
	return b.undo(ctx, differences)
}

// look returns the files as they are, and how they differ from those accepted. It also sees the ignored files named.
func (b *workbench) look(ctx context.Context, also ...string) (tree string, _ []git.Difference, err error) {
	if tree, err = b.camera.Take(ctx, b.fromTop(also)...); err != nil {
		return "", nil, err
	}
	differences, err := b.camera.Compare(ctx, b.accepted, tree)
	return tree, differences, err
}

func (b *workbench) undo(ctx context.Context, differences []git.Difference) error {
	paths := make([]string, len(differences))
	for i, d := range differences {
		paths[i] = d.Path
	}
	return b.camera.PutBack(ctx, b.accepted, paths)
}

// patch returns what has been accepted since the last one.
func (b *workbench) patch(ctx context.Context) ([]byte, error) {
	patch, err := b.camera.Patch(ctx, b.recorded, b.accepted)
	b.recorded = b.accepted
	return patch, err
}

// contents returns what the files held and what they hold, by their paths from the project's root.
func (b *workbench) contents(ctx context.Context, differences []git.Difference) (before, now map[string][]byte, err error) {
	var ids []string
	for _, d := range differences {
		for _, id := range []string{d.Old, d.New} {
			if id != "" {
				ids = append(ids, id)
			}
		}
	}
	blobs, err := b.repo.Blobs(ctx, ids)
	if err != nil {
		return nil, nil, err
	}
	next := func(id string) (content []byte) {
		if id != "" {
			content, blobs = append([]byte{}, blobs[0]...), blobs[1:]
		}
		return content
	}
	before, now = map[string][]byte{}, map[string][]byte{}
	for _, d := range differences {
		before[b.file(d)], now[b.file(d)] = next(d.Old), next(d.New)
	}
	return before, now, nil
}

func (b *workbench) size(differences []git.Difference) (bytes int64) {
	for _, d := range differences {
		if info, err := os.Lstat(filepath.Join(b.repo.Root, d.Path)); err == nil {
			bytes += info.Size()
		}
	}
	return bytes
}

// file returns a path from the project's root, which starts with .. for a file outside it.
func (b *workbench) file(d git.Difference) string {
	rel, _ := filepath.Rel(b.root, filepath.Join(b.repo.Root, d.Path)) // both are absolute
	return filepath.ToSlash(rel)
}

func (b *workbench) fromTop(files []string) []string {
	paths := make([]string, len(files))
	for i, file := range files {
		rel, _ := filepath.Rel(b.repo.Root, filepath.Join(b.root, file)) // both are absolute
		paths[i] = filepath.ToSlash(rel)
	}
	return paths
}
