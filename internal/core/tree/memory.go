package tree

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

// Memory returns a tree of the given paths and contents.
func Memory(files map[string]string) Tree {
	return FromList(slices.Collect(maps.Keys(files)), func(p string) ([]byte, error) { return []byte(files[p]), nil })
}

// FromList returns a tree whose files are all known beforehand, such as a commit's.
// It calls read only for paths in the list.
func FromList(paths []string, read func(path string) ([]byte, error)) Tree {
	t := &listed{paths: slices.Sorted(slices.Values(paths)), read: read, types: map[string]Type{".": Dir}, dirs: map[string][]Entry{}}
	for _, p := range t.paths {
		for typ := Regular; t.types[p] == Missing; p, typ = path.Dir(p), Dir {
			t.types[p] = typ
			t.dirs[path.Dir(p)] = append(t.dirs[path.Dir(p)], Entry{Name: path.Base(p), Type: typ})
		}
	}
	for _, entries := range t.dirs {
		slices.SortFunc(entries, byName)
	}
	return t
}

type listed struct {
	paths []string
	read  func(string) ([]byte, error)
	types map[string]Type
	dirs  map[string][]Entry
}

func (t *listed) Read(p string) ([]byte, error) {
	if t.types[p] != Regular {
		return nil, &fs.PathError{Op: "read", Path: p, Err: fs.ErrNotExist}
	}
	return t.read(p)
}

func (t *listed) Type(p string) Type       { return t.types[p] }
func (t *listed) List(dir string) []Entry  { return t.dirs[dir] }
func (t *listed) Ignored(string) bool      { return false }
func (t *listed) Files() ([]string, error) { return t.paths, nil }

func byName(a, b Entry) int { return strings.Compare(a.Name, b.Name) }
