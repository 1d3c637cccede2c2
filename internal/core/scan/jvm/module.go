package jvm

import (
	"path"
	"strings"

	"abumi/internal/core/scan"
	"abumi/internal/core/scan/symbol"
	"abumi/internal/core/tree"
)

// moduleScope holds Java's named modules in the index. It is a name that no package can have.
const moduleScope = "<module>"

// moduleKey turns a module's name into one segment.
func moduleKey(name string) string { return strings.ReplaceAll(name, ".", "/") }

// module returns the project's declaration of a named module, or nil.
func (u *unit) module(name string) *symbol.Symbol {
	found := u.index().Lookup(moduleScope, moduleKey(name), func(*symbol.Symbol) bool { return true })
	if len(found) == 0 {
		return nil
	}
	return u.nearest(found)[0]
}

// importModule imports on demand what a module exports, and what those that it passes on do.
func (u *unit) importModule(name string, seen map[string]bool) {
	m := u.module(name)
	if m == nil || seen[name] {
		return
	}
	seen[name] = true
	for _, directive := range u.project.Facts(m.File).Imports {
		switch {
		case directive.Form == formExports:
			u.wildcards = append(u.wildcards, directive.Spec)
		case directive.Form == formRequires && len(directive.Names) > 0:
			u.importModule(directive.Spec, seen)
		}
	}
}

// build is a module of Maven or Gradle.
type build struct {
	dir   string
	name  string
	needs map[string]bool // the modules and artifacts that it depends on, by their last name
}

// buildOf returns the module that holds dir; the root if there is none.
func (r *resolver) buildOf(dir string) *build {
	return r.builds.Get(dir, func(dir string) *build {
		b := &build{dir: dir, name: path.Base(dir), needs: map[string]bool{}}
		if scan.ReadSettings(r.project, tree.Join(dir, "pom.xml"), b.readMaven) ||
			scan.ReadSettings(r.project, tree.Join(dir, "build.gradle.kts"), b.readGradle) ||
			scan.ReadSettings(r.project, tree.Join(dir, "build.gradle"), b.readGradle) {
			return b
		}
		if dir == "." {
			return b
		}
		return r.buildOf(tree.Parent(dir))
	})
}

func (b *build) readMaven(src []byte) error {
	pom, err := readPOM("", src)
	b.name = pom.Name
	for _, d := range pom.Dependencies {
		b.needs[lastName(d.Name)] = true
	}
	return err
}

func (b *build) readGradle(src []byte) error {
	for _, project := range gradleProjects(src) {
		b.needs[lastName(project)] = true
	}
	return nil
}

func lastName(coordinates string) string {
	return coordinates[strings.LastIndexByte(coordinates, ':')+1:]
}

// nearest narrows symbols of one name to the file's own module, or else to the
// modules that it depends on, and then to those closest in the tree.
func (u *unit) nearest(symbols []*symbol.Symbol) []*symbol.Symbol {
	if len(symbols) < 2 {
		return symbols
	}
	inOwn := func(s *symbol.Symbol) bool { return u.buildOf(tree.Parent(s.File)) == u.build() }
	// As a rule the closest are also the file's own, and then the rest need no look.
	closest := symbol.Filter(symbol.Nearest(u.file, symbols), func(s *symbol.Symbol) bool { return u.sees(s) && inOwn(s) })
	if len(closest) == 0 {
		symbols = symbol.Prefer(symbol.Prefer(symbols, u.sees), inOwn)
		symbols = symbol.Prefer(symbols, func(s *symbol.Symbol) bool { return u.build().needs[u.buildOf(tree.Parent(s.File)).name] })
		closest = symbol.Nearest(u.file, symbols)
	}
	return symbol.Prefer(closest, func(s *symbol.Symbol) bool { return !inTestSet(s.File) })
}
