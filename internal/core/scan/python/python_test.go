package python_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"abumi/internal/core/scan"
	"abumi/internal/core/scan/python"
	"abumi/internal/core/scan/scantest"
	"abumi/internal/core/tree"
)

func TestFixtures(t *testing.T) { scantest.Fixtures(t, "testdata/*.txtar", python.Language()) }

func FuzzLanguage(f *testing.F) { scantest.Fuzz(f, "testdata/*.txtar", python.Language()) }

func TestEdgesInFull(t *testing.T) {
	files := map[string]string{"p/a.py": "from . import b\nfrom  django import db, http\rimport p.b", "p/b.py": ""}
	want := []scan.Edge{
		{File: "p/a.py", Line: 1, Column: 6, Import: ".b", Kind: scan.Static, Target: "p/b.py"},
		{File: "p/a.py", Line: 2, Column: 7, Import: "django", Kind: scan.Static, External: "django", Names: []string{"db", "http"}},
		{File: "p/a.py", Line: 3, Column: 8, Import: "p.b", Kind: scan.Static, Target: "p/b.py"},
	}
	if diff := cmp.Diff(want, scantest.Edges(tree.Memory(files), python.Language())); diff != "" {
		t.Error(diff)
	}
}

func TestRootThatIsAPackage(t *testing.T) {
	root := filepath.Join(t.TempDir(), "shop")
	if err := os.Mkdir(root, 0o700); err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{"__init__.py": "import shop.http, http, shop.gone, shop, shopping", "http.py": ""} {
		if err := os.WriteFile(filepath.Join(root, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var got []string
	for _, e := range scantest.Edges(tree.Disk(root), python.Language()) {
		got = append(got, scantest.Describe(e))
	}
	if diff := cmp.Diff([]string{"http.py", "external http", "unresolved", "__init__.py", "external shopping"}, got); diff != "" {
		t.Error(diff)
	}
}

// Each input would take minutes, or the whole stack, if its cost grew faster than its size.
func TestRepetitiveInputEnds(t *testing.T) {
	for _, unit := range []string{`f"{`, `f"{x:{`, "(", "if TYPE_CHECKING and (\n", "if TYPE_CHECKING: ", "import_module(", "import a\\\n", "(\n", "'import' ", "from a import (b,\n", `\"""`} {
		src := []byte(strings.Repeat(unit, 100_000) + "\nimport z")
		if facts := python.Language().Read("a.py", src); len(facts.Imports) > 100_001 {
			t.Errorf("%q: %d imports", unit, len(facts.Imports))
		}
	}
}

func TestOutline(t *testing.T) {
	src := `#!/usr/bin/env python
"""Takes orders.

    And more."""
class Order:  # def no
    async def pay(self): return f"{'class X'}"
type Id = int
type = 1
if __name__ == '__main__': pass
`
	o := python.Language().Outline("a.py", []byte(src))
	var spans []string
	for _, s := range o.Spans {
		spans = append(spans, src[s.Start:s.End])
	}
	o.Spans = nil
	want := scan.Outline{Doc: "Takes orders.\n\nAnd more.", Main: true, Decls: []scan.Decl{
		{Name: "Order", Kind: scan.TypeDecl, Line: 5, Column: 7},
		{Name: "pay", Kind: scan.FuncDecl, Line: 6, Column: 15},
		{Name: "Id", Kind: scan.TypeDecl, Line: 7, Column: 6},
	}}
	wantSpans := []string{"#!/usr/bin/env python", "\"\"\"Takes orders.\n\n    And more.\"\"\"", "# def no", `f"{'class X'}"`, "'__main__'"}
	if diff := cmp.Diff(want, o) + cmp.Diff(wantSpans, spans); diff != "" {
		t.Error(diff)
	}
}

func TestIsTest(t *testing.T) {
	for file, want := range map[string]bool{
		"tests/aid.py": true, "a/tests/aid.py": true, "a/test_b.py": true, "a/b_test.py": true, "conftest.py": true, "app/tests.py": true,
		"django/test/client.py": false, "a/contest.py": false, "a/latest.py": false,
	} {
		if got := python.Language().IsTest(file); got != want {
			t.Errorf("IsTest(%s) = %v", file, got)
		}
	}
}
