package tree_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"abumi/internal/core/tree"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, files map[string]string) string {
	t.Helper()
	root := t.TempDir()
	for p, content := range files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(root, p)), 0o700))
		must(t, os.WriteFile(filepath.Join(root, p), []byte(content), 0o600))
	}
	return root
}

func wantFiles(t *testing.T, tr tree.Tree, want ...string) {
	t.Helper()
	got, err := tr.Files()
	must(t, err)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("files (-want +got):\n%s", diff)
	}
}

func TestFilesLeavesOutWhatIsNotTheProjects(t *testing.T) {
	files := map[string]string{
		".git/info/exclude": "mine.go\nback.go", ".gitignore": "\uFEFF*.log\r\n/build\r\ncache/\r\n!back.go\r\n",
		"a/.gitignore": "!keep.log\n/only", "a/keep.log": "", "a/b.log": "", "a/only": "", "a/b/only": "", "a/build/x": "", "a/cache": "",
		"a.go": "", "back.go": "", "mine.go": "", "build/x": "", "cache/.gitignore": "!x", "cache/x": "",
		"web/node_modules/x/index.js": "", "env/pyvenv.cfg": "", "env/lib/x.py": "", "other/.git/HEAD": "", "other/x": "", "tree/.git": "", "tree/x": "",
	}
	disk := tree.Disk(write(t, files))
	want := []string{".gitignore", "a.go", "a/.gitignore", "a/b/only", "a/build/x", "a/cache", "a/keep.log", "back.go"}
	wantFiles(t, disk, want...)
	for p, content := range files {
		data, err := disk.Read(p)
		if disk.Ignored(p) == slices.Contains(want, p) || err != nil || string(data) != content {
			t.Errorf("%s: ignored %v, read %q, %v", p, disk.Ignored(p), data, err)
		}
	}
	for p, want := range map[string]bool{"new/x.go": false, "new/x.log": true, "a/new/keep.log": false, "new/cache/x": true, "other/new": true, "../x": true, "cache": true} {
		if disk.Ignored(p) != want {
			t.Errorf("Ignored(%s) = %v", p, !want)
		}
	}
}

func TestRootWithinARepository(t *testing.T) {
	top := write(t, map[string]string{
		"main/.git/info/exclude": "*.tmp", "main/.git/worktrees/w/commondir": "../..\n",
		"w/.git": "gitdir: ../main/.git/worktrees/w\n", "w/.gitignore": "/apps/shop/out\n/x\nscratch/\n*.go", "w/apps/.gitignore": "shop/*.log",
		"w/apps/shop/out": "", "w/apps/shop/x": "", "w/apps/shop/a.log": "", "w/apps/shop/a.tmp": "", "w/scratch/a.go": "",
	})
	wantFiles(t, tree.Disk(filepath.Join(top, "w/apps/shop")), "x")
	wantFiles(t, tree.Disk(filepath.Join(top, "w/scratch")), "a.go")
}

func TestPatterns(t *testing.T) {
	for _, c := range []struct{ pattern, ignored, kept string }{
		{"a/**/b", "a/b a/x/y/b a/b/c", "b x/a/b a/xb"},
		{"a/***/b", "a/b a/x/y/b", "b"},
		{"**/a/b", "a/b x/y/a/b", "a/x/b"},
		{"a/**\n!a/keep", "a/x a/x/y", "a a/keep"},
		{"a/*.go", "a/x.go", "a/b/x.go b/a/x.go"},
		{"*\n!*/\n!*.go", "a/x.py x", "a/b/x.go"},
		{"*.py[cod]\n[!a-c]x\n[[:digit:]]", "a.pyc dx 7", "a.py ax a7"},
		{"\\#a\n\\!b\n#c\n{d,e}\nf  ", "#a !b {d,e} f", "#c d"},
		{"a[\n/\n!", "", "a[ a"},
		{strings.Repeat("**/a/", 30) + "b/c", "", strings.Repeat("a/", 60) + "c"},
	} {
		disk := tree.Disk(write(t, map[string]string{".gitignore": c.pattern}))
		for p := range strings.FieldsSeq(c.ignored + " " + c.kept) {
			if want := slices.Contains(strings.Fields(c.ignored), p); disk.Ignored(p) != want {
				t.Errorf("%q: Ignored(%s) = %v", c.pattern, p, !want)
			}
		}
	}
}

