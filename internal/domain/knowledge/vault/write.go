package vault

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"path"
	"strings"
)

// errOvertaken says that somebody else wrote a note during the sync. Their version stands, for the next sync.
var errOvertaken = errors.New("the note was changed meanwhile")

// create writes a note where there is none.
func (f *folder) create(name string, data []byte) error {
	if err := f.root.MkdirAll(path.Dir(name), 0o700); err != nil {
		return err
	}
	draft := scratchName(draftEnding)
	err := f.root.WriteFile(draft, data, 0o600)
	if err == nil {
		err = f.publish(draft, name)
	}
	return errors.Join(err, f.root.RemoveAll(draft))
}

// replace puts data in the place of a note, or with nil data removes it, only if it is still as it was read.
// The note is first moved aside, so that no save by an editor can fall between the check and the write.
func (f *folder) replace(old *file, data []byte) error {
	if now, err := f.root.ReadFile(old.path); err != nil || !bytes.Equal(now, old.data) {
		return errOvertaken
	}
	draft, aside := scratchName(draftEnding), scratchName(asideEnding)
	defer func() { // the next sync tidies what stays
		_ = f.root.RemoveAll(draft)
		if _, err := f.root.Lstat(aside); err != nil {
			_ = f.root.RemoveAll(aside + originEnding)
		}
	}()
	if err := errors.Join(f.root.WriteFile(draft, data, 0o600), f.noteOrigin(aside, old)); err != nil {
		return err
	}
	if info, err := f.root.Stat(old.path); err == nil {
		_ = f.root.Chmod(draft, info.Mode().Perm()) // not every file system has modes
	}
	if err := f.root.Rename(old.path, aside); err != nil {
		return err
	}
	var err error
	if data != nil && f.holds(aside, old.data) {
		err = f.publish(draft, old.path)
	}
	if f.holds(aside, old.data) && (err == nil || errors.Is(err, errOvertaken)) {
		return errors.Join(err, f.root.Remove(aside))
	}
	return f.putBack(aside, old.path, err)
}

func (f *folder) holds(name string, data []byte) bool {
	now, err := f.root.ReadFile(name)
	return err == nil && bytes.Equal(now, data)
}

// putBack returns a note to its place, or if that is taken, beside it.
func (f *folder) putBack(aside, name string, cause error) error {
	err := f.publish(aside, name)
	if errors.Is(err, errOvertaken) {
		err = f.publish(aside, fmt.Sprintf("%s (%s).md", strings.TrimSuffix(name, path.Ext(name)), rand.Text()[:6]))
	}
	if err != nil {
		return fmt.Errorf("%w; the note is kept in %s", err, aside)
	}
	if cause == nil {
		cause = errOvertaken
	}
	return errors.Join(cause, f.root.RemoveAll(aside))
}

// publish gives a file a name, unless that name is taken.
func (f *folder) publish(from, name string) error {
	if f.root.Link(from, name) == nil {
		return nil
	}
	if _, err := f.root.Lstat(name); err == nil {
		return errOvertaken
	}
	return f.root.Rename(from, name) // this file system has no links
}

func scratchName(ending string) string { return ownFolder + "/" + rand.Text() + ending }
