package corpus

import (
	"archive/zip"
	"context"
	"io/fs"
	"os"
	"path/filepath"
)

// JavaBase is the source of the module java.base in JDK 17, and the largest corpus.
func JavaBase() Package {
	return Package{Name: "java.base", Version: "17", Sub: "src", Install: func(ctx context.Context, dir string) error {
		debian := Debian("openjdk-17-source")
		if err := debian.Install(ctx, dir); err != nil {
			return err
		}
		archive, err := zip.OpenReader(filepath.Join(dir, debian.Sub, "usr", "lib", "jvm", "openjdk-17", "lib", "src.zip"))
		if err != nil {
			return err
		}
		defer archive.Close()
		module, err := fs.Sub(archive, "java.base")
		if err != nil {
			return err
		}
		return os.CopyFS(filepath.Join(dir, "src"), module)
	}}
}
