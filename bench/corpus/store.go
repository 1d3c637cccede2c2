// Package corpus installs the benchmarks' inputs and peers from packages, at pinned versions.
package corpus

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/gofrs/flock"
	"github.com/spf13/cobra"
)

// Package is something that can be installed into a folder of its own.
type Package struct {
	Name, Version string
	// Install fills dir, which exists and is empty.
	Install func(ctx context.Context, dir string) error
	// Sub is the folder within dir that [Store.Path] gives, with slashes.
	Sub string
}

func (p Package) String() string { return p.Name + " " + p.Version }

// In returns p with its folder narrowed to sub.
func (p Package) In(sub string) Package {
	p.Sub = filepath.Join(p.Sub, sub)
	return p
}

// Store is the folder in which packages are kept from run to run.
type Store struct {
	dir string
	log func() io.Writer
}

// Flag gives cmd the flag --dir, and returns the store that it will name.
func Flag(cmd *cobra.Command) *Store {
	s := &Store{log: cmd.ErrOrStderr}
	cache, err := os.UserCacheDir()
	if err != nil {
		cache = os.TempDir()
	}
	cmd.Flags().StringVar(&s.dir, "dir", filepath.Join(cache, "abumi-bench"), "the folder that keeps corpora and peers")
	return s
}

// Path returns the absolute folder of p, which it installs on first use. Treat it as read-only.
func (s *Store) Path(ctx context.Context, p Package) (string, error) {
	dir, err := filepath.Abs(filepath.Join(s.dir, strings.ReplaceAll(p.Name, "/", "+")+"@"+p.Version))
	if err == nil {
		err = s.install(ctx, p, dir)
	}
	if err != nil {
		return "", fmt.Errorf("install %s: %w", p, err)
	}
	return filepath.Join(dir, p.Sub), nil
}

// install works in place, since some installs cannot be moved, and leaves a mark beside the folder once it is whole.
func (s *Store) install(ctx context.Context, p Package, dir string) error {
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return err
	}
	lock := flock.New(dir + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	if exists(dir+".done") && exists(dir) {
		return nil
	}
	fmt.Fprintln(s.log(), "installing", p)
	if err := errors.Join(os.RemoveAll(dir+".done"), os.RemoveAll(dir), os.Mkdir(dir, 0o755)); err != nil {
		return err
	}
	if err := p.Install(ctx, dir); err != nil {
		return err
	}
	return os.WriteFile(dir+".done", nil, 0o644)
}

func exists(file string) bool {
	_, err := os.Stat(file)
	return err == nil
}

// Run runs a program in dir, with env added to the environment, and returns its output. The error quotes its stderr.
func Run(ctx context.Context, dir string, env []string, argv ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr = dir, &stderr
	cmd.Env = append(cmd.Environ(), env...)
	out, err := cmd.Output()
	if err != nil {
		return out, fmt.Errorf("%s: %w\n%s", strings.Join(argv, " "), err, bytes.TrimSpace(stderr.Bytes()))
	}
	return out, nil
}

// Build compiles a main package of this module, such as abumi/cmd/abumi, into dir as a release is built, and returns the executable.
func Build(ctx context.Context, pkg, dir string) (string, error) {
	file := filepath.Join(dir, filepath.Base(pkg))
	if runtime.GOOS == "windows" {
		file += ".exe"
	}
	_, err := Run(ctx, "", []string{"CGO_ENABLED=0"}, "go", "build", "-o", file, pkg)
	return file, err
}
