package golang_test

import (
	"go/parser"
	"go/token"
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"

	"abumi/internal/base/text"
	"abumi/internal/core/scan"
	"abumi/internal/core/scan/golang"
	"abumi/internal/core/scan/scantest"
	"abumi/internal/core/tree"
)

func TestFixtures(t *testing.T) { scantest.Fixtures(t, "testdata/*.txtar", golang.Language()) }

func FuzzLanguage(f *testing.F) { scantest.Fuzz(f, "testdata/*.txtar", golang.Language()) }

// Whatever the standard parser accepts, both must read alike.
func FuzzAgainstParser(f *testing.F) {
	f.Add("package p\nimport (a \"b\"; . `c`)\nimport \"\\x64\"\nvar _ = `\nimport \"e\"`")
	f.Fuzz(func(t *testing.T, src string) {
		parsed, err := parser.ParseFile(token.NewFileSet(), "a.go", src, parser.SkipObjectResolution)
		if err != nil {
			return
		}
		var want, got []string
		for _, imp := range parsed.Imports {
			spec, _ := strconv.Unquote(imp.Path.Value)
			want = append(want, spec)
		}
		for _, imp := range golang.Language().Read("a.go", text.Decode([]byte(src))).Imports {
			got = append(got, imp.Spec)
		}
		if !slices.Equal(want, got) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestAnchorIsTheFileNamedAfterThePackage(t *testing.T) {
	files := map[string]string{
		"go.mod": "module m", "main.go": "package main\nimport (\n\t\"m/a\"\n\t\"m/b\")",
		"a/0.go": "", "a/a.go": "", "b/a_test.go": "", "b/c.go": "", "b/d.go": "",
	}
	want := []scan.Edge{
		{File: "main.go", Line: 3, Column: 2, Import: "m/a", Kind: scan.Static, Target: "a", Anchor: "a/a.go"},
		{File: "main.go", Line: 4, Column: 2, Import: "m/b", Kind: scan.Static, Target: "b", Anchor: "b/c.go"},
	}
	if diff := cmp.Diff(want, scantest.Edges(tree.Memory(files), golang.Language())); diff != "" {
		t.Error(diff)
	}
}

func TestOutline(t *testing.T) {
	src := "// Shop sells.\npackage main\n\ntype (\n\tOrder struct{}\n)\n\nfunc (Order) Pay() { _ = `a` /* b */ }\nfunc main() {"
	want := scan.Outline{
		Doc: "Shop sells.", Main: true,
		Spans: []scan.Span{{Start: 0, End: 14, Comment: true}, {Start: 80, End: 83}, {Start: 84, End: 91, Comment: true}},
		Decls: []scan.Decl{
			{Name: "Order", Kind: scan.TypeDecl, Line: 5, Column: 2},
			{Name: "Pay", Kind: scan.FuncDecl, Line: 8, Column: 14},
			{Name: "main", Kind: scan.FuncDecl, Line: 9, Column: 6},
		},
	}
	if diff := cmp.Diff(want, golang.Language().Outline("a.go", []byte(src))); diff != "" {
		t.Error(diff)
	}
	if golang.Language().Outline("gen.go", []byte("//go:build ignore\n\n"+src)).Main {
		t.Error("a generator counts as a program")
	}
}

func TestManifest(t *testing.T) {
	src := "module example.com/m\r\n\r\nrequire a.com/a v1.0.0\r\nrequire (\r\n\tb.com/b v1.0.0 // indirect\r\n\tc.com/c v1.0.0 // for orders\r\n)\r\n"
	got, err := golang.Language().Manifests[0].Read("go.mod", []byte(src))
	want := scan.Manifest{Name: "example.com/m", Dependencies: []scan.Dependency{{Name: "a.com/a", Line: 3}, {Name: "c.com/c", Line: 6}}}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(err, diff)
	}
}
