package scantest

import (
	"bytes"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"abumi/internal/core/scan"
	"abumi/internal/core/tree"
)

// Fuzz runs [Check] on arbitrary bytes under each of the language's extensions.
// The seeds are the source files of the archives that match glob, whole and cut short.
func Fuzz(f *testing.F, glob string, language *scan.Language) {
	f.Helper()
	for _, archive := range archives(f, glob) {
		for _, file := range archive.Files {
			if i := slices.Index(language.Extensions, extension(file.Name)); i >= 0 {
				f.Add(uint(i), file.Data)
				f.Add(uint(i), file.Data[:len(file.Data)/2])
			}
		}
	}
	f.Fuzz(func(t *testing.T, i uint, src []byte) {
		Check(t, language, "dir/file"+language.Extensions[i%uint(len(language.Extensions))], src)
	})
}

// Check holds a language to its contract on one input: it keeps no reference to src,
// every place lies in the file, spans are in order, and each edge has one destination.
func Check(t *testing.T, language *scan.Language, file string, src []byte) {
	t.Helper()
	scratch := bytes.Clone(src)
	facts, outline := language.Read(file, scratch), language.Outline(file, scratch)
	if !bytes.Equal(scratch, src) {
		t.Fatal("the source was changed")
	}
	clear(scratch)
	if diff := cmp.Diff(language.Read(file, src), facts) + cmp.Diff(language.Outline(file, src), outline); diff != "" {
		t.Fatalf("the result refers to the source, or varies:\n%s", diff)
	}
	checkPlaces(t, src, &facts, &outline)
	checkSpans(t, src, outline.Spans)
	for _, e := range Edges(tree.Memory(map[string]string{file: string(src)}), language) {
		if set := len(slices.DeleteFunc([]bool{e.Target != "", e.External != "", e.Unresolved}, func(b bool) bool { return !b })); set != 1 {
			t.Errorf("edge %+v has %d destinations", e, set)
		}
	}
}

func checkPlaces(t *testing.T, src []byte, facts *scan.Facts, outline *scan.Outline) {
	t.Helper()
	lines := bytes.Split(src, []byte{'\n'})
	inFile := func(line, column int) bool {
		return line >= 1 && line <= len(lines) && column >= 1 && column <= len(lines[line-1])+1
	}
	for _, imp := range facts.Imports {
		if !inFile(imp.Line, imp.Column) || !slices.Contains([]scan.Kind{scan.Static, scan.Dynamic, scan.Type}, imp.Kind) {
			t.Errorf("import %+v lies outside the file, or has no kind", imp)
		}
	}
	for _, decl := range outline.Decls {
		if !inFile(decl.Line, decl.Column) || decl.Name == "" {
			t.Errorf("declaration %+v lies outside the file, or has no name", decl)
		}
	}
}

func checkSpans(t *testing.T, src []byte, spans []scan.Span) {
	t.Helper()
	end := 0
	for _, s := range spans {
		if s.Start < end || s.End < s.Start || s.End > len(src) {
			t.Fatalf("span %+v after offset %d, in %d bytes", s, end, len(src))
		}
		end = s.End
	}
}
