package project

import (
	"crypto/sha256"
	"path/filepath"
	"strings"

	"abumi/internal/core/tree"
)

// Listing is the files of the record's tree.
type Listing struct {
	Files  []string // in byte order
	Digest string   // equal for equal lists
}

// Listing returns the project's files. It walks the tree only if a folder, an ignore file or git's index has changed.
func (p *Project) Listing() (Listing, error) {
	return Derive(p, "listing", "", func(t tree.Tree) (Listing, error) {
		w := t.(*witness)
		files, err := w.Tree.Files()
		if err != nil {
			return Listing{}, err
		}
		w.noteFolders(".")
		if p.Git != nil {
			w.note(filepath.Join(p.Git.CommonDir, "info", "exclude"))
			w.note(tree.IndexFile(p.Tree))
			for dir := p.Root; len(dir) > len(p.Git.Root); dir = filepath.Dir(dir) {
				w.note(filepath.Join(filepath.Dir(dir), ".gitignore"))
			}
		}
		digest := sha256.Sum256([]byte(strings.Join(files, "\x00")))
		return Listing{files, string(digest[:])}, nil
	})
}

// noteFolders notes each folder that a new file could appear in, empty ones too, and each ignore file.
func (w *witness) noteFolders(dir string) {
	for _, entry := range w.List(dir) {
		switch path := tree.Join(dir, entry.Name); {
		case entry.Name == ".gitignore":
			w.note(path)
		case entry.Type == tree.Dir && !w.Ignored(path):
			w.noteFolders(path)
		}
	}
}
