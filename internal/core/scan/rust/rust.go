// Package rust reads Rust. It follows mod declarations from each target of a Cargo
// package, and leads a path to the file of the last module that it names.
package rust

import (
	"path"
	"strings"

	"abumi/internal/base/text"
	"abumi/internal/core/scan"
	"abumi/internal/core/tree"
)

// Language returns Rust.
func Language() *scan.Language {
	return &scan.Language{
		Name:        "rust",
		Title:       "Rust",
		Extensions:  []string{".rs"},
		Unit:        scan.FileUnit,
		Packages:    scan.Packages{Separator: "::", Standard: isStandard, Fold: scan.Underscored},
		Read:        facts,
		NewResolver: func(p scan.Project) scan.Resolver { return &resolver{project: p} },
		IsTest:      isTest,
		Omits:       omits,
		Outline:     outline,
		Manifests:   []scan.ManifestFormat{{Matches: func(p string) bool { return path.Base(p) == manifestName }, Read: readManifest}},
	}
}

// The forms of reference, and the flags that may be added to one.
const (
	formUse     uint8 = iota // one leaf of a use tree; Names holds an alias
	formCrate                // extern crate a; Names holds an alias
	formPath                 // a::b::C in the code
	formMacro                // a!(…)
	formInclude              // include!("a.rs")
	formMod                  // mod a; Names holds each #[path], and "" if the usual one may apply too
	formInline               // mod a {, likewise
	formEnd                  // the } of an inline module
	formOpaque               // a macro that stands for items, and so may declare modules

	formMask  uint8 = 0x0f
	public    uint8 = 1 << 4 // pub, in any degree
	macroUse  uint8 = 1 << 5 // #[macro_use]
	continued uint8 = 1 << 6 // a later leaf of its use tree
	testOnly  uint8 = 1 << 7 // within an item that only tests compile
)

func isTest(file string) bool {
	name := strings.TrimSuffix(path.Base(file), ".rs")
	return name == "tests" || name == "test" || strings.HasSuffix(name, "_tests") || strings.HasSuffix(name, "_test") ||
		strings.Contains("/"+file, "/tests/") || strings.Contains("/"+file, "/benches/")
}

// omits leaves out what Cargo builds and what it vendors.
func omits(t tree.Tree, file string) bool {
	for below, dir := file, tree.Parent(file); dir != "."; below, dir = dir, tree.Parent(dir) {
		switch path.Base(dir) {
		case "target":
			if t.Type(tree.Join(tree.Parent(dir), manifestName)) == tree.Regular {
				return true
			}
		case "vendor":
			if t.Type(below+"/.cargo-checksum.json") == tree.Regular {
				return true
			}
		}
	}
	return false
}

func isStandard(crate string) bool { return text.Among(crate, "std core alloc proc_macro test") }
