package tree

import (
	"errors"
	"io/fs"

	"abumi/internal/base/diag"
	"abumi/internal/base/yamlfile"
)

// Decoder does the work of [yamlfile.Decode], on a zero value.
type Decoder func(path string, data []byte, out any, mistakes *diag.List) bool

// DiskDecodedBy is [Disk] for a tree whose YAML files are to go through a decoder of their own, such as one with a cache.
func DiskDecodedBy(root string, decode Decoder) Tree {
	t := Disk(root)
	ground(t).decode = decode
	return t
}

// DecodeYAML is [yamlfile.Decode] for a file of the tree. A missing file reads as an empty one.
func DecodeYAML(t Tree, path string, out any, mistakes *diag.List) bool {
	data, err := t.Read(path)
	if errors.Is(err, ErrTooLarge) {
		*mistakes = append(*mistakes, yamlfile.TooLarge(path))
		return false
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		mistakes.Add(diag.Place{File: path}, err.Error(), "make it a file inside the project that you can read")
		return false
	}
	if d := ground(t); d != nil && d.decode != nil && locate(t, path) != "" {
		return d.decode(path, data, out, mistakes)
	}
	return yamlfile.Decode(path, data, out, mistakes)
}
