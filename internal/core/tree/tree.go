// Package tree gives one view of a project's files, wherever they are: on disk,
// in a commit, or as they would be after a write.
//
// Paths are relative to the project's root, use slashes, and match in exact
// letter case on every system. The root itself is ".".
package tree

// MaxRead is the size of the largest file that [Tree.Read] takes from a disk. Its error for a larger one is [ErrTooLarge].
const MaxRead = 64 << 20

// Type says what stands at a path.
type Type uint8

// The types of entry.
const (
	Missing Type = iota
	Regular
	Dir
)

// Entry is one name in a folder.
type Entry struct {
	Name string
	Type Type
}

// Tree is a set of files, safe for concurrent use. It is a snapshot: what it has
// looked at once it may remember, so open a new one to see later changes.
type Tree interface {
	// Read returns a file's bytes. The error for a missing file is [io/fs.ErrNotExist].
	// Files that git ignores can be read, since settings may point into them.
	Read(path string) ([]byte, error)
	// Type says what is at path, ignored or not. It looks at no other folder than it must.
	Type(path string) Type
	// List returns a folder's entries by name, ignored or not; nil if there is no such folder.
	List(dir string) []Entry
	// Ignored reports whether Files leaves path out, or would if it existed.
	Ignored(path string) bool
	// Files returns every file of the project in byte order. On disk this walks
	// the whole tree, once. The caller must not change the slice.
	Files() ([]string, error)
}
