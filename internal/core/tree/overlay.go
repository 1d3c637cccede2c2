package tree

import (
	"io/fs"
	"slices"
	"sync"
)

// Overlay returns base as it would be after some writes. Nil content deletes a
// file. What is ignored stays as base has it, even if a .gitignore is among the changes.
func Overlay(base Tree, changes map[string][]byte) Tree {
	o := &overlay{Tree: base, changes: changes, touched: map[string]bool{}}
	var written []string
	for p, content := range changes {
		if !fs.ValidPath(p) {
			continue
		}
		if content != nil {
			written = append(written, p)
		}
		o.touched[Parent(p)] = true
	}
	o.written = FromList(written, func(p string) ([]byte, error) { return changes[p], nil })
	o.files = sync.OnceValues(o.merge)
	return o
}

type overlay struct {
	Tree    // the base
	changes map[string][]byte
	written Tree
	touched map[string]bool // the folders that hold a change
	files   func() ([]string, error)
}

func (o *overlay) changed(p string) bool {
	_, ok := o.changes[p]
	return ok
}

func (o *overlay) Read(p string) ([]byte, error) {
	if o.changed(p) {
		return o.written.Read(p)
	}
	return o.Tree.Read(p)
}

func (o *overlay) Type(p string) Type {
	if typ := o.written.Type(p); typ != Missing || o.changed(p) {
		return typ
	}
	return o.Tree.Type(p)
}

func (o *overlay) List(dir string) []Entry {
	entries, added := o.Tree.List(dir), o.written.List(dir)
	if added == nil && !o.touched[dir] {
		return entries
	}
	entries = slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool {
		p := Join(dir, e.Name)
		return o.changed(p) || o.written.Type(p) != Missing
	})
	entries = append(entries, added...)
	slices.SortFunc(entries, byName)
	return entries
}

func (o *overlay) Files() ([]string, error) { return o.files() }

func (o *overlay) merge() ([]string, error) {
	files, err := o.Tree.Files()
	files = slices.DeleteFunc(slices.Clone(files), o.changed)
	written, _ := o.written.Files()
	files = append(files, slices.DeleteFunc(slices.Clone(written), o.Ignored)...)
	slices.Sort(files)
	return files, err
}

func (o *overlay) ground() *disk { return ground(o.Tree) }

func (o *overlay) locate(p string) string {
	if o.changed(p) {
		return ""
	}
	return locate(o.Tree, p)
}

// Without returns base with the files that exclude picks ignored as git's would
// be: they are left out of Files, and can still be read and imported.
func Without(base Tree, exclude func(path string) bool) Tree {
	return &without{Tree: base, exclude: exclude, files: sync.OnceValues(func() ([]string, error) {
		files, err := base.Files()
		return slices.DeleteFunc(slices.Clone(files), exclude), err
	})}
}

type without struct {
	Tree
	exclude func(string) bool
	files   func() ([]string, error)
}

func (w *without) Ignored(p string) bool    { return w.exclude(p) || w.Tree.Ignored(p) }
func (w *without) Files() ([]string, error) { return w.files() }
func (w *without) ground() *disk            { return ground(w.Tree) }
func (w *without) locate(p string) string   { return locate(w.Tree, p) }
