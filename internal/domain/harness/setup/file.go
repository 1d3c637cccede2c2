package setup

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"abumi/internal/base/wholefile"
	"abumi/internal/domain/project"
)

// maxFile is the size of the largest settings file that setup edits.
const maxFile = 4 << 20

// file is one file of a plan. A content is nil where the file does not exist.
type file struct {
	name          string // as the user knows it
	real          string // with links followed
	before, after []byte
	mode          fs.FileMode // if it is created
}

// open gives the plan's one copy of a file, whatever name leads to it.
func (p *plan) open(ctx context.Context, name string) (*file, error) {
	f := &file{name: name, real: p.realPath(name), mode: 0o666}
	if i := slices.IndexFunc(p.files, func(other *file) bool { return other.real == f.real }); i >= 0 {
		return p.files[i], nil
	}
	if err := p.checkLinks(ctx, name); err != nil {
		return f, err
	}
	var err error
	if f.before, err = readFile(f.real); err != nil {
		return f, err
	}
	f.after = f.before
	p.files = append(p.files, f)
	return f, nil
}

// checkLinks refuses a link to nowhere, and one that came with the repository
// and leads out of it: a clone may not choose where on the machine setup writes.
func (p *plan) checkLinks(ctx context.Context, name string) error {
	for ; filepath.IsLocal(name) && name != "."; name = path.Dir(name) {
		if _, err := os.Readlink(p.path(name)); err != nil {
			continue
		}
		target, err := filepath.EvalSymlinks(p.path(name))
		if err != nil {
			return fmt.Errorf("%s is a link to something that does not exist", name)
		}
		if p.leadsOut(ctx, name, target) {
			return fmt.Errorf("%s is a committed link that leads out of the repository, to %s", name, target)
		}
	}
	return nil
}

func (s Site) realPath(name string) string { return project.RealPath(s.path(name)) }

// readFile gives nil for a file that does not exist.
func readFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a plain file")
	case info.Size() > maxFile:
		return nil, fmt.Errorf("it is larger than %d MB", maxFile>>20)
	}
	content, err := os.ReadFile(path)
	return append([]byte{}, content...), err
}

func (f *file) action() string {
	switch {
	case f.before == nil && f.after != nil:
		return "created"
	case f.before != nil && f.after == nil:
		return "removed"
	case !bytes.Equal(f.before, f.after):
		return "updated"
	}
	return ""
}

func (f *file) write() error {
	if f.after == nil {
		return os.Remove(f.real)
	}
	if err := os.MkdirAll(filepath.Dir(f.real), 0o777); err != nil {
		return err
	}
	return wholefile.Write(f.real, bytes.NewReader(f.after), f.mode)
}

// removeEmptyFolders removes the folders above a removed file that were made for it.
func (p *plan) removeEmptyFolders(f *file) {
	if !filepath.IsLocal(f.name) || strings.HasPrefix(f.name, ".git/") {
		return
	}
	for dir := path.Dir(f.name); dir != "."; dir = path.Dir(dir) {
		info, err := os.Lstat(p.path(dir))
		if err != nil || !info.IsDir() || slices.Contains(p.ledger.Folders, p.realPath(dir)) || os.Remove(p.path(dir)) != nil {
			return
		}
	}
}

// withLineEndsOf gives s, which has LF line ends, those of content.
func withLineEndsOf(content []byte, s string) string {
	if bytes.Contains(content, []byte("\r\n")) {
		return strings.ReplaceAll(s, "\n", "\r\n")
	}
	return s
}
