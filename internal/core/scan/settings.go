package scan

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"abumi/internal/core/tree"
)

// MaxFileSize is the size in bytes past which a file is not read.
const MaxFileSize = 16 << 20

// ReadSettings gives parse the text of a file that bears on where imports lead, and reports
// whether there is such a file. If it cannot be read or parse fails, the project is told why.
func ReadSettings(p Project, path string, parse func(src []byte) error) (found bool) {
	if p.Type(path) != tree.Regular {
		return false
	}
	data, _, err := tree.ReadInto(p, path, nil, MaxFileSize)
	switch {
	case err == nil:
		err = parse(Text(data))
	case errors.Is(err, fs.ErrNotExist):
		return false
	default:
		err = fmt.Errorf("it cannot be read: %w", cmp.Or(errors.Unwrap(err), err))
	}
	if err != nil {
		p.Flawed(path, err)
	}
	return true
}

// Follow returns the path that a file in dir means by rel, or "" if that lies outside the project.
func Follow(dir, rel string) string {
	rel = strings.ReplaceAll(rel, `\`, "/")
	joined := path.Join(dir, rel)
	if path.IsAbs(rel) || strings.Contains(rel, ":") || joined == ".." || strings.HasPrefix(joined, "../") {
		return ""
	}
	return joined
}
