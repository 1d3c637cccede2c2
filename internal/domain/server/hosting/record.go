package hosting

import (
	"os"
	"path"
	"path/filepath"
	"sync"

	"abumi/internal/base/diag"
	"abumi/internal/base/fault"
	"abumi/internal/core/conformance/baseline"
	"abumi/internal/core/model"
	"abumi/internal/core/owners"
	"abumi/internal/core/policy"
	"abumi/internal/core/record"
	"abumi/internal/core/tree"
)

// files is the content of files, by their paths from a project's root.
type files map[string][]byte

// mostRecord is the most bytes of a hosted project's record, since the store keeps a copy.
const mostRecord = 64 << 20

// reading is a tree that notes what the record is made from.
type reading struct {
	tree.Tree

	mu      sync.Mutex
	files   files
	folders []string
	size    int
}

func (r *reading) Read(path string) ([]byte, error) {
	data, err := r.Tree.Read(path)
	r.mu.Lock()
	defer r.mu.Unlock()
	if _, seen := r.files[path]; err == nil && !seen {
		if r.size += len(data); r.size <= mostRecord {
			r.files[path] = data
		}
	}
	return data, err
}

func (r *reading) List(dir string) []tree.Entry {
	r.mu.Lock()
	r.folders = append(r.folders, dir)
	r.mu.Unlock()
	return r.Tree.List(dir)
}

// readRecord reads all that binds in a tree. The error says why it is not sound; the reading holds what was read until then.
func readRecord(t tree.Tree) (*reading, error) {
	r := &reading{Tree: t, files: files{}}
	r.readFolder(record.Folder, 3)
	if !record.Exists(r) {
		return r, fault.Record.Errorf("it has no record: run `abumi init`, and commit %s", record.Folder)
	}
	rec, err := record.Load(r)
	if err != nil {
		return r, err
	}
	_, _ = rec.Decisions.Digest() // reads them, which costs far less than parsing them
	_, _ = owners.Load(r)         // it binds nothing, so whoever asks for owners hears of its mistakes
	if r.size > mostRecord {
		return r, fault.Record.Errorf("its record and ADRs are larger than %d MB: name fewer ADR folders in config.yaml", mostRecord>>20)
	}
	if _, err := rec.Decisions.All(); err != nil {
		return r, err
	}
	var mistakes diag.List
	var layer policy.Layer
	baseline.Load(r, &mistakes)
	tree.DecodeYAML(r, policy.File, &layer, &mistakes)
	return r, policy.Compile(policy.Project, layer, mistakes, func() *model.Model { return rec.Model }).Mistakes.Err()
}

func (r *reading) readFolder(dir string, depth int) {
	for _, entry := range r.List(dir) {
		switch path := tree.Join(dir, entry.Name); {
		case entry.Type == tree.Regular:
			_, _ = r.Read(path) // whoever needs it hears why it cannot be read
		case entry.Type == tree.Dir && depth > 1:
			r.readFolder(path, depth-1)
		}
	}
}

// write makes a folder hold these files and no others.
func (f files) write(dir string) error {
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	// With a .git of its own, no repository round it has a say in what is ignored.
	if err := os.MkdirAll(filepath.Join(dir, ".git"), 0o700); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for name, content := range f {
		if err := root.MkdirAll(path.Dir(name), 0o700); err != nil {
			return err
		}
		if err := root.WriteFile(name, content, 0o600); err != nil {
			return err
		}
	}
	return nil
}
