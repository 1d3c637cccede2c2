//go:build unix

package tree_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"abumi/internal/core/tree"
)

func TestLinksAndPipes(t *testing.T) {
	root := filepath.Join(write(t, map[string]string{"outside/secret": "", "root/a/x": "", "root/b/y": ""}), "root")
	for link, target := range map[string]string{
		"file": "a/x", "a/tob": "../b", "b/toa": "../a", "a/up": "..", "self": "self", "broken": "none",
		"out": "../outside", "leak": "../outside/secret", "topipe": "pipe",
	} {
		must(t, os.Symlink(target, filepath.Join(root, link)))
	}
	must(t, syscall.Mkfifo(filepath.Join(root, "pipe"), 0o600))
	must(t, syscall.Mkfifo(filepath.Join(root, ".gitignore"), 0o600))

	disk := tree.Disk(root)
	wantFiles(t, disk, "a/x", "b/y", "file")
	if _, err := disk.Read("a/tob/y"); err != nil || !disk.Ignored("a/tob/y") {
		t.Errorf("a file behind a linked folder is readable and listed only once: %v", err)
	}
	for _, p := range []string{"a/tob/toa", "a/up", "self", "broken", "out/secret", "leak", "pipe", "topipe"} {
		if _, err := disk.Read(p); !errors.Is(err, fs.ErrNotExist) || disk.Type(p) != tree.Missing {
			t.Errorf("%s exists: %v", p, err)
		}
	}

	must(t, os.Remove(filepath.Join(root, "a/x")))
	must(t, syscall.Mkfifo(filepath.Join(root, "a/x"), 0o600))
	if _, err := disk.Read("a/x"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a file that became a pipe: %v", err)
	}
}
