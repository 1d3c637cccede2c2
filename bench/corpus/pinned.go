package corpus

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// GoCommands is a copy of src/cmd from the Go distribution that builds the benchmark.
func GoCommands() Package {
	return Package{Name: "src/cmd", Version: runtime.Version(), Install: func(ctx context.Context, dir string) error {
		root, err := GoRoot(ctx)
		if err != nil {
			return err
		}
		return os.CopyFS(dir, os.DirFS(filepath.Join(root, "src", "cmd")))
	}}
}

// GoRoot returns the folder of the Go distribution that this module builds with.
func GoRoot(ctx context.Context) (string, error) {
	out, err := Run(ctx, "", nil, "go", "env", "GOROOT")
	return strings.TrimSpace(string(out)), err
}

// Django is a Python corpus of middling size.
func Django() Package { return Wheel("django", "5.2.9") }

// Sympy is the large Python corpus.
func Sympy() Package { return Wheel("sympy", "1.14.0") }

// Ruff is the oracle for Python, and its fastest peer.
func Ruff() Package { return PythonTool("ruff", "0.16.9") }
