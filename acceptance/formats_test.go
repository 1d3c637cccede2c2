package acceptance

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Each folder of testdata/formats holds a record, a store and a backup that one version wrote, and
// what commands said of them then. They never change: a new format gets a new folder.
func TestWhatEarlierVersionsStoredOpensWhole(t *testing.T) {
	versions, err := filepath.Glob("testdata/formats/*")
	if err != nil || len(versions) == 0 {
		t.Fatal("no fixture", err)
	}
	for _, version := range versions {
		t.Run(filepath.Base(version)+"/store", func(t *testing.T) {
			old := openFixture(t, version)
			old.unpack()
			old.compare()
		})
		t.Run(filepath.Base(version)+"/backup", func(t *testing.T) {
			old := openFixture(t, version)
			old.abumi("restore", filepath.Join(old.dir, "backup"))
			old.compare()
		})
	}
}

type fixture struct {
	*testing.T
	dir, home string
}

func openFixture(t *testing.T, version string) fixture {
	t.Helper()
	f := fixture{t, t.TempDir(), t.TempDir()}
	f.must(os.CopyFS(f.dir, os.DirFS(version)))
	return f
}

func (f fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f fixture) read(name string) []byte {
	data, err := os.ReadFile(filepath.Join(f.dir, name))
	f.must(err)
	return data
}

func (f fixture) unpack() {
	packed, err := gzip.NewReader(bytes.NewReader(f.read("abumi.db.gz")))
	f.must(err)
	database, err := io.ReadAll(packed)
	f.must(err)
	f.must(os.WriteFile(filepath.Join(f.home, "abumi.db"), database, 0o600))
}

func (f fixture) abumi(args ...string) []byte {
	var talk bytes.Buffer
	cmd := exec.Command("abumi", args...)
	cmd.Dir, cmd.Stderr = filepath.Join(f.dir, "project"), &talk
	key := base64.StdEncoding.EncodeToString(bytes.Repeat([]byte("0"), 32))
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + f.home, "ABUMI_HOME=" + f.home, "ABUMI_ENCRYPTION_KEY=" + key}
	out, err := cmd.Output()
	if err != nil {
		f.Fatalf("abumi %s: %v\n%s", strings.Join(args, " "), err, &talk)
	}
	return out
}

func (f fixture) compare() {
	var said map[string]any
	f.must(json.Unmarshal(f.read("said.json"), &said))
	for command, then := range said {
		var now any
		out := f.abumi(append(strings.Fields(command), "--json")...)
		if f.must(json.Unmarshal(out, &now)); !stillSays(now, then) {
			f.Errorf("abumi %s says\n%s\nwhich lacks some of\n%v", command, out, then)
		}
	}
}

// stillSays reports whether now has all that then had. It may have more.
func stillSays(now, then any) bool {
	switch then := then.(type) {
	case map[string]any:
		fields, _ := now.(map[string]any)
		for name, value := range then {
			if !stillSays(fields[name], value) {
				return false
			}
		}
		return true
	case []any:
		items, _ := now.([]any)
		return !slices.ContainsFunc(then, func(item any) bool {
			return !slices.ContainsFunc(items, func(candidate any) bool { return stillSays(candidate, item) })
		})
	}
	return now == then
}
