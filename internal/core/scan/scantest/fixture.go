package scantest

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"abumi/internal/core/scan"
	"abumi/internal/core/tree"
)

const mark = "want: "

// Fixtures runs each txtar archive that matches glob as a project, and compares all
// its edges with those that it states. It does so again with every file saved as
// Windows would, with a byte order mark and CRLF, and again with CR alone.
//
// An edge is stated at the end of the importing line, in a comment, as [Describe]
// writes it. Several are separated by commas:
//
//	from . import a, b  # want: pkg/a.py, pkg/b.py
//	import type {T} from 'x' // want: type external x
//
// Where no comment can stand, a file named "want" has lines of the form "FILE:LINE: EDGES".
func Fixtures(t *testing.T, glob string, languages ...*scan.Language) {
	t.Helper()
	for name, archive := range archives(t, glob) {
		t.Run(name, func(t *testing.T) {
			want := stated(archive)
			clean, windows, classic := map[string]string{}, map[string]string{}, map[string]string{}
			for _, f := range archive.Files {
				clean[f.Name] = string(f.Data)
				classic[f.Name] = strings.ReplaceAll(string(f.Data), "\n", "\r")
				windows[f.Name] = "\uFEFF" + strings.ReplaceAll(strings.TrimPrefix(string(f.Data), "\uFEFF"), "\n", "\r\n")
			}
			if diff := cmp.Diff(want, found(clean, languages)); diff != "" {
				t.Fatalf("edges (-want +got):\n%s", diff)
			}
			if diff := cmp.Diff(want, found(windows, languages)); diff != "" {
				t.Errorf("edges with BOM and CRLF (-want +got):\n%s", diff)
			}
			if diff := cmp.Diff(want, found(classic, languages)); diff != "" {
				t.Errorf("edges with CR (-want +got):\n%s", diff)
			}
		})
	}
}

// Describe gives an edge as "TARGET", "external NAME" or "unresolved", after its kind unless that is static, and "test" if it is one.
func Describe(e scan.Edge) string {
	var words []string
	if e.Kind != scan.Static {
		words = append(words, string(e.Kind))
	}
	if e.Test {
		words = append(words, "test")
	}
	if e.Target != "" {
		words = append(words, e.Target)
	}
	if e.External != "" {
		words = append(words, "external", e.External)
	}
	if e.Unresolved {
		words = append(words, "unresolved")
	}
	return strings.Join(words, " ")
}

func archives(tb testing.TB, glob string) map[string]*txtar.Archive {
	tb.Helper()
	files, err := filepath.Glob(glob)
	if err != nil || len(files) == 0 {
		tb.Fatalf("no fixture matches %s (%v)", glob, err)
	}
	byName := map[string]*txtar.Archive{}
	for _, file := range files {
		archive, err := txtar.ParseFile(file)
		if err != nil {
			tb.Fatal(err)
		}
		byName[strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))] = archive
	}
	return byName
}

func stated(archive *txtar.Archive) []string {
	var want []string
	for _, f := range archive.Files {
		for i, line := range strings.Split(string(f.Data), "\n") {
			place := fmt.Sprintf("%s:%d", f.Name, i+1)
			_, edges, ok := strings.Cut(line, mark)
			if f.Name == "want" {
				place, edges, ok = strings.Cut(line, ": ")
			}
			if !ok {
				continue
			}
			for edge := range strings.SplitSeq(edges, ",") {
				want = append(want, place+": "+strings.TrimSpace(edge))
			}
		}
	}
	slices.Sort(want)
	return want
}

func found(files map[string]string, languages []*scan.Language) []string {
	var got []string
	for _, e := range Edges(tree.Memory(files), languages...) {
		got = append(got, fmt.Sprintf("%s:%d: %s", e.File, e.Line, Describe(e)))
	}
	slices.Sort(got)
	return got
}
