package git

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"abumi/internal/base/fault"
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

func (c *Camera) run(ctx context.Context, input []byte, args ...string) ([]byte, error) {
	return c.runOn(ctx, c.index, input, args...)
}

func (c *Camera) runOn(ctx context.Context, index string, input []byte, args ...string) ([]byte, error) {
	settings := []string{"--literal-pathspecs", "-c", "core.hooksPath=" + os.DevNull, "-c", "core.safecrlf=false", "-c", "core.splitIndex=false"}
	cmd := c.repo.Command(ctx, append(settings, args...)...)
	// With the folders named, a .git file that a command has changed leads nowhere else.
	cmd.Env = append(cmd.Env, "GIT_INDEX_FILE="+index, "GIT_DIR="+c.repo.Dir, "GIT_WORK_TREE="+c.repo.Root)
	cmd.Stdin = bytes.NewReader(input)
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return nil, fault.Unavailable.Errorf("git %s: %s (%w)", args[0], bytes.TrimSpace(exit.Stderr), err)
	}
	return out, err
}

func pathList(paths []string) []byte { return []byte(strings.Join(paths, "\x00") + "\x00") }

// Take returns the tree of all files that git does not ignore, and from now on of these too.
func (c *Camera) Take(ctx context.Context, also ...string) (string, error) {
	if len(also) > 0 {
		if _, err := c.run(ctx, pathList(also), "update-index", "--add", "--remove", "--replace", "-z", "--stdin"); err != nil {
			return "", err
		}
	}
	// With this option, 1 says that something could not be added, such as a new repository with no commit.
	_, err := c.run(ctx, nil, "add", "--all", "--ignore-errors")
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1) {
		return "", err
	}
	tree, err := c.run(ctx, nil, "write-tree")
	return string(bytes.TrimSpace(tree)), err
}

// Compare returns the files in which two trees differ.
func (c *Camera) Compare(ctx context.Context, from, to string) ([]Difference, error) {
	if from == to {
		return nil, nil
	}
	out, err := c.run(ctx, nil, "diff-tree", "-r", "-z", "--no-renames", "--raw", "--no-abbrev", "--end-of-options", from, to)
	blob := func(mode, id string) string {
		if mode == "000000" || mode == "160000" {
			return ""
		}
		return id
	}
	var found []Difference
	for parts := strings.Split(string(out), "\x00"); len(parts) > 1; parts = parts[2:] {
		f := strings.Fields(strings.TrimPrefix(parts[0], ":")) // old mode, new mode, old id, new id, status
		found = append(found, Difference{Path: parts[1], Old: blob(f[0], f[2]), New: blob(f[1], f[3]), Link: f[1] == "120000"})
	}
	return found, err
}

// Patch returns what [Camera.Apply] needs to get from one tree to another.
func (c *Camera) Patch(ctx context.Context, from, to string) ([]byte, error) {
	if from == to {
		return nil, nil
	}
	return c.run(ctx, nil, "diff-tree", "-r", "--no-renames", "--binary", "--unified=0", "--no-ext-diff", "--no-textconv", "--end-of-options", from, to)
}

// Apply returns the tree that patches make of another. It leaves the work tree alone.
func (c *Camera) Apply(ctx context.Context, tree string, patches [][]byte) (string, error) {
	scratch := c.index + ".scratch"
	if _, err := c.runOn(ctx, scratch, nil, "read-tree", "--end-of-options", tree); err != nil {
		return "", err
	}
	for _, patch := range patches {
		if _, err := c.runOn(ctx, scratch, patch, "apply", "--cached", "--unidiff-zero", "--whitespace=nowarn"); err != nil {
			return "", err
		}
	}
	out, err := c.runOn(ctx, scratch, nil, "write-tree")
	return string(bytes.TrimSpace(out)), err
}

// PutBack makes files as a tree has them, and removes those that it lacks. Each must be in that tree or in the latest.
func (c *Camera) PutBack(ctx context.Context, tree string, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	_, err := c.run(ctx, pathList(paths), "restore", "--source="+tree, "--staged", "--worktree", "--pathspec-from-file=-", "--pathspec-file-nul")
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
		_, err = c.run(ctx, pathList(hidden), "checkout-index", "--force", "-z", "--stdin")
	}
	return err
}

// ShowAll undoes a [Camera.Hide] that a crash has left standing. A sparse checkout uses the same flag, and is left alone.
func (c *Camera) ShowAll(ctx context.Context) error {
	all, err := c.run(ctx, nil, "ls-files", "-t", "-z")
	var hidden []string
	for entry := range strings.SplitSeq(string(all), "\x00") {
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
		all, err := c.runOn(ctx, index, nil, "ls-files", "-z")
		if err != nil {
			return nil, err
		}
		known = nil
		for path := range strings.SplitSeq(string(all), "\x00") {
			if wanted[path] {
				known = append(known, path)
			}
		}
		if len(known) == 0 {
			continue
		}
		if _, err := c.runOn(ctx, index, pathList(known), "update-index", flag, "-z", "--stdin"); err != nil {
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
		if _, err := c.runOn(ctx, filepath.Join(c.repo.Dir, "index"), nil, args...); err != nil {
			return err
		}
	}
	return nil
}
