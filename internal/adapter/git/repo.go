// Package git reads what abumi needs of a repository.
//
// Finding a repository and its head reads a few files and starts no process,
// because the hook does it on every write. Everything else runs git.
package git

import (
	"os"
	"path/filepath"
	"strings"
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
