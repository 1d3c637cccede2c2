package vault

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"abumi/internal/base/diag"
	"abumi/internal/base/fault"
	"abumi/internal/base/ospath"
	"abumi/internal/domain/project"
)

// ownFolder holds the ledger, the lock and files on their way in. Obsidian does not show it.
const ownFolder = ".abumi-vault"

// maxNote is the most bytes of a note that are read.
const maxNote = 1 << 20

// folder is a vault on disk, locked against other syncs. No path leads out of it.
type folder struct {
	root *os.Root
	lock *flock.Flock
}

// file is a note as this sync found it.
type file struct {
	path string
	data []byte
	note
	mistakes diag.List // why it cannot be taken in
}

// faulty reports whether the note must be left as it is.
func (f *file) faulty() bool { return len(f.mistakes) > 0 }

// locate returns the real path of a folder that a person named.
func locate(p *project.Project, dir string) string {
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(p.Dir, dir)
	}
	return project.RealPath(dir)
}

func openFolder(ctx context.Context, p *project.Project, dir string) (*folder, error) {
	dir = locate(p, dir)
	if err := standsApart(p, dir); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Join(dir, ownFolder), 0o700); err != nil {
		return nil, fault.Invalid.Errorf("make the vault: %w: give a folder that you can write to", err)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, fault.Unavailable.Errorf("open the vault: %w", err)
	}
	if info, err := root.Lstat(ownFolder); err != nil || !info.IsDir() {
		return nil, errors.Join(fault.Invalid.Errorf("%s in %s must be a plain folder: remove it", ownFolder, dir), root.Close())
	}
	f := &folder{root, flock.New(filepath.Join(dir, ownFolder, "lock"))}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	if _, err := f.lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return nil, errors.Join(fault.Unavailable.Errorf("lock the vault: %w: is another sync at work?", err), root.Close())
	}
	return f, nil
}

// standsApart refuses a folder that holds the project or its ADRs, which would all become memories.
func standsApart(p *project.Project, dir string) error {
	record, err := p.Record()
	if err != nil {
		return err
	}
	decisions, err := record.Decisions.Folders()
	if err != nil {
		return err
	}
	for _, held := range append([]string{"."}, decisions...) {
		held = filepath.Join(p.Root, held)
		if ospath.Holds(dir, held) {
			return fault.Invalid.Errorf("all the Markdown in %s would become memories: give the vault a folder of its own", held)
		}
	}
	return nil
}

// hideFromGit keeps a new vault inside the project from being committed by accident, or read as part of its record.
func (f *folder) hideFromGit(p *project.Project) error {
	if _, err := f.root.Lstat(ledgerFile); err == nil || !ospath.Holds(p.Root, f.root.Name()) {
		return nil
	}
	return failed("write", ".gitignore", f.create(".gitignore", []byte("# Memory, not encrypted.\n*\n")))
}

func (f *folder) close() error { return errors.Join(f.lock.Unlock(), f.root.Close()) }

// eachNote visits the Markdown files, but for hidden ones and links.
func eachNote(vault fs.FS, visit func(path string, info fs.FileInfo)) error {
	return fs.WalkDir(vault, ".", func(name string, d fs.DirEntry, err error) error {
		switch hidden := name != "." && strings.HasPrefix(path.Base(name), "."); {
		case errors.Is(err, fs.ErrNotExist): // it was there a moment ago
		case err != nil:
			return fault.Unavailable.Errorf("read the vault: %w", err)
		case hidden && d.IsDir():
			return fs.SkipDir
		case !hidden && d.Type().IsRegular() && strings.EqualFold(path.Ext(name), ".md"):
			if info, err := d.Info(); err == nil {
				visit(name, info)
			}
		}
		return nil
	})
}

func (f *folder) read() (map[string]*file, error) {
	files := map[string]*file{}
	return files, eachNote(f.root.FS(), func(name string, info fs.FileInfo) {
		found := &file{path: name}
		files[name] = found
		if info.Size() > maxNote {
			found.mistakes.Add(diag.Place{File: name}, "the note is larger than 1 MB", "split it, or keep it outside the vault")
			return
		}
		var err error
		if found.data, err = f.root.ReadFile(name); err != nil {
			found.mistakes.Add(diag.Place{File: name}, err.Error(), "make it readable")
			return
		}
		found.note = parseNote(name, found.data, &found.mistakes)
	})
}
