// Package golden compares what a test produced with a file in the repository.
package golden

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/aymanbagabas/go-udiff"
)

// Updating reports whether this run rewrites golden files: `make golden` sets UPDATE_GOLDEN.
func Updating() bool { return os.Getenv("UPDATE_GOLDEN") != "" }

// Check fails the test unless the file holds exactly got. A missing file fails too.
func Check(t *testing.T, file string, got []byte) {
	t.Helper()
	if Updating() {
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, got, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(file)
	if err != nil {
		t.Fatalf("%v: run `make golden`", err)
	}
	if diff := udiff.Unified(file, "now", string(want), string(got)); diff != "" {
		t.Errorf("%s is out of date: if the change is meant, run `make golden`\n%s", file, diff)
	}
}
