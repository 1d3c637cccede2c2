// Package graph builds a project's import graph: whole and on all cores for a
// check, or one file at a time for the guard.
//
// Only what a file says of itself is cached. Imports are placed afresh on every
// run, so a change to another file or to a setting needs no invalidation.
package graph

import (
	"errors"
	"path"
	"slices"
	"strings"
	"sync"

	"abumi/internal/core/scan"
)

// Graph is every source file of a project with its imports. Both lists are in byte order of path.
type Graph struct {
	Files   []*File
	Skipped []Skip
}

// File returns the file at path, or nil if the graph has none.
func (g *Graph) File(path string) *File {
	if i, ok := slices.BinarySearchFunc(g.Files, path, func(f *File, p string) int { return strings.Compare(f.Path, p) }); ok {
		return g.Files[i]
	}
	return nil
}

// File is one source file. It is shared: callers must not change it.
type File struct {
	Path      string
	Language  *scan.Language
	Test      bool // by its language's conventions
	Generated bool // its header says that a program wrote it
	Waivers   bool // it holds the bytes of [WaiverMark], so it is worth reading for waivers
	Edges     []scan.Edge
}

// WaiverMark starts an inline waiver.
const WaiverMark = "abumi:allow"

// Skip is a source file or a folder that was not scanned. As an error, it comes from [Scanner.File].
type Skip struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

func (s *Skip) Error() string { return s.Path + " was not scanned: " + s.Reason }

// ErrNotSource says that a file is in no known language, or that its language leaves it out of projects.
var ErrNotSource = errors.New("not a source file")

var languages = sync.OnceValue(newLanguages)

// Languages returns every language that abumi reads. Callers must not change them.
func Languages() []*scan.Language { return languages() }

var byExtension = sync.OnceValue(func() map[string]*scan.Language {
	m := map[string]*scan.Language{}
	for _, l := range Languages() {
		for _, ext := range l.Extensions {
			m[ext] = l
		}
	}
	return m
})

// LanguageOf returns the language of a file by its extension, in any letter case, or nil.
func LanguageOf(path string) *scan.Language { return byExtension()[extension(path)] }

func extension(file string) string { return strings.ToLower(path.Ext(file)) }
