// Package golang reads Go: the imports in each file's header, whatever its build
// tags, placed by go.mod and go.work files as the go command would place them.
package golang

import (
	"path"
	"strings"

	"abumi/internal/core/scan"
	"abumi/internal/core/tree"
)

// Language returns Go.
func Language() *scan.Language {
	return &scan.Language{
		Name:        "go",
		Title:       "Go",
		Extensions:  []string{".go"},
		Unit:        scan.FolderUnit,
		Packages:    scan.Packages{Separator: "/", Standard: func(root string) bool { return !strings.Contains(root, ".") }},
		Read:        read,
		NewResolver: func(p scan.Project) scan.Resolver { return &resolver{project: p} },
		IsTest:      isTest,
		Omits:       omits,
		Outline:     outline,
		Manifests:   []scan.ManifestFormat{{Matches: func(p string) bool { return path.Base(p) == "go.mod" }, Read: readManifest}},
	}
}

func isTest(file string) bool { return strings.HasSuffix(file, "_test.go") }

// hidden reports whether the go command never compiles a file of that name.
func hidden(name string) bool { return strings.HasPrefix(name, "_") || strings.HasPrefix(name, ".") }

// omits leaves out fixtures, and copies of other people's modules. A folder that
// only happens to be called vendor, away from a module's root, is the project's own.
func omits(t tree.Tree, file string) bool {
	if hidden(path.Base(file)) {
		return true
	}
	for dir := tree.Parent(file); dir != "."; dir = tree.Parent(dir) {
		switch path.Base(dir) {
		case "testdata":
			return true
		case "vendor":
			if t.Type(dir+"/modules.txt") == tree.Regular {
				return true
			}
			if dir != tree.Parent(file) && t.Type(tree.Join(tree.Parent(dir), "go.mod")) == tree.Regular {
				return true
			}
		}
	}
	return false
}
