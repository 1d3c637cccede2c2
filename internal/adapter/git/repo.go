// Package git reads what abumi needs of a repository.
//
// Finding a repository and its head reads a few files and starts no process,
// because the hook does it on every write. Everything else runs git.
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

// Repo is one worktree of a repository.
type Repo struct {
	Root      string // the top of the worktree
	Dir       string // this worktree's git directory
	CommonDir string // the git directory that all worktrees share
}

// Find returns the worktree that holds the absolute path dir, or nil if none does.
func Find(dir string) *Repo {
	for {
		if gitDir := gitDirOf(dir); gitDir != "" {
			repo := &Repo{Root: dir, Dir: gitDir, CommonDir: gitDir}
			if common := readLine(filepath.Join(gitDir, "commondir")); common != "" {
				repo.CommonDir = resolve(gitDir, common)
			}
			return repo
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return nil
		}
		dir = parent
	}
}

func gitDirOf(root string) string {
	dotGit := filepath.Join(root, ".git")
	if _, err := os.Stat(filepath.Join(dotGit, "HEAD")); err == nil {
		return dotGit
	}
	if linked, ok := strings.CutPrefix(readLine(dotGit), "gitdir: "); ok {
		return resolve(root, linked)
	}
	return ""
}

func resolve(base, path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(base, path)
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return filepath.Clean(path)
}

// readLine returns a small file's content, or "" if it cannot be read.
func readLine(path string) string {
	data, _ := os.ReadFile(path)
	return strings.TrimSpace(string(data))
}

// Command returns git with these arguments, to be run at the top of the
// worktree. It takes no optional lock, starts no file monitor, asks nothing,
// and takes no folder of the worktree for a bare repository with settings of its own.
// Put --end-of-options before any argument that comes from outside.
func (r *Repo) Command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{
		"--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "core.quotePath=false", "-c", "safe.bareRepository=explicit",
	}, args...)...)
	cmd.Dir = r.Root
	cmd.Env = append(cmd.Environ(), "GIT_TERMINAL_PROMPT=0", "LC_ALL=C")
	if r.Dir != "" && r.Dir == r.Root {
		cmd.Env = append(cmd.Env, "GIT_DIR="+r.Dir) // a bare one
	}
	return cmd
}

// Run runs [Repo.Command] and returns its output without the last line break.
func (r *Repo) Run(ctx context.Context, args ...string) (string, error) {
	out, err := r.Command(ctx, args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return "", fault.Unavailable.Errorf("git %s: %s (%w)", args[0], bytes.TrimSpace(exit.Stderr), err)
	}
	if err != nil {
		return "", fault.Unavailable.Errorf("git %s: %w", args[0], err)
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}