func TestPathsAreExactAndStayInside(t *testing.T) {
	disk := tree.Disk(filepath.Join(write(t, map[string]string{"secret": "", "root/Dir/a.go": ""}), "root"))
	for _, p := range []string{"dir/a.go", "Dir/A.go", "../secret", "Dir/../../secret", "/secret", "", "Dir/a.go/x"} {
		if _, err := disk.Read(p); !errors.Is(err, fs.ErrNotExist) || disk.Type(p) != tree.Missing || disk.List(p) != nil {
			t.Errorf("%q exists: %v", p, err)
		}
	}
}

func TestMissingRootIsAnError(t *testing.T) {
	if _, err := tree.Disk(filepath.Join(t.TempDir(), "none")).Files(); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestReadIntoRefusesPastTheLimit(t *testing.T) {
	files := map[string]string{"a": "12345"}
	for _, tr := range []tree.Tree{tree.Disk(write(t, files)), tree.Memory(files)} {
		data, _, err := tree.ReadInto(tr, "a", []byte("longer than that"), 5)
		_, _, over := tree.ReadInto(tr, "a", nil, 4)
		if string(data) != "12345" || err != nil || !errors.Is(over, tree.ErrTooLarge) {
			t.Errorf("got %q, %v, then %v", data, err, over)
		}
	}
}

func TestOverlay(t *testing.T) {
	disk := tree.Disk(write(t, map[string]string{".gitignore": "*.log", "a/old": "1", "a/gone": "", "a/same": "", "gen/x": ""}))
	base := tree.Without(disk, func(p string) bool { return strings.HasPrefix(p, "gen/") })
	o := tree.Overlay(base, map[string][]byte{"a/old": []byte("2"), "a/gone": nil, "a/b/c/new": {}, "x.log": {}, "gen/y": {}, "../out": {}})

	wantFiles(t, o, ".gitignore", "a/b/c/new", "a/old", "a/same")
	wantFiles(t, base, ".gitignore", "a/gone", "a/old", "a/same")
	if diff := cmp.Diff([]tree.Entry{{"b", tree.Dir}, {"old", tree.Regular}, {"same", tree.Regular}}, o.List("a")); diff != "" {
		t.Error(diff)
	}
	data, _ := o.Read("a/old")
	if _, err := o.Read("a/gone"); string(data) != "2" || !errors.Is(err, fs.ErrNotExist) || o.Type("a/gone") != tree.Missing || o.Type("gen/x") != tree.Regular {
		t.Errorf("read %q and %v", data, err)
	}
	if stamp := tree.Stat(o, "a/same"); stamp == (tree.Stamp{}) || stamp != tree.Stat(disk, "a/same") || tree.Stat(o, "a/old") != (tree.Stamp{}) {
		t.Error("only files that the overlay leaves alone have their stamps")
	}
}

func TestLendSurvivesALargeFileThatIsCutShort(t *testing.T) {
	root, content := t.TempDir(), strings.Repeat("x", 1<<20)
	file := filepath.Join(root, "a")
	if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	var got string
	if _, err := tree.Lend(tree.Disk(root), "a", new([]byte), 1<<20, func(data []byte) { got = string(data) }); err != nil || got != content {
		t.Errorf("got %d bytes, %v", len(got), err)
	}
	_, err := tree.Lend(tree.Disk(root), "a", new([]byte), 1<<20, func(data []byte) {
		if err := os.Truncate(file, 1); err != nil {
			t.Error(err)
		}
		got = string(data)
	})
	if err != nil || got != "x" && got != content { // the second where files are copied, not mapped
		t.Errorf("after the cut: got %d bytes, %v", len(got), err)
	}
}
