package project

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"

	"abumi/internal/base/fault"
)

// Create writes a new file of the tree, with its folders. It replaces nothing,
// follows no link out of the project, and leaves no part of a file behind.
func (p *Project) Create(file string, content []byte) error {
	root, err := os.OpenRoot(p.Root)
	if err != nil {
		return fmt.Errorf("create %s: %w", file, err)
	}
	defer root.Close()
	if err := root.MkdirAll(path.Dir(file), 0o777); err != nil {
		return fault.Invalid.Errorf("create %s: %w", file, err)
	}
	f, err := root.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return fault.Conflict.Errorf("%s already exists and is left as it is", file)
	} else if err != nil {
		return fault.Invalid.Errorf("create %s: %w", file, err)
	}
	_, err = f.Write(content)
	if err = errors.Join(err, f.Close()); err != nil {
		return fmt.Errorf("write %s: %w", file, errors.Join(err, root.Remove(file)))
	}
	return nil
}
