package project_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"abumi/internal/core/tree"
	"abumi/internal/domain/project"
	"abumi/internal/domain/project/projecttest"
)

// counter derives a file's content and the list of files, and counts how often it had to.
type counter struct {
	t    *testing.T
	f    *projecttest.Fixture
	runs int
}

func (c *counter) get(inputs string) string {
	c.t.Helper()
	value, err := project.Derive(c.f.Open(), "test", inputs, func(t tree.Tree) (string, error) {
		c.runs++
		data, _ := t.Read("a/note")
		files, err := t.Files()
		return string(data) + strings.Join(files, " "), err
	})
	if err != nil {
		c.t.Fatal(err)
	}
	return value
}

// settle asks until the stamps are old enough to be trusted, by another process too.
func (c *counter) settle() {
	for before := -1; before != c.runs; {
		before = c.runs
		c.f.Host = c.f.NewHost()
		c.get("")
	}
}

func TestDeriveSeesEveryChange(t *testing.T) {
	f := projecttest.New(t, "-- a/note --\none\n-- .gitignore --\nx\n")
	if err := os.MkdirAll(filepath.Join(f.Root, "empty", "deep"), 0o700); err != nil {
		t.Fatal(err)
	}
	c := &counter{t: t, f: f}
	for _, step := range [][2]string{
		{"-- a/note --\ntwo\n", "two\n.gitignore a/note"},
		{"-- empty/deep/y --\n", "two\n.gitignore a/note empty/deep/y"},
		{"-- .gitignore --\ny\n", "two\n.gitignore a/note"},
		{"-- empty/z --\n", "two\n.gitignore a/note empty/z"},
		{"-- .git/info/exclude --\nz\n", "two\n.gitignore a/note"},
		{"-- .gitignore --\n*\n", "two\n.gitignore a/note"},
		{"-- .git/index --\n", "two\n"},
	} {
		c.settle()
		if f.Write(step[0]); c.get("") != step[1] {
			t.Errorf("after %q got %q", step[0], c.get(""))
		}
	}
	c.settle()
	before := c.runs
	if c.get("other"); c.runs == before {
		t.Error("the value was kept for other inputs")
	}
}
