// Package csharp reads C#. A using directive names no file, so the edges come from the
// names in the code, looked up as the compiler would among the projects that a file can see.
package csharp

import (
	"path"
	"strings"

	"abumi/internal/core/scan"
	"abumi/internal/core/tree"
)

// Language returns C#.
func Language() *scan.Language {
	return &scan.Language{
		Name:        "csharp",
		Title:       "C#",
		Extensions:  []string{".cs"},
		Unit:        scan.ClassUnit,
		Packages:    scan.Packages{Separator: ".", Standard: func(root string) bool { return root == "System" }, MatchDependency: matchPackage},
		Read:        facts,
		NewResolver: newResolver,
		IsTest:      isTest,
		Omits:       isOutput,
		Outline:     outline,
		Manifests:   []scan.ManifestFormat{{Matches: isManifest, Read: readManifest}},
	}
}

// The forms of reference. In a Spec, a generic type has its number of arguments after a backtick.
const (
	formScope     uint8 = iota // no reference: those that follow stand in the namespace or partial type Spec
	formUsing                  // using A.B;
	formStatic                 // using static A.B.C;
	formAlias                  // using D = A.B.C; with D in Names
	formType                   // only a type can stand here
	formAttribute              // [A], which may mean AAttribute
	formPattern                // a type or a constant
	formAccess                 // A.B in an expression, where A may be an inherited property
	formCall                   // x.M(…), where M may be an extension method

	global uint8 = 1 << 7 // added to a directive that holds in the whole project, or to a name after global::
)

func isTest(file string) bool {
	dir, name := path.Split(strings.TrimSuffix(file, path.Ext(file)))
	for folder := range strings.SplitSeq(dir, "/") {
		if strings.HasSuffix(folder, ".Specs") {
			return true
		}
		for word := range strings.SplitSeq(folder, ".") {
			if strings.EqualFold(word, "test") || word == "tests" || strings.HasSuffix(word, "Tests") {
				return true
			}
		}
	}
	return strings.HasSuffix(name, "Tests")
}

// isOutput leaves out what a build writes beside a project file.
func isOutput(t tree.Tree, file string) bool {
	for dir := tree.Parent(file); dir != "."; dir = tree.Parent(dir) {
		if name := path.Base(dir); (name == "obj" || name == "bin") && len(projectFiles(t, tree.Parent(dir))) > 0 {
			return true
		}
	}
	return false
}
