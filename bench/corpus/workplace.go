package corpus

import (
	"os"
	"path/filepath"
)

// Workplace returns the absolute path of the folder that a suite works in: keep,
// or if that is "" a new one, which leave removes.
func Workplace(keep string) (dir string, leave func(), err error) {
	leave = func() {}
	if keep == "" {
		if keep, err = os.MkdirTemp("", "abumi-bench"); err != nil {
			return "", leave, err
		}
		leave = func() { _ = os.RemoveAll(keep) }
	}
	dir, err = filepath.Abs(keep)
	return dir, leave, err
}
