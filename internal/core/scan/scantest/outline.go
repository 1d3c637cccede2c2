package scantest

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"abumi/internal/core/scan"
	"abumi/internal/core/tree"
)

// Declarations gives an outline's declarations as "KIND NAME".
func Declarations(o scan.Outline) []string {
	var list []string
	for _, d := range o.Decls {
		list = append(list, string(d.Kind)+" "+d.Name)
	}
	return list
}

// Manifest checks what the language reads from a manifest, saved cleanly and as Windows would.
func Manifest(t *testing.T, language *scan.Language, file, src string, want scan.Manifest) {
	t.Helper()
	for _, format := range language.Manifests {
		if !format.Matches(file) {
			continue
		}
		for _, saved := range []string{src, "\uFEFF" + strings.ReplaceAll(src, "\n", "\r\n")} {
			got, err := format.Read(file, []byte(saved))
			if diff := cmp.Diff(want, got); diff != "" || err != nil {
				t.Errorf("%s: %v (-want +got):\n%s", file, err, diff)
			}
		}
		return
	}
	t.Errorf("%s is no manifest", file)
}

// Repetitions checks that a file still gives its one import after that has been followed by each
// unit many times. Were the cost of any to grow faster than its size, it would take minutes or the whole stack.
func Repetitions(t *testing.T, language *scan.Language, importLine string, units ...string) {
	t.Helper()
	for _, unit := range units {
		files := map[string]string{"a" + language.Extensions[0]: importLine + "\n" + strings.Repeat(unit, 10_000)}
		if edges := Edges(tree.Memory(files), language); len(edges) == 0 || edges[0].Line != 1 {
			t.Errorf("%q: the import is lost", unit)
		}
	}
}
