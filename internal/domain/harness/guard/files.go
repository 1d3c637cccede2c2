package guard

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"abumi/internal/adapter/client"
	"abumi/internal/core/graph"
	"abumi/internal/core/tree"
	"abumi/internal/domain/project"
)

// entry is [project.RealPath] for a deletion or a move, which takes a link itself and not what it points to.
func entry(path string) string {
	return filepath.Join(project.RealPath(filepath.Dir(path)), filepath.Base(path))
}

// readFile returns nil for what is missing, not a plain file, or too large to scan.
func readFile(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > graph.MaxFileSize {
		return nil
	}
	data, _ := os.ReadFile(path) // the client's own write will meet the same error
	return data
}

// rel returns the path of the tree for an absolute one at or below the root.
func (s *site) rel(path string) string {
	rel, _ := filepath.Rel(s.p.Root, path)
	return filepath.ToSlash(rel)
}

func (s *site) abs(rel string) string { return filepath.Join(s.p.Root, filepath.FromSlash(rel)) }

func (c *change) put(path string, content []byte, certainty client.Certainty) {
	rel := c.rel(path)
	switch {
	case !filepath.IsLocal(rel): // a link to a folder of this project
	case c.p.Tree.Type(rel) != tree.Dir:
		c.files[rel] = content
		if certainty != client.Exact && !slices.Contains(c.unsure, rel) {
			c.unsure = append(c.unsure, rel)
		}
	case content == nil:
		for _, file := range c.filesUnder(rel) {
			c.files[file] = nil
		}
	}
}

// filesUnder lists a folder that is about to go, passing over the folders in it that git ignores.
func (c *change) filesUnder(dir string) []string {
	const most = 20_000
	var files []string
	_ = fs.WalkDir(os.DirFS(c.p.Root), dir, func(path string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return nil //nolint:nilerr // what cannot be listed cannot be judged
		case len(files) == most:
			return fs.SkipAll
		case !d.IsDir():
			files = append(files, path)
		case d.Name() == ".git", !strings.HasPrefix(path, ".") && c.p.Tree.Ignored(path+"/any file"):
			return fs.SkipDir
		}
		return nil
	})
	return files
}
