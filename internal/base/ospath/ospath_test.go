package ospath

import (
	"path/filepath"
	"testing"
)

func TestInside(t *testing.T) {
	dir := t.TempDir()
	for path, want := range map[string]string{dir: ".", filepath.Join(dir, "a", "..b"): "a/..b", dir + "2": "", filepath.Dir(dir): "", "a": ""} {
		if rel, ok := Inside(dir, path); ok != (want != "") || ok && rel != want {
			t.Errorf("%s: got %q and %t, want %q", path, rel, ok, want)
		}
	}
}
