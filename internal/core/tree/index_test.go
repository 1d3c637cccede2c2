package tree

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// repository returns a folder in which git tracks some files that are ignored, after the given commands.
func repository(t testing.TB, init, after string) string {
	t.Helper()
	root := t.TempDir()
	deep := "app/lib/" + strings.Repeat("d", 200) + "/b.py"
	for _, file := range []string{".gitignore", "app/a.py", "app/lib/a.py", deep, "app/lib/new.py", "app/x.log", "app/y.log", "app/node_modules/m.js", "top.log"} {
		file = filepath.Join(root, file)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte("lib/\n*.log\n"), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	for _, line := range []string{init, "add -f app/lib/a.py " + deep + " app/node_modules top.log", after, "add -f -N app/x.log"} {
		if out, err := exec.Command("git", append([]string{"-C", root}, strings.Fields(line)...)...).CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v: %s", line, err, out)
		}
	}
	return root
}

func TestNoPatternIgnoresATrackedFile(t *testing.T) {
	want := []string{"a.py", "lib/a.py", "lib/" + strings.Repeat("d", 200) + "/b.py", "x.log"}
	for _, c := range [][2]string{
		{"init", "status"},
		{"init", "update-index --index-version 4"},
		{"init", "update-index --split-index"},
		{"init --object-format=sha256", "status"},
	} {
		root := filepath.Join(repository(t, c[0], c[1]), "app")
		if got, err := Disk(root).Files(); err != nil || !slices.Equal(got, want) {
			t.Errorf("after %q: got %q and %v, want %q", c, got, err, want)
		}
		for _, file := range append([]string{"lib/new.py", "y.log", "node_modules/m.js"}, want...) {
			if got := Disk(root).Ignored(file); got == slices.Contains(want, file) {
				t.Errorf("after %q: %s is ignored: %t", c, file, got)
			}
		}
	}
}

func FuzzParseIndex(f *testing.F) {
	for _, after := range []string{"status", "update-index --index-version 4"} {
		data, err := os.ReadFile(IndexFile(Disk(repository(f, "init", after))))
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		whole, _ := parseIndex(data, 20)
		if part, _ := parseIndex(data[:len(data)/2], 20); !slices.Equal(part, whole[:len(part)]) {
			t.Errorf("half of the index gives %q, and all of it %q", part, whole)
		}
	})
}
