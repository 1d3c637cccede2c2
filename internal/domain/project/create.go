package project

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"abumi/internal/base/fault"
	"abumi/internal/base/wholefile"
)

// Create writes a new file of the tree, with its folders. It replaces nothing,
// follows no link out of the project, and leaves no part of a file behind.
func (p *Project) Create(file string, content []byte) error {
	root, err := os.OpenRoot(p.Root)
	if err != nil {
		return fmt.Errorf("create %s: %w", file, err)
	}
	defer root.Close()
	draft, err := wholefile.Stage(root, file, bytes.NewReader(content), 0o666)
	if err != nil {
		return fault.Invalid.Errorf("create %s: %w", file, err)
	}
	defer draft.Discard()
	if err := draft.Create(); errors.Is(err, fs.ErrExist) {
		return fault.Conflict.Errorf("%s already exists and is left as it is", file)
	} else if err != nil {
		return fault.Invalid.Errorf("create %s: %w", file, err)
	}
	return nil
}
