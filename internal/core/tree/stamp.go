package tree

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// ErrTooLarge is the cause when [ReadInto] refuses a file.
var ErrTooLarge = errors.New("file is too large")

// Stamp identifies one version of a file on disk without reading it.
// The zero Stamp stands for a file that is not on disk.
type Stamp struct {
	Size     int64
	Modified int64 // when the content was written, in Unix nanoseconds; programs can set it
	Changed  int64 // when the content or the attributes were; only the system sets it
	Inode    uint64
}

// grounded is a tree that has some of its files from a disk.
type grounded interface {
	// locate returns the disk's name for p, or "" if p is not a file read from there.
	locate(p string) string
	// ground returns the disk below the tree, or nil.
	ground() *disk
}

func (d *disk) ground() *disk { return d }

func (d *disk) locate(p string) string {
	if f, i := d.find(p); f != nil && f.subs[i] == nil {
		return f.onDisk(f.entries[i].Name)
	}
	return ""
}

func locate(t Tree, p string) string {
	if g, ok := t.(grounded); ok {
		return g.locate(p)
	}
	return ""
}

func ground(t Tree) *disk {
	switch t := t.(type) {
	case grounded:
		return t.ground()
	case interface{ Unwrap() Tree }:
		return ground(t.Unwrap())
	}
	return nil
}

// Name returns the name of the tree's root folder, or "" if it is not on disk.
// It sees through a wrapper that has the method Unwrap() Tree.
func Name(t Tree) string {
	d := ground(t)
	if d == nil {
		return ""
	}
	return filepath.Base(d.top().real)
}

// Unlisted returns the folders that [Tree.Files] should have listed and could not, each with the cause, in order.
func Unlisted(t Tree) []*fs.PathError {
	var folders []*fs.PathError
	if d := ground(t); d != nil {
		for _, f := range d.walked().unlisted {
			if !t.Ignored(f.path + "/*") {
				folders = append(folders, &fs.PathError{Op: "list", Path: f.path, Err: cmp.Or(errors.Unwrap(f.err), f.err)})
			}
		}
	}
	return folders
}

// Stat returns the present stamp of a file of t.
func Stat(t Tree, p string) Stamp {
	if file := locate(t, p); file != "" {
		return StatFile(file)
	}
	return Stamp{}
}

// ReadInto is [Tree.Read] for those who read many files. It reuses buf where it
// can, refuses a file of more than limit bytes, and gives the stamp that the file
// had before it was read. The bytes are the caller's only if the stamp is not zero.
func ReadInto(t Tree, p string, buf []byte, limit int) ([]byte, Stamp, error) {
	if file := locate(t, p); file != "" {
		data, stamp, err := readFile(file, buf, limit)
		if err != nil {
			return nil, stamp, &fs.PathError{Op: "read", Path: p, Err: err}
		}
		return data, stamp, nil
	}
	if t.Type(p) != Regular {
		return nil, Stamp{}, &fs.PathError{Op: "read", Path: p, Err: fs.ErrNotExist}
	}
	data, err := t.Read(p)
	if len(data) > limit {
		return nil, Stamp{}, &fs.PathError{Op: "read", Path: p, Err: ErrTooLarge}
	}
	return data, Stamp{}, err
}

// Head returns the first n bytes of a file of any size, or nil if it cannot be read.
func Head(t Tree, p string, n int) []byte {
	data, _, err := ReadInto(t, p, nil, n)
	if !errors.Is(err, ErrTooLarge) {
		return data
	}
	if f, err := os.Open(locate(t, p)); err == nil {
		defer f.Close()
		data, _ = io.ReadAll(io.LimitReader(f, int64(n)))
		return data
	}
	data, _ = t.Read(p)
	return data[:min(len(data), n)]
}

// largeFile is the size from which mapping a file costs less than making room for a copy.
const largeFile = 256 << 10

// Lend is [ReadInto] for a reader that keeps nothing: the bytes are valid only until use returns,
// and use is called again if the file is cut short under it. buf is reused from call to call.
func Lend(t Tree, p string, buf *[]byte, limit int, use func(data []byte)) (Stamp, error) {
	data, stamp, err := ReadInto(t, p, *buf, min(limit, largeFile))
	if errors.Is(err, ErrTooLarge) && stamp.Size <= int64(limit) {
		if file := locate(t, p); file != "" && mapFile(file, stamp, use) {
			return stamp, nil
		}
		data, stamp, err = ReadInto(t, p, *buf, limit)
	}
	if err == nil {
		if stamp != (Stamp{}) {
			*buf = data
		}
		use(data)
	}
	return stamp, err
}

// fill reads a file of known size into buf, as a rule with a single call.
func fill(buf []byte, size int64, limit int, read func([]byte) (int, error)) ([]byte, error) {
	if size > int64(limit) {
		return nil, ErrTooLarge
	}
	if int(size) > cap(buf) {
		buf = make([]byte, max(int(size), min(2*cap(buf), limit)))
	}
	for buf = buf[:0]; len(buf) < int(size); {
		n, err := read(buf[len(buf):size])
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		if n == 0 {
			break
		}
		buf = buf[:len(buf)+n]
	}
	return buf, nil
}
