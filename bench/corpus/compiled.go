package corpus

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// MavenLibrary is the sources of a library from Maven Central, given as "group:artifact".
// Its compiled classes lie beside that folder, in classes.jar.
func MavenLibrary(coordinates, version string) Package {
	_, artifact, _ := strings.Cut(coordinates, ":")
	download := func(suffix string) []string {
		return []string{"mvn", "--quiet", "--batch-mode", "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy",
			"-Dartifact=" + coordinates + ":" + version + suffix, "-DoutputDirectory=.", "-Dmdep.stripVersion"}
	}
	return Package{Name: artifact, Version: version, Sub: "src", Install: func(ctx context.Context, dir string) error {
		if err := steps(download(""), download(":jar:sources"))(ctx, dir); err != nil {
			return err
		}
		sources, err := zip.OpenReader(filepath.Join(dir, artifact+"-sources.jar"))
		if err != nil {
			return err
		}
		defer sources.Close()
		return errors.Join(os.CopyFS(filepath.Join(dir, "src"), sources), os.Rename(filepath.Join(dir, artifact+".jar"), filepath.Join(dir, "classes.jar")))
	}}
}

// Crate is a package from crates.io, with the features given as its defaults.
func Crate(name, version string, features ...string) Package {
	return Package{Name: name + "-crate", Version: version, Sub: "crate", Install: func(ctx context.Context, dir string) error {
		err := steps(
			[]string{"cargo", "new", "--quiet", "--lib", "--vcs", "none", "user"},
			[]string{"cargo", "add", "--quiet", "--manifest-path", "user/Cargo.toml", name + "@=" + version},
			[]string{"cargo", "vendor", "--quiet", "--manifest-path", "user/Cargo.toml", "--respect-source-config", "vendor"},
		)(ctx, dir)
		if err != nil {
			return err
		}
		manifest := filepath.Join(dir, "vendor", name, "Cargo.toml")
		src, err := os.ReadFile(manifest)
		if err != nil {
			return err
		}
		for _, feature := range features {
			src = bytes.Replace(src, []byte("default = ["), []byte(`default = ["`+feature+`", `), 1)
		}
		return errors.Join(os.WriteFile(manifest, src, 0o644), os.Rename(filepath.Dir(manifest), filepath.Join(dir, "crate")))
	}}
}

// Conda is a package from conda-forge in an environment of its own, with any others given as NAME=VERSION.
func Conda(name, version string, others ...string) Package {
	return Package{Name: name + "-tool", Version: version, Sub: "env", Install: steps(
		append([]string{"micromamba", "create", "--quiet", "--yes", "--prefix", "./env", "--channel", "conda-forge", name + "=" + version}, others...),
	)}
}

// SourceArchive is the unpacked source distribution of a PyPI package.
func SourceArchive(name, version string) Package {
	return Package{Name: name + "-source", Version: version, Sub: name + "-" + version, Install: steps(
		[]string{"python3", "-m", "pip", "download", "--quiet", "--no-deps", "--no-binary", name, name + "==" + version},
		[]string{"tar", "-xzf", name + "-" + version + ".tar.gz"},
	)}
}
