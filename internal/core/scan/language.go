// Package scan is the contract between the import graph and the languages that it reads.
//
// A language works in two steps. Read looks at one file's bytes and nothing
// else, so its result can be cached for as long as the file is unchanged. A
// Resolver then places each import among the project's files, afresh on every
// run, so that no change to another file or a setting can leave an edge stale.
package scan

import (
	"cmp"

	"abumi/internal/core/tree"
)

// Language is all that abumi knows of one programming language.
// Its functions take a file as [Text] gives it, accept any bytes without
// panicking, and neither write to src nor keep a reference to it.
type Language struct {
	Name       string   // "go", "typescript", …
	Title      string   // as its users write it
	Family     string   // the name of another language whose packages and builds it shares, if any
	Extensions []string // with the dot, in lower case
	Unit       Unit
	Packages   Packages

	// Read gives what a file imports and defines, as far as a half-written one can be read.
	Read func(path string, src []byte) Facts
	// NewResolver starts a run. It must be cheap: the guard resolves a single file.
	NewResolver func(Project) Resolver
	// IsTest says whether the path is a test by the language's conventions.
	IsTest func(path string) bool
	// Omits says whether the language's own tools take the source file or manifest at path
	// for no part of the project, as Go does all under vendor and testdata. It may be nil.
	Omits func(t tree.Tree, path string) bool
	// Outline gives what rules on text and names, discovery and search need. It is off the fast path.
	Outline func(path string, src []byte) Outline
	// Manifests are the files in which projects in this language declare themselves.
	Manifests []ManifestFormat
}

// Ecosystem is the same for languages that can import each other.
func (l *Language) Ecosystem() string { return cmp.Or(l.Family, l.Name) }

// Unit is what an import names, and so the smallest part that the code can be divided into.
type Unit uint8

// The units.
const (
	FileUnit   Unit = iota + 1 // each file is a module, as in Python
	FolderUnit                 // the files of a folder are one package, as in Go
	ClassUnit                  // a type, in whichever file declares it, as in Java
)

// Kind says when an import takes effect.
type Kind string

// The kinds of import.
const (
	Static  Kind = "static"
	Dynamic Kind = "dynamic"
	Type    Kind = "type" // for the type checker only
)

// Import is one reference to other code, as it is written.
type Import struct {
	Spec   string   // "./a", "a.b", "crate::a::B"
	Names  []string // what it takes from there, where that decides the target
	Line   int      // from 1
	Column int      // from 1, in bytes
	Kind   Kind
	Form   uint8 // the language's own distinctions, such as require against import
}

// Facts is what one file says of itself.
type Facts struct {
	Imports []Import
	Package string   // the package or namespace that it declares, if the language has them
	Defines []string // the names that other files can reach without naming this file
}

// Project is what a resolver may look at. It is safe for concurrent use.
type Project interface {
	tree.Tree
	// Facts returns what Read gave for a source file, or nil if it cannot be read.
	Facts(path string) *Facts
	// Sources returns every file with one of the extensions, in byte order, and readies
	// their facts. It costs a walk of the whole tree, so call it only where nothing less will do.
	Sources(extensions ...string) []string
	// Flawed takes note of a settings file that could not be used in full, so that the user hears of it.
	Flawed(path string, cause error)
}

// Resolver places imports. It is safe for concurrent use.
type Resolver interface {
	// Resolve returns the edges of one file in source order. It drops no import
	// that was written as one: what it cannot place is marked unresolved.
	Resolve(path string, facts *Facts) []Edge
}

// Edge is a placed import. Exactly one of Target, External and Unresolved is set.
type Edge struct {
	File       string `json:"file"`
	Line       int    `json:"line"`
	Column     int    `json:"-"`
	Import     string `json:"import"`
	Kind       Kind   `json:"kind"`
	Target     string `json:"target,omitempty"`   // a file; for Go, the package's folder
	External   string `json:"external,omitempty"` // the outside package in full: "database/sql", "lodash/fp", "os.path"
	Unresolved bool   `json:"unresolved,omitempty"`

	// Test marks an import in code for tests within a file that is no test, such as Rust's #[cfg(test)].
	Test bool `json:"-"`
	// Anchor is the file that stands for Target when Target is a folder.
	Anchor string `json:"-"`
	// Names are what the import takes from External. Each may be a module of its own:
	// "from django import db" also enters django.db.
	Names []string `json:"-"`
}

// Into returns the file that decides which element the edge enters, or "" if it leaves the project.
func (e *Edge) Into() string {
	if e.Anchor != "" {
		return e.Anchor
	}
	return e.Target
}

// Edge returns the import as an edge of file, still to be placed.
func (i *Import) Edge(file string) Edge {
	return Edge{File: file, Line: i.Line, Column: i.Column, Import: i.Spec, Kind: i.Kind}
}
