package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Bare opens the bare repository in a folder, and makes it if need be. Nothing that is
// fetched into it can start a command: it has no hooks, and no attribute selects a filter or a driver.
func Bare(ctx context.Context, dir string) (*Repo, error) {
	r := &Repo{Root: dir, Dir: dir, CommonDir: dir}
	if err := os.MkdirAll(filepath.Join(dir, "info"), 0o700); err != nil {
		return nil, err
	}
	attributes := filepath.Join(dir, "info", "attributes") // written last, so it says that all is there
	if _, err := os.Stat(attributes); err == nil {
		return r, nil
	}
	if _, err := r.Run(ctx, "init", "--quiet", "--bare", "--template="); err != nil {
		return nil, err
	}
	for key, value := range map[string]string{
		"core.hooksPath": os.DevNull, "core.autocrlf": "false", "submodule.recurse": "false",
		"gc.autoDetach": "false", "maintenance.autoDetach": "false", "commit.gpgSign": "false",
	} {
		if _, err := r.Run(ctx, "config", key, value); err != nil {
			return nil, err
		}
	}
	return r, os.WriteFile(attributes, []byte("* !filter !diff !merge -ident\n"), 0o600)
}

// Checkout makes a folder a worktree at a commit, changing only the files that differ.
// Symbolic links that lead out of the folder, or nowhere, are left out.
func (r *Repo) Checkout(ctx context.Context, dir, commit string) (*Repo, error) {
	worktree, err := update(ctx, dir, commit)
	if err != nil { // it is new, or a kill has left it locked
		if err := os.RemoveAll(dir); err != nil {
			return nil, err
		}
		if _, err := r.Run(ctx, "worktree", "add", "--quiet", "--force", "--force", "--detach", dir, commit); err != nil {
			return nil, err
		}
		worktree = Find(dir)
	}
	return worktree, worktree.dropOutwardLinks(ctx)
}

func update(ctx context.Context, dir, commit string) (*Repo, error) {
	worktree := Find(dir)
	if worktree == nil || worktree.Root != dir {
		return nil, os.ErrNotExist
	}
	if _, err := worktree.Run(ctx, "checkout", "--quiet", "--force", "--detach", commit); err != nil {
		return nil, err
	}
	_, err := worktree.Run(ctx, "clean", "--quiet", "-ffdx")
	return worktree, err
}

func (r *Repo) dropOutwardLinks(ctx context.Context) error {
	listed, err := Runner{Repo: r}.List(ctx, "ls-files", "--stage", "-z")
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(r.Root)
	if err != nil {
		return err
	}
	defer root.Close()
	var outward []string
	for _, entry := range listed {
		if _, path, _ := strings.Cut(entry, "\t"); strings.HasPrefix(entry, linkMode) {
			if _, err := root.Stat(path); err != nil {
				outward = append(outward, path)
			}
		}
	}
	for _, path := range outward {
		if err := root.Remove(path); err != nil && !errors.Is(err, os.ErrNotExist) {
			return fmt.Errorf("leave out a link: %w", err)
		}
	}
	return nil
}

// Point moves a branch, or makes it.
func (r *Repo) Point(ctx context.Context, h Head) error {
	_, err := r.Run(ctx, "update-ref", "refs/heads/"+h.Branch, h.Commit)
	return err
}

// HasOwnWork reports whether a branch holds commits that were not fetched. In doubt, it does.
func (r *Repo) HasOwnWork(ctx context.Context) bool {
	own, err := r.Run(ctx, "rev-list", "-1", "--branches", "--not", "--remotes")
	return own != "" || err != nil
}
