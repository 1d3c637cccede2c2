package tree

import (
	"errors"
	"io/fs"

	"abumi/internal/base/diag"
	"abumi/internal/base/yamlfile"
)

// DecodeYAML is [yamlfile.Decode] for a file of the tree. A missing file reads as an empty one.
func DecodeYAML(t Tree, path string, out any, mistakes *diag.List) bool {
	data, err := t.Read(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		mistakes.Add(diag.Place{File: path}, err.Error(), "make it a file inside the project that you can read")
		return false
	}
	return yamlfile.Decode(path, data, out, mistakes)
}
