// Package jvm reads Java and Kotlin. The two share one index of names, so that
// a file in either sees what the other declares.
package jvm

import (
	"path"
	"strings"

	"abumi/internal/base/glob"
	"abumi/internal/base/text"
	"abumi/internal/core/scan"
	"abumi/internal/core/tree"
)

// Java returns Java, with the manifests of Maven and Gradle.
func Java() *scan.Language {
	l := language("Java", ".java", readJava)
	l.Manifests = []scan.ManifestFormat{
		{Matches: func(p string) bool { return path.Base(p) == "pom.xml" }, Read: readPOM},
		{Matches: isGradleBuild, Read: readGradle},
		{Matches: func(p string) bool { return strings.HasSuffix(p, ".versions.toml") }, Read: readCatalog},
	}
	return l
}

// Kotlin returns Kotlin. Its manifests are those that Java lists.
func Kotlin() *scan.Language { return language("Kotlin", ".kt", readKotlin) }

func language(title, extension string, read func(path string, src []byte) *reader) *scan.Language {
	return &scan.Language{
		Name:       strings.ToLower(title),
		Title:      title,
		Family:     "java",
		Extensions: []string{extension},
		Unit:       scan.ClassUnit,
		Packages:   scan.Packages{Separator: ".", Standard: isStandard, MatchDependency: matchArtifact},
		Read: func(path string, src []byte) scan.Facts {
			r := read(path, src)
			defer r.Close()
			return r.facts()
		},
		Outline: func(path string, src []byte) scan.Outline {
			r := read(path, src)
			defer r.Close()
			return r.outline(path)
		},
		NewResolver: newResolver,
		IsTest:      isTest,
		Omits:       isResource,
	}
}

// The forms of reference.
const (
	formSingle   uint8 = iota // import a.B, import static a.B.c; Names holds an alias
	formWildcard              // import a.*, import static a.B.*
	formModule                // import module m
	formRequires              // requires m; Names is set if it is transitive
	formExports               // exports a: no edge, but what an import of the module brings
	formName                  // B, or a Kotlin property
	formCall                  // b(…) in Kotlin
	formMember                // x.b in Kotlin
	formPath                  // a.b.C in an expression, where a may be an inherited field
	formTypePath              // a.b.C where only a type can stand
)

// sourceSet returns the folder under src, as Maven and Gradle lay a module out, and what follows it.
func sourceSet(file string) (set, rest string) {
	after, ok := strings.CutPrefix(file, "src/")
	if !ok {
		_, after, _ = strings.Cut(file, "/src/")
	}
	if set, rest, ok := strings.Cut(after, "/"); ok {
		return set, rest
	}
	return "", ""
}

// inTestSet reports whether the build keeps a file apart from the main code, which then cannot see it.
func inTestSet(file string) bool {
	set, _ := sourceSet(file)
	return set == "test" || set == "it" || set == "testFixtures" || strings.Contains(set, "Test")
}

func isTest(file string) bool {
	if set, _ := sourceSet(file); set == "main" || strings.HasSuffix(set, "Main") {
		return false
	}
	name := strings.TrimSuffix(path.Base(file), path.Ext(file))
	return inTestSet(file) || strings.HasSuffix(name, "Test") || strings.HasSuffix(name, "Tests") || strings.HasSuffix(name, "TestCase") ||
		strings.Contains("/"+file, "/test/") || strings.Contains("/"+file, "/tests/")
}

// isResource leaves out templates and fixtures, which the build copies but does not compile.
func isResource(_ tree.Tree, file string) bool {
	set, rest := sourceSet(file)
	return (set == "main" || set == "test") && strings.HasPrefix(rest, "resources/")
}

func isStandard(root string) bool { return text.Among(root, "java javax jdk kotlin") }

// matchArtifact takes a pattern for the coordinates, for the artifact alone, or for the package that they suggest.
func matchArtifact(pattern, coordinates string) bool {
	group, artifact, _ := strings.Cut(coordinates, ":")
	return glob.Segment(pattern, coordinates) || glob.Segment(pattern, artifact) || glob.StartsWith(group+"."+artifact, pattern, ".")
}
