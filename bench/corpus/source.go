package corpus

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
)

// steps returns an Install that runs commands in the package's folder, in order.
func steps(commands ...[]string) func(context.Context, string) error {
	return func(ctx context.Context, dir string) error {
		for _, argv := range commands {
			if _, err := Run(ctx, dir, nil, argv...); err != nil {
				return err
			}
		}
		return nil
	}
}

// Wheel is the unpacked files of a PyPI package, without what it depends on.
func Wheel(name, version string) Package {
	return Package{Name: name, Version: version, Install: steps([]string{
		"python3", "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile", "--only-binary=:all:",
		"--ignore-requires-python", "--target", ".", name + "==" + version,
	})}
}

// PythonTool is a PyPI package in an environment of its own. Its folder is the one with the programs.
func PythonTool(name, version string, others ...string) Package {
	bin := "bin"
	if runtime.GOOS == "windows" {
		bin = "Scripts"
	}
	return Package{Name: name + "-tool", Version: version, Sub: bin, Install: steps(
		[]string{"python3", "-m", "venv", "."},
		append([]string{filepath.Join(bin, "python"), "-m", "pip", "install", "--quiet", name + "==" + version}, others...),
	)}
}

// Tarball is the unpacked files of an npm package, without what it depends on.
func Tarball(name, version string) Package {
	archive := strings.NewReplacer("@", "", "/", "-").Replace(name) + "-" + version + ".tgz"
	return Package{Name: name, Version: version, Sub: "package", Install: steps(
		[]string{"npm", "pack", "--silent", name + "@" + version},
		[]string{"tar", "-xzf", archive},
	)}
}

// NodeTool is an npm package with what it depends on, and any others given as NAME@VERSION. Its folder is node_modules.
func NodeTool(name, version string, others ...string) Package {
	return Package{Name: name + "-tool", Version: version, Sub: "node_modules", Install: steps(
		append([]string{"npm", "install", "--silent", "--prefix", ".", "--no-audit", "--no-fund", name + "@" + version}, others...),
	)}
}

// GoTool is a Go program. Its folder holds the executable.
func GoTool(pkg, version string) Package {
	return Package{Name: path.Base(pkg) + "-tool", Version: version, Install: func(ctx context.Context, dir string) error {
		_, err := Run(ctx, dir, []string{"GOBIN=" + dir}, "go", "install", pkg+"@"+version)
		return err
	}}
}

// GoModule is a copy of a Go module's files.
func GoModule(module, version string) Package {
	return Package{Name: module, Version: version, Install: func(ctx context.Context, dir string) error {
		out, err := Run(ctx, dir, nil, "go", "mod", "download", "-json", module+"@"+version)
		var downloaded struct{ Dir, Error string }
		if decoding := json.Unmarshal(out, &downloaded); downloaded.Error != "" {
			return errors.New(downloaded.Error)
		} else if err != nil || decoding != nil {
			return errors.Join(err, decoding)
		}
		return os.CopyFS(dir, os.DirFS(downloaded.Dir))
	}}
}

// Debian is the unpacked files of a Debian package. The distribution pins its version.
func Debian(name string) Package {
	return Package{Name: name, Version: "debian", Sub: "files", Install: func(ctx context.Context, dir string) error {
		if _, err := Run(ctx, dir, nil, "apt-get", "download", name); err != nil {
			return err
		}
		archives, _ := filepath.Glob(filepath.Join(dir, "*.deb")) // without one, dpkg-deb says what is missing
		_, err := Run(ctx, dir, nil, append(append([]string{"dpkg-deb", "-x"}, archives...), "files")...)
		return err
	}}
}
