package project

import (
	"os"
	"path/filepath"

	"abumi/internal/adapter/git"
	"abumi/internal/base/fault"
	"abumi/internal/core/record"
	"abumi/internal/core/tree"
)

// Open returns the project that holds dir. Its root is the nearest folder with
// a record, looking no higher than the repository; without one, it is the top
// of the repository, or else dir itself.
func (h *Host) Open(dir string) (*Project, error) {
	dir, err := existingDir(dir)
	if err != nil {
		return nil, err
	}
	repo := git.Find(dir)
	for root := dir; ; root = filepath.Dir(root) {
		if info, err := os.Stat(filepath.Join(root, record.Folder)); err == nil && info.IsDir() && !h.isHome(info) {
			return newProject(h, root, dir, repo), nil
		}
		if root == filepath.Dir(root) || repo != nil && root == repo.Root {
			break
		}
	}
	if repo == nil || ignores(repo, dir) {
		return newProject(h, dir, dir, nil), nil
	}
	return newProject(h, repo.Root, dir, repo), nil
}

// OpenAt returns the project whose root is dir itself, for starting one inside a larger repository.
func (h *Host) OpenAt(dir string) (*Project, error) {
	dir, err := existingDir(dir)
	if err != nil {
		return nil, err
	}
	return newProject(h, dir, dir, git.Find(dir)), nil
}

// isHome tells a record from an ABUMI_HOME that the user has given the same name.
func (h *Host) isHome(folder os.FileInfo) bool {
	home, err := h.Home()
	if err != nil {
		return false
	}
	info, err := os.Stat(home)
	return err == nil && os.SameFile(info, folder)
}

func ignores(repo *git.Repo, dir string) bool {
	inside, _ := filepath.Rel(repo.Root, filepath.Join(dir, "any file"))
	return dir != repo.Root && tree.Disk(repo.Root).Ignored(filepath.ToSlash(inside))
}

func existingDir(dir string) (string, error) {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(abs); err != nil || !info.IsDir() {
		return "", fault.Invalid.Errorf("%s is not a folder", abs)
	}
	return RealPath(abs), nil
}

// RealPath returns where a write to an absolute path would land: it follows
// every symbolic link on the way, also to a file that does not exist yet.
func RealPath(path string) string {
	const mostLinks = 40
	for range mostLinks {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			return resolved
		}
		if filepath.Dir(path) == path {
			break
		}
		path = filepath.Join(RealPath(filepath.Dir(path)), filepath.Base(path))
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(path), target)
		}
		if _, err := os.Stat(target); err != nil && !os.IsNotExist(err) {
			break // a loop
		}
		path = target
	}
	return path
}

// Rel turns a path that an agent gave, absolute or from the root, into a path of the tree.
func (p *Project) Rel(path string) (string, error) { return p.rel(p.Root, path) }

// RelFromDir is [Project.Rel] for a path that a person typed in the folder Dir.
func (p *Project) RelFromDir(path string) (string, error) { return p.rel(p.Dir, path) }

func (p *Project) rel(base, path string) (string, error) {
	abs := filepath.Clean(path)
	if !filepath.IsAbs(abs) {
		abs = filepath.Join(base, abs)
	}
	rel, err := filepath.Rel(p.Root, RealPath(abs))
	if err != nil || !filepath.IsLocal(rel) {
		return "", fault.Invalid.Errorf("%q is outside the project at %s", path, p.Root)
	}
	return filepath.ToSlash(rel), nil
}
