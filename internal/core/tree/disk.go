package tree

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"abumi/internal/base/ospath"
)

// Disk returns the tree of the folder root. It reads a folder when something in
// it is first asked for, and remembers the answer.
//
// A symbolic link counts as what it points to if that lies inside root and is
// not a folder that leads back to the link. Other links, pipes, sockets and
// devices are [Missing].
func Disk(root string) Tree {
	d := &disk{}
	d.top = sync.OnceValue(func() *folder { return &folder{disk: d, path: ".", real: realPath(root)} })
	d.walked = sync.OnceValue(d.walk)
	d.tracked = sync.OnceValue(func() []string { return readTracked(d.top().real) })
	return d
}

type disk struct {
	top     func() *folder
	walked  func() *walker
	tracked func() []string
	// visited has the folders of a finished walk by path, so none that is ignored.
	visited atomic.Pointer[map[string]*folder]
	decode  Decoder // may be nil
}

// folder is one node of the tree, read at most once.
type folder struct {
	disk   *disk
	parent *folder
	path   string // within the tree
	real   string // on disk, free of symbolic links
	linked bool   // its entry in parent is a symbolic link

	reading sync.Once
	entries []Entry
	subs    []*folder // beside entries; nil for a file
	err     error

	ruling  sync.Once
	ignores *ignoreFile
}

func realPath(p string) string {
	if abs, err := filepath.Abs(p); err == nil {
		p = abs
	}
	if resolved, err := filepath.EvalSymlinks(p); err == nil {
		return resolved
	}
	return p
}

func (d *disk) Read(p string) ([]byte, error) {
	data, _, err := ReadInto(d, p, nil, MaxRead)
	return data, err
}

func (d *disk) Type(p string) Type {
	if p == "." {
		return Dir
	}
	if f, i := d.find(p); f != nil {
		return f.entries[i].Type
	}
	return Missing
}

func (d *disk) List(dir string) []Entry {
	if dir == "." {
		return d.top().read().entries
	}
	if f, i := d.find(dir); f != nil && f.subs[i] != nil {
		return f.subs[i].read().entries
	}
	return nil
}

// find returns the folder that holds p and the index of its entry, or nil.
// Going through each folder's own list is what makes letter case exact, and
// keeps ".." and links from leaving the root.
func (d *disk) find(p string) (*folder, int) {
	f, slash := d.shortcut(p)
	for p = p[slash+1:]; f != nil; {
		name, rest, deeper := strings.Cut(p, "/")
		i, ok := search(f.read().entries, name)
		if !ok {
			break
		}
		if !deeper {
			return f, i
		}
		f, p = f.subs[i], rest
	}
	return nil, 0
}

// shortcut returns the folder that holds p if the walk has been there, or else the root,
// with the offset of the slash after that folder's name in p; -1 for the root.
func (d *disk) shortcut(p string) (f *folder, slash int) {
	if visited, slash := d.visited.Load(), strings.LastIndexByte(p, '/'); visited != nil && slash > 0 {
		if f := (*visited)[p[:slash]]; f != nil && f.parent != nil {
			return f, slash
		}
	}
	return d.top(), -1
}

func search(entries []Entry, name string) (int, bool) {
	return slices.BinarySearchFunc(entries, name, func(e Entry, name string) int { return strings.Compare(e.Name, name) })
}

func (f *folder) has(name string) bool {
	_, ok := search(f.read().entries, name)
	return ok
}

func (f *folder) read() *folder {
	f.reading.Do(func() {
		var listed []os.DirEntry
		listed, f.err = os.ReadDir(f.real)
		f.entries, f.subs = make([]Entry, 0, len(listed)), make([]*folder, 0, len(listed))
		for _, e := range listed {
			switch name := e.Name(); {
			case e.Type().IsRegular():
				f.addFile(name)
			case e.IsDir():
				f.addFolder(name, f.onDisk(name), false)
			default:
				f.addLink(name)
			}
		}
	})
	return f
}

func (f *folder) onDisk(name string) string { return f.real + string(filepath.Separator) + name }

func (f *folder) addFile(name string) {
	f.entries, f.subs = append(f.entries, Entry{name, Regular}), append(f.subs, nil)
}

func (f *folder) addFolder(name, onDisk string, linked bool) {
	sub := &folder{disk: f.disk, parent: f, path: Join(f.path, name), real: onDisk, linked: linked}
	f.entries, f.subs = append(f.entries, Entry{name, Dir}), append(f.subs, sub)
}

// addLink adds an entry that is neither a plain file nor a plain folder, if it safely leads to one.
func (f *folder) addLink(name string) {
	target, err := filepath.EvalSymlinks(f.onDisk(name))
	if junction, err := os.Readlink(target); err == nil { // EvalSymlinks leaves those of Windows as they are
		target = realPath(junction)
	}
	if err != nil || !ospath.Holds(f.disk.top().real, target) {
		return
	}
	info, err := os.Stat(target)
	switch {
	case err != nil:
	case info.Mode()&(fs.ModeType&^fs.ModeIrregular) == 0: // Windows calls a cloud drive's files irregular
		f.addFile(name)
	case info.IsDir() && !f.reachedThrough(target):
		f.addFolder(name, target, true)
	}
}

// reachedThrough reports whether the way from the root to f passes within dir.
func (f *folder) reachedThrough(dir string) bool {
	for ; f != nil; f = f.parent {
		if ospath.Holds(dir, f.real) {
			return true
		}
	}
	return false
}

// Join is [path.Join] for a clean folder and a clean path below it, and much cheaper.
func Join(dir, name string) string {
	if dir == "." {
		return name
	}
	return dir + "/" + name
}

// Parent is [path.Dir] for a clean path, and much cheaper.
func Parent(p string) string {
	if dir, _ := path.Split(p); dir != "" {
		return dir[:len(dir)-1]
	}
	return "."
}
