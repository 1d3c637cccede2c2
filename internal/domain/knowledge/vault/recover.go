package vault

import (
	"errors"
	"io/fs"
	"path"
	"strings"
)

// The endings of the files in [ownFolder] that are there only while a note is written.
const (
	draftEnding  = ".draft"
	asideEnding  = ".aside"
	originEnding = ".origin" // of the file that says where a note that is aside belongs
)

// noteOrigin says, before a note is moved aside, what it held and where it was.
func (f *folder) noteOrigin(aside string, old *file) error {
	return f.root.WriteFile(aside+originEnding, []byte(fingerprint(old.data)+" "+old.path), 0o600)
}

// tidy clears up after a sync that was killed: notes go back to their places, and no hidden copy of a memory stays.
func (f *folder) tidy() error {
	entries, err := fs.ReadDir(f.root.FS(), ownFolder)
	for i := 0; i < len(entries) && err == nil; i++ { // a note comes before its origin
		switch name := ownFolder + "/" + entries[i].Name(); path.Ext(name) {
		case asideEnding:
			err = f.bringBack(name)
		case draftEnding, originEnding:
			err = f.root.Remove(name)
		}
	}
	return failed("tidy", ownFolder, err)
}

// bringBack returns a note that is aside, unless it is as it was read and its successor is in place.
func (f *folder) bringBack(aside string) error {
	origin, _ := f.root.ReadFile(aside + originEnding)
	was, name, known := strings.Cut(string(origin), " ")
	if !known {
		name = "Recovered.md"
	}
	data, err := f.root.ReadFile(aside)
	if err != nil {
		return err
	}
	if _, err := f.root.Lstat(name); err == nil && fingerprint(data) == was {
		return f.root.Remove(aside)
	}
	if err := f.root.MkdirAll(path.Dir(name), 0o700); err != nil {
		return err
	}
	if err := f.putBack(aside, name, nil); !errors.Is(err, errOvertaken) {
		return err
	}
	return nil
}
