package compiled

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"abumi/internal/base/diag"
	"abumi/internal/base/yamlfile"
	"abumi/internal/core/tree"
)

type spec struct {
	At     diag.Place
	Name   yamlfile.Word      `yaml:"name"`
	Count  int                `yaml:"count"`
	Share  float64            `yaml:"share"`
	On     *bool              `yaml:"on"`
	Tags   []string           `yaml:"tags"`
	Inside yamlfile.Map[spec] `yaml:"inside"`
}

func TestAnEntryReadsAsItsFileDoes(t *testing.T) {
	dir := t.TempDir()
	entry := filepath.Join(dir, "record", "a.yaml")
	same := func(content string) {
		t.Helper()
		var want, got spec
		var wanted, found diag.List
		if yamlfile.Decode("a.yaml", []byte(content), &want, &wanted) != In(dir)("a.yaml", []byte(content), &got, &found) {
			t.Errorf("%q is legible only one way", content)
		}
		if diff := cmp.Diff(want, got) + cmp.Diff(wanted, found); diff != "" {
			t.Errorf("%q: %s", content, diff)
		}
	}
	const full = "name: 店\ncount: -300\nshare: 0.5\non: false\ntags: []\ninside:\n  a: {tags: [x, '']}\n  b:\n"
	for _, content := range []string{full, strings.Replace(full, "300", "301", 1), "colour: x\n", "[", "", "# nothing\n", full} {
		same(content)
		same(content)
	}
	stamp := tree.StatFile(entry)
	if same(full); stamp == (tree.Stamp{}) || tree.StatFile(entry) != stamp {
		t.Error("the entry was not used")
	}
	whole, err := os.ReadFile(entry)
	if err != nil {
		t.Fatal(err)
	}
	for i := range whole {
		if err := os.WriteFile(entry, whole[:i], 0o600); err != nil {
			t.Fatal(err)
		}
		same(full)
	}
}
