package scan

import (
	"strings"

	"abumi/internal/base/glob"
)

// Packages is how a language names what lies outside the project.
type Packages struct {
	Separator string // between the segments of a name
	// Standard says whether the packages whose names have this first segment come with the runtime.
	Standard func(root string) bool
	// Fold gives one form to all the ways of spelling a name. It may be nil.
	Fold func(name string) string
	// MatchDependency is [Packages.Match] for a manifest that spells names otherwise than imports do. It may be nil.
	MatchDependency func(pattern, name string) bool
}

// IsStandard reports whether a package comes with the language's runtime.
func (p *Packages) IsStandard(name string) bool {
	root, _, _ := strings.Cut(name, p.Separator)
	return p.Standard(root)
}

// Match reports whether a pattern names the package or one above it. A * stays within a segment.
func (p *Packages) Match(pattern, name string) bool {
	if p.Fold != nil {
		pattern, name = p.Fold(pattern), p.Fold(name)
	}
	return glob.StartsWith(name, pattern, p.Separator)
}

// Underscored is the Fold of languages in which a package with - in its name is imported with _.
func Underscored(name string) string { return strings.ReplaceAll(name, "-", "_") }
