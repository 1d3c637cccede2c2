// Package cachefile writes the files that only save time, and that a crash may cost.
package cachefile

import (
	"errors"
	"os"
	"path/filepath"
)

// Write renames a whole new file into place, so that readers see the old or the new.
// It makes the folder if need be. It does not wait for the disk, so a crash can leave the file torn.
func Write(file string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	tmp, err := os.CreateTemp(filepath.Dir(file), filepath.Base(file)+".*.tmp")
	if err != nil {
		return err
	}
	_, err = tmp.Write(data)
	if err = errors.Join(err, tmp.Close()); err == nil {
		err = os.Rename(tmp.Name(), file)
	}
	if err != nil {
		return errors.Join(err, os.Remove(tmp.Name()))
	}
	return nil
}
