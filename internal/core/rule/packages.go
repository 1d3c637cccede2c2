package rule

import (
	"slices"
	"strings"

	"abumi/internal/core/scan/python"
	"abumi/internal/core/scan/typescript"
)

// standardLibrary is the name in package:stdlib.
const standardLibrary = "stdlib"

// PackageSelector returns the selector that package:NAME stands for.
func PackageSelector(name string) *Selector {
	s := &Selector{Text: "package:" + name}
	s.setPackage(name)
	return s
}

func (s *Selector) setPackage(name string) {
	s.Package = strings.TrimSuffix(strings.TrimSuffix(name, "/**"), "/")
	s.stem = strings.TrimPrefix(s.Package, "node:")
	if end := strings.IndexAny(s.stem, `*?[\-_`); end >= 0 {
		s.stem = s.stem[:end]
	}
}

// MatchesPackage reports whether a package selector picks an outside package:
// the one that it names, or one below that, in the spelling of the importer's language.
func (s *Selector) MatchesPackage(n *Node) bool {
	if s.Package == standardLibrary {
		return Standard(n.Language, n.Package)
	}
	if n.Declared && s.matchesDependency(n) {
		return true
	}
	if !strings.HasPrefix(strings.TrimPrefix(n.Package, "node:"), s.stem) {
		return false
	}
	want, name, separator := s.Package, n.Package, "."
	switch n.Language {
	case "go":
		separator = "/"
	case "typescript":
		want, name, separator = strings.TrimPrefix(want, "node:"), strings.TrimPrefix(name, "node:"), "/"
	case "rust":
		want, name, separator = strings.ReplaceAll(want, "-", "_"), strings.ReplaceAll(name, "-", "_"), "::"
	case "python":
		want, name = strings.ReplaceAll(want, "-", "_"), strings.ReplaceAll(name, "-", "_")
	}
	return startsWith(name, want, separator)
}

// matchesDependency knows how a manifest's name for a package differs from an import's.
func (s *Selector) matchesDependency(n *Node) bool {
	switch n.Language {
	case "python":
		plain := strings.NewReplacer("-", "_", ".", "_")
		want, name := strings.ToLower(plain.Replace(s.Package)), strings.ToLower(plain.Replace(n.Package))
		return wildcard(want, name) || wildcard(want, strings.TrimSuffix(name, "_binary"))
	case "csharp":
		return startsWith(strings.ToLower(n.Package), strings.ToLower(s.Package), ".")
	case "java", "kotlin":
		group, artifact, _ := strings.Cut(n.Package, ":")
		return wildcard(s.Package, n.Package) || wildcard(s.Package, artifact) || startsWith(group+"."+artifact, s.Package, ".")
	}
	return false
}

// startsWith reports whether the segments of pattern are the first of name.
func startsWith(name, pattern, separator string) bool {
	for more := true; more; {
		var want, have string
		if name == "" {
			return false
		}
		want, pattern, more = strings.Cut(pattern, separator)
		have, name, _ = strings.Cut(name, separator)
		if !wildcard(want, have) {
			return false
		}
	}
	return true
}

// Standard reports whether an outside package comes with its language's runtime.
func Standard(language, name string) bool {
	first := func(separator string) string {
		head, _, _ := strings.Cut(name, separator)
		return head
	}
	switch language {
	case "go":
		return !strings.Contains(first("/"), ".")
	case "typescript":
		return strings.HasPrefix(name, "node:") || typescript.IsBuiltin(first("/"))
	case "python":
		return python.IsStandard(first("."))
	case "rust":
		return slices.Contains([]string{"std", "core", "alloc", "proc_macro", "test"}, first("::"))
	case "csharp":
		return first(".") == "System"
	default:
		return slices.Contains([]string{"java", "javax", "jdk", "kotlin"}, first("."))
	}
}
