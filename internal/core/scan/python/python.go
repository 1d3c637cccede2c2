// Package python reads Python modules, stubs and notebooks. It places imports by
// the project's layout and settings, with no interpreter and no environment.
package python

import (
	"path"
	"strings"

	"abumi/internal/core/scan"
)

// Language returns Python.
func Language() *scan.Language {
	return &scan.Language{
		Name:        "python",
		Title:       "Python",
		Extensions:  []string{".py", ".pyi", ".pyw", ".ipynb"},
		Unit:        scan.FileUnit,
		Packages:    scan.Packages{Separator: ".", Standard: isStandard, Fold: scan.Underscored, MatchDependency: matchDistribution},
		Read:        read,
		NewResolver: newResolver,
		IsTest:      isTest,
		Outline:     outline,
		Manifests:   []scan.ManifestFormat{{Matches: isManifest, Read: readManifest}},
	}
}

// isTest follows pytest's and unittest's names. A folder called test counts only
// at the top, since below that it is often a library for tests, such as django.test.
func isTest(file string) bool {
	name := path.Base(file)
	stem := strings.TrimSuffix(name, path.Ext(name))
	return strings.HasPrefix(stem, "test_") || strings.HasSuffix(stem, "_test") || stem == "tests" || stem == "conftest" ||
		strings.HasPrefix(file, "test/") || strings.HasPrefix(file, "tests/") || strings.Contains(file, "/tests/")
}

func isNotebook(file string) bool { return strings.EqualFold(path.Ext(file), ".ipynb") }

// chunk is a run of code that is lexed by itself: a whole module, or one cell of a notebook.
type chunk struct {
	code    []byte
	offsets []int32 // where each byte of code, and its end, stands in the file; nil if code is the file
}

func chunks(file string, src []byte) []chunk {
	if isNotebook(file) {
		return cells(src)
	}
	return []chunk{{code: src}}
}

func (c *chunk) inFile(offset int) int {
	if c.offsets == nil {
		return offset
	}
	return int(c.offsets[offset])
}
