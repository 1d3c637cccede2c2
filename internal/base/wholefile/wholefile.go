// Package wholefile writes a person's files so that a full disk or a killed process leaves
// the old content or the new, and never a part. A draft that a killed process left behind
// goes when its file is next written.
package wholefile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"abumi/internal/base/digest"
)

// Draft is a file's next content, on the disk beside its place.
type Draft struct {
	root       *os.Root
	file, name string
}

// Write replaces or creates the file at a path of the system, in a folder that exists. See [Stage] for mode.
func Write(file string, content io.Reader, mode fs.FileMode) error {
	root, err := os.OpenRoot(filepath.Dir(file))
	if err != nil {
		return err
	}
	defer root.Close()
	d, err := Stage(root, filepath.Base(file), content, mode)
	if err != nil {
		return err
	}
	defer d.Discard()
	return d.Replace()
}

// Stage writes a draft of a file, and its folders. The draft has the permissions of
// that file, or if there is none, mode less the umask. The caller must discard it.
func Stage(root *os.Root, file string, content io.Reader, mode fs.FileMode) (Draft, error) {
	old, missing := root.Stat(file)
	if missing == nil && old.Mode().Type()&^fs.ModeIrregular != 0 { // Windows calls a cloud drive's files irregular
		return Draft{}, errors.New("a folder, a pipe or a device has that name: give the path of a plain file")
	}
	d := Draft{root, file, path.Join(path.Dir(file), draftPrefix(file)+rand.Text()+".tmp")}
	if err := root.MkdirAll(path.Dir(file), 0o777); err != nil {
		return Draft{}, err
	}
	f, err := root.OpenFile(d.name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return Draft{}, d.explain(err)
	}
	if missing == nil {
		_ = f.Chmod(old.Mode().Perm()) // not every file system has modes
	}
	if _, err = io.Copy(f, content); err == nil {
		err = f.Sync()
	}
	if err = errors.Join(err, f.Close()); err != nil {
		d.Discard()
		return Draft{}, d.explain(err)
	}
	return d, nil
}

// Replace puts the draft in the file's place.
func (d Draft) Replace() error {
	err := d.root.Rename(d.name, d.file)
	if err == nil {
		d.sweep()
	} else if _, missing := d.root.Lstat(d.file); missing == nil && errors.Is(err, fs.ErrNotExist) {
		return nil // a writer at the same moment swept the draft, and counts as the later one
	}
	return err
}

// Create is [Draft.Replace] that fails with [fs.ErrExist] if the name is taken.
func (d Draft) Create() error {
	if d.root.Link(d.name, d.file) == nil {
		d.sweep()
		return nil
	}
	if _, err := d.root.Lstat(d.file); err == nil {
		return fs.ErrExist
	}
	return d.Replace() // this file system has no links
}

// Discard removes the draft, if it is still there.
func (d Draft) Discard() { _ = d.root.Remove(d.name) }

// sweep removes every draft of the file.
func (d Draft) sweep() {
	dir, prefix := path.Dir(d.file), draftPrefix(d.file)
	entries, _ := fs.ReadDir(d.root.FS(), dir) // a stray draft does no harm
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) {
			_ = d.root.Remove(path.Join(dir, entry.Name()))
		}
	}
}

// explain puts the way out in the place of the draft's name, which means nothing to the reader.
func (d Draft) explain(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok && filepath.Base(e.Path) == path.Base(d.name) {
		return fmt.Errorf("%w: check that the disk has room and that you may write in the folder", e.Err)
	}
	return err
}

// draftPrefix has a digest of the file's name, since the name itself may be as long as names get.
func draftPrefix(file string) string {
	return ".abumi-" + digest.Hex(path.Base(file), 6) + "-"
}
