package change

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"abumi/internal/base/fault"
	"abumi/internal/base/wholefile"
	"abumi/internal/core/record"
	"abumi/internal/core/tree"
	"abumi/internal/domain/project"
)

// destinations returns the edit's files by the paths at which they would really
// land. It refuses one that a link leads out of the record and the ADR folders.
func (e *edit) destinations(p *project.Project) (map[string][]byte, error) {
	resolve := func(file string) string {
		rel, err := filepath.Rel(p.Root, project.RealPath(filepath.Join(p.Root, file)))
		if err != nil {
			return ".."
		}
		return filepath.ToSlash(rel)
	}
	files := map[string][]byte{}
	for file, content := range e.files {
		folders := []string{record.Folder}
		if !tree.Under(file, folders) {
			var err error
			if folders, err = decisionFolders(e.before.Decisions); err != nil {
				return nil, err
			}
		}
		var allowed []string
		for _, folder := range folders {
			allowed = append(allowed, resolve(folder))
		}
		landing := resolve(file)
		inGit := slices.ContainsFunc(strings.Split(landing, "/"), func(name string) bool { return strings.EqualFold(name, ".git") })
		if !fs.ValidPath(landing) || inGit || !tree.Under(landing, allowed) {
			return nil, fault.Denied.Errorf("%s leads out of the record and the ADR folders, where no change request may write: a person can edit it by hand", file)
		}
		files[landing] = content
	}
	return files, nil
}

// write puts the edit of the request id in the work tree. undo is never nil, and takes back whatever was done, also after an error.
func (e *edit) write(p *project.Project, id string) (undo func() error, err error) {
	old := map[string][]byte{}
	undo = func() error { return replaceAll(p.Root, old, map[string][]byte{}) }
	files, err := e.destinations(p)
	if err != nil {
		return undo, err
	}
	noteAttempt(p, id, files)
	return undo, replaceAll(p.Root, files, old)
}

// replaceAll writes every file beside its place before it puts the first one
// there, so that a full disk changes nothing. It notes in old what it has replaced.
func replaceAll(dir string, files, old map[string][]byte) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return fmt.Errorf("write the record: %w", err)
	}
	defer root.Close()
	staged := map[string]wholefile.Draft{}
	defer func() {
		for _, draft := range staged {
			draft.Discard()
		}
	}()
	for file, content := range files {
		if content != nil {
			draft, err := wholefile.Stage(root, file, bytes.NewReader(content), 0o666)
			if err != nil {
				return fault.Unavailable.Errorf("write %s: %w", file, err)
			}
			staged[file] = draft
		}
	}
	for file, content := range files {
		was, err := root.ReadFile(file)
		switch {
		case err != nil && !errors.Is(err, fs.ErrNotExist):
		case content == nil:
			err = root.Remove(file)
		default:
			err = staged[file].Replace()
		}
		if err != nil {
			return fault.Unavailable.Errorf("write %s: %w", file, err)
		}
		old[file] = was
	}
	return nil
}
