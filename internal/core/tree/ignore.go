package tree

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"abumi/internal/base/text"
)

// maxIgnoreSize bounds what is read of git's own small files.
const maxIgnoreSize = 4 << 20

// ignoreFile is one file of git's ignore patterns. Nil ignores nothing.
type ignoreFile struct {
	outer    *ignoreFile // decides what this file does not mention
	patterns []pattern   // the last line first, since the last match wins

	// A path of the tree becomes relative to this file's folder by losing
	// trim bytes, for a file inside the root, or by gaining prefix, for one above it.
	trim   int
	prefix string
}

// readIgnores fills in the patterns of f from a file on disk. Without any, it returns f.outer.
func readIgnores(file string, f ignoreFile) *ignoreFile {
	for line := range strings.Lines(readSmall(file)) {
		if p, ok := parsePattern(line); ok {
			f.patterns = append(f.patterns, p)
		}
	}
	if f.patterns == nil {
		return f.outer
	}
	slices.Reverse(f.patterns)
	return &f
}

func readSmall(file string) string {
	data, _, err := readFile(file, nil, maxIgnoreSize)
	if err != nil {
		return ""
	}
	return string(text.Decode(data))
}

// match reports whether p itself is ignored, given that no folder above it is.
func (f *ignoreFile) match(p string, isDir bool) bool {
	name := p[strings.LastIndexByte(p, '/')+1:]
	for ; f != nil; f = f.outer {
		rel := f.prefix + p[f.trim:]
		for i := range f.patterns {
			if pat := &f.patterns[i]; (isDir || !pat.dirOnly) && pat.match(rel, name) {
				return !pat.negated
			}
		}
	}
	return false
}

// outerIgnores returns what the repository that holds root says from outside it:
// info/exclude, and each .gitignore above. A root that the repository ignores as
// a whole is no part of it, and takes nothing from it.
func outerIgnores(root string) *ignoreFile {
	top, ok := repositoryOf(root)
	if !ok {
		return nil
	}
	var names []string
	if rel, _ := filepath.Rel(top, root); rel != "." {
		names = strings.Split(rel, string(filepath.Separator))
	}
	ignores := readIgnores(filepath.Join(commonDir(top), "info", "exclude"), ignoreFile{})
	for _, name := range names {
		ignores = readIgnores(filepath.Join(top, ".gitignore"), ignoreFile{outer: ignores})
		if ignores.match(name, true) {
			return nil
		}
		top = filepath.Join(top, name)
		for f := ignores; f != nil; f = f.outer {
			f.prefix += name + "/"
		}
	}
	return ignores
}

func repositoryOf(dir string) (string, bool) {
	for {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir, true
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return "", false
		}
		dir = parent
	}
}

// gitDir returns the git folder of the worktree at top.
func gitDir(top string) string {
	dir := filepath.Join(top, ".git")
	if to, ok := strings.CutPrefix(readSmall(dir), "gitdir:"); ok {
		return follow(top, to)
	}
	return dir
}

// commonDir returns the git folder that the worktree at top shares with the others of its repository.
func commonDir(top string) string {
	dir := gitDir(top)
	return follow(dir, readSmall(filepath.Join(dir, "commondir")))
}

func follow(from, to string) string {
	if to = strings.TrimSpace(to); filepath.IsAbs(to) {
		return to
	}
	return filepath.Join(from, to)
}
