package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Camera takes pictures of a work tree, as git trees, and puts them back. It has an index
// of its own, so commits and staging make no difference to it. It is not safe for concurrent use.
type Camera struct {
	repo  *Repo
	index string
}

// Difference is a file in which two trees differ.
type Difference struct {
	Path     string // from the top of the worktree
	Old, New string // its blobs; "" where it is missing, or a repository of its own
	Link     bool   // it has become a symbolic link
}

// Camera returns a camera, to be closed.
func (r *Repo) Camera() (*Camera, error) {
	dir, err := os.MkdirTemp("", "abumi-index-")
	if err != nil {
		return nil, err
	}
	c := &Camera{repo: r, index: filepath.Join(dir, "index")}
	// A copy of the real index spares reading every file. Git compares its time with those of the files.
	own := filepath.Join(r.Dir, "index")
	info, err := os.Stat(own)
	if err != nil {
		return c, nil //nolint:nilerr // there is none before the first file is added
	}
	data, err := os.ReadFile(own)
	if err = errors.Join(err, os.WriteFile(c.index, data, 0o600), os.Chtimes(c.index, info.ModTime(), info.ModTime())); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// Close removes the camera's index.
func (c *Camera) Close() { _ = os.RemoveAll(filepath.Dir(c.index)) }

func (c *Camera) git() Runner { return c.on(c.index) }

func (c *Camera) on(index string) Runner {
	return Runner{
		Repo:    c.repo,
		Options: []string{"--literal-pathspecs", "-c", "core.hooksPath=" + os.DevNull, "-c", "core.safecrlf=false", "-c", "core.splitIndex=false"},
		// With the folders named, a .git file that a command has changed leads nowhere else.
		Env: []string{"GIT_INDEX_FILE=" + index, "GIT_DIR=" + c.repo.Dir, "GIT_WORK_TREE=" + c.repo.Root},
	}
}

func pathList(paths []string) []byte { return []byte(strings.Join(paths, "\x00") + "\x00") }

// Take returns the tree of all files that git does not ignore, and from now on of these too.
func (c *Camera) Take(ctx context.Context, also ...string) (string, error) {
	if len(also) > 0 {
		if _, err := c.git().Output(ctx, pathList(also), "update-index", "--add", "--remove", "--replace", "-z", "--stdin"); err != nil {
			return "", err
		}
	}
	// With this option, 1 says that something could not be added, such as a new repository with no commit.
	if _, err := c.git().Run(ctx, "add", "--all", "--ignore-errors"); err != nil && !SaidNo(err) {
		return "", err
	}
	return c.git().Run(ctx, "write-tree")
}

// Compare returns the files in which two trees differ.
func (c *Camera) Compare(ctx context.Context, from, to string) ([]Difference, error) {
	if from == to {
		return nil, nil
	}
	changes, err := rawChanges(c.git().Run(ctx, "diff-tree", "-r", "-z", "--no-renames", "--raw", "--no-abbrev", "--end-of-options", from, to))
	blob := func(mode, id string) string {
		if mode == missingMode || mode == submoduleMode {
			return ""
		}
		return id
	}
	var found []Difference
	for _, f := range changes {
		found = append(found, Difference{Path: f.path, Old: blob(f.oldMode, f.oldBlob), New: blob(f.newMode, f.newBlob), Link: f.newMode == linkMode})
	}
	return found, err
}

// Patch returns what [Camera.Apply] needs to get from one tree to another.
func (c *Camera) Patch(ctx context.Context, from, to string) ([]byte, error) {
	if from == to {
		return nil, nil
	}
	return c.git().Output(ctx, nil, "diff-tree", "-r", "--no-renames", "--binary", "--unified=0", "--no-ext-diff", "--no-textconv", "--end-of-options", from, to)
}

// Apply returns the tree that patches make of another. It leaves the work tree alone.
func (c *Camera) Apply(ctx context.Context, tree string, patches [][]byte) (string, error) {
	scratch := c.index + ".scratch"
	if _, err := c.on(scratch).Run(ctx, "read-tree", "--end-of-options", tree); err != nil {
		return "", err
	}
	for _, patch := range patches {
		if _, err := c.on(scratch).Output(ctx, patch, "apply", "--cached", "--unidiff-zero", "--whitespace=nowarn"); err != nil {
			return "", err
		}
	}
	return c.on(scratch).Run(ctx, "write-tree")
}

// PutBack makes files as a tree has them, and removes those that it lacks. Each must be in that tree or in the latest.
func (c *Camera) PutBack(ctx context.Context, tree string, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	_, err := c.git().Output(ctx, pathList(paths), "restore", "--source="+tree, "--staged", "--worktree", "--pathspec-from-file=-", "--pathspec-file-nul")
	return err
}

// Hide takes files of the latest tree out of the work tree, in a way that neither pictures nor commits count as deleting them.
func (c *Camera) Hide(ctx context.Context, paths []string) error {
	hidden, err := c.mark(ctx, "--skip-worktree", paths)
	for _, path := range hidden {
		if removal := os.Remove(filepath.Join(c.repo.Root, filepath.FromSlash(path))); !errors.Is(removal, os.ErrNotExist) {
			err = errors.Join(err, removal)
		}
	}
	return err
}

// Show undoes [Camera.Hide].
func (c *Camera) Show(ctx context.Context, paths []string) error {
	hidden, err := c.mark(ctx, "--no-skip-worktree", paths)
	if err == nil && len(hidden) > 0 {
		_, err = c.git().Output(ctx, pathList(hidden), "checkout-index", "--force", "-z", "--stdin")
	}
	return err
}

// ShowAll undoes a [Camera.Hide] that a crash has left standing. A sparse checkout uses the same flag, and is left alone.
func (c *Camera) ShowAll(ctx context.Context) error {
	all, err := c.git().List(ctx, "ls-files", "-t", "-z")
	var hidden []string
	for _, entry := range all {
		if path, ok := strings.CutPrefix(entry, "S "); ok {
			hidden = append(hidden, path)
		}
	}
	if len(hidden) == 0 || c.repo.Config(ctx, "core.sparseCheckout") == "true" {
		return err
	}
	return c.Show(ctx, hidden)
}

// mark sets a flag on files in both indexes, and returns those that the camera's has.
func (c *Camera) mark(ctx context.Context, flag string, paths []string) (known []string, _ error) {
	if len(paths) == 0 {
		return nil, nil
	}
	wanted := make(map[string]bool, len(paths))
	for _, path := range paths {
		wanted[path] = true
	}
	for _, index := range []string{filepath.Join(c.repo.Dir, "index"), c.index} {
		all, err := c.on(index).List(ctx, "ls-files", "-z")
		if err != nil {
			return nil, err
		}
		known = slices.DeleteFunc(all, func(path string) bool { return !wanted[path] })
		if len(known) == 0 {
			continue
		}
		if _, err := c.on(index).Output(ctx, pathList(known), "update-index", flag, "-z", "--stdin"); err != nil {
			return nil, err
		}
	}
	return known, nil
}

// Return puts HEAD back where it was, and leaves the files as they are.
func (c *Camera) Return(ctx context.Context, to Head) error {
	if c.repo.Head(ctx) == to || to.Commit == "" {
		return nil
	}
	steps := [][]string{{"update-ref", "--no-deref", "HEAD", to.Commit}}
	if to.Branch != "" {
		steps = [][]string{{"update-ref", "refs/heads/" + to.Branch, to.Commit}, {"symbolic-ref", "HEAD", "refs/heads/" + to.Branch}}
	}
	for _, args := range append(steps, []string{"reset", "--quiet"}) {
		if _, err := c.on(filepath.Join(c.repo.Dir, "index")).Run(ctx, args...); err != nil {
			return err
		}
	}
	return nil
}
