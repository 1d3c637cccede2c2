// Package seed fills the benchmarks' projects: with copies of a corpus, and with what agents and people leave behind.
package seed

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"abumi/bench/corpus"
	"abumi/internal/core/graph"
)

// Copy writes the files of source that keep chooses to a folder of root. It makes
// their imports of the Python package called name follow them.
func Copy(source fs.FS, name, root, folder string, keep func(path string) bool) error {
	return fs.WalkDir(source, ".", func(path string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() || !keep(path) {
			return err
		}
		data, err := fs.ReadFile(source, path)
		if err != nil {
			return err
		}
		for _, keyword := range []string{"from ", "import "} {
			data = bytes.ReplaceAll(data, []byte(keyword+name), []byte(keyword+folder))
		}
		return Write(filepath.Join(root, folder), map[string]string{path: string(data)})
	})
}

// IsSource reports whether abumi reads imports from the file.
func IsSource(path string) bool { return graph.LanguageOf(path) != nil }

// Write writes files, by their paths from root, with their folders.
func Write(root string, files map[string]string) error {
	for name, content := range files {
		name = filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(content), 0o644)); err != nil {
			return err
		}
	}
	return nil
}

// Git runs git in root, as a user who signs nothing and whose repositories start no work of their own.
func Git(ctx context.Context, root string, args ...string) ([]byte, error) {
	settings := []string{"git", "-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "commit.gpgSign=false", "-c", "gc.auto=0", "-c", "maintenance.auto=false"}
	return corpus.Run(ctx, root, nil, append(settings, args...)...)
}

// Repository makes root a repository whose branch main has one commit, of all its files.
func Repository(ctx context.Context, root string) error {
	for _, args := range [][]string{
		{"init", "--quiet", "--initial-branch=main"}, {"-c", "core.compression=0", "add", "--all"}, {"commit", "--quiet", "--message", "Start"},
	} {
		if _, err := Git(ctx, root, args...); err != nil {
			return err
		}
	}
	return nil
}
