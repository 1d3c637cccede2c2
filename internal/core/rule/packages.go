package rule

import "strings"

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
}

// MatchesPackage reports whether a package selector picks an outside package:
// the one that it names, or one below that, in the spelling of the importer's language.
func (s *Selector) MatchesPackage(n *Node) bool {
	packages := &n.Language.Packages
	if s.Package == standardLibrary {
		return packages.IsStandard(n.Package)
	}
	return packages.Match(s.Package, n.Package) || n.Declared && packages.MatchDependency != nil && packages.MatchDependency(s.Package, n.Package)
}
