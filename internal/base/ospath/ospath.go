// Package ospath answers questions about paths as the system spells them.
package ospath

import (
	"os"
	"path/filepath"
)

// Inside returns the path from dir, with slashes, and reports whether it is dir or lies in it. It goes by the names alone.
func Inside(dir, path string) (rel string, ok bool) {
	rel, err := filepath.Rel(dir, path)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

// Holds reports whether the path is [Inside] dir.
func Holds(dir, path string) bool {
	_, ok := Inside(dir, path)
	return ok
}

// Exists reports whether anything has the name, even a link that leads nowhere.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// IsDir reports whether the path leads to a folder.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
