package tree

import (
	"slices"
	"strings"
)

// Under reports whether a file is one of the paths, or lies in one. No paths at all stand for the root.
func Under(file string, paths []string) bool {
	return len(paths) == 0 || slices.ContainsFunc(paths, func(p string) bool {
		rest, ok := strings.CutPrefix(file, p)
		return p == "." || ok && (rest == "" || rest[0] == '/')
	})
}
