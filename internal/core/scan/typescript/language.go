// Package typescript reads TypeScript and JavaScript, and the script blocks of
// Vue, Svelte and Astro files.
//
// Reading is led by a search for the words that can start an import. A lexer
// follows the search only to tell whether each find is code, so it stops at the
// last one. Resolving follows the TypeScript compiler, and goes on where that
// gives up: to assets, and to the sources of workspaces that are not built.
package typescript

import (
	"path"
	"slices"
	"strings"

	"abumi/internal/core/scan"
)

// Language returns TypeScript and JavaScript, which import each other, as one language.
func Language() *scan.Language {
	return &scan.Language{
		Name:       "typescript",
		Title:      "TypeScript",
		Extensions: []string{".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".vue", ".svelte", ".astro"},
		Unit:       scan.FileUnit,
		Packages: scan.Packages{
			Separator: "/",
			Standard:  func(root string) bool { return strings.HasPrefix(root, "node:") || isBuiltin(root) },
			Fold:      func(name string) string { return strings.TrimPrefix(name, "node:") },
		},
		Read:        read,
		NewResolver: newResolver,
		IsTest:      isTest,
		Outline:     outline,
		Manifests:   []scan.ManifestFormat{{Matches: isManifest, Read: readManifest}},
	}
}

// The forms of import, which choose among the conditions of a package's exports.
const (
	formImport uint8 = iota
	formRequire
)

func read(file string, src []byte) scan.Facts {
	var imports []scan.Import
	lines := scan.NewLines(src)
	for _, s := range scripts(file, src) {
		found := lex(src, s, false).found
		imports = slices.Grow(imports, len(found))
		for _, f := range found {
			line, column := lines.At(f.offset)
			imports = append(imports, scan.Import{Spec: unescape(f.spec), Line: line, Column: column, Kind: f.kind, Form: f.form})
		}
	}
	return scan.Facts{Imports: imports}
}

func isTest(file string) bool {
	dir, name := path.Split(file)
	for folder := range strings.SplitSeq(dir, "/") {
		switch folder {
		case "test", "tests", "e2e", "cypress", "__tests__", "__test__", "__mocks__", "__fixtures__":
			return true
		}
	}
	stem := strings.TrimSuffix(name, path.Ext(name))
	switch path.Ext(stem) {
	case ".test", ".spec", ".test-d", ".spec-d", ".e2e", ".e2e-spec", ".cy":
		return true
	}
	return stem == "test" || strings.HasSuffix(stem, "_test")
}

// isDeclaration reports whether the file holds types only.
func isDeclaration(file string) bool {
	return strings.HasSuffix(file, ".d.ts") || strings.HasSuffix(file, ".d.mts") || strings.HasSuffix(file, ".d.cts")
}
