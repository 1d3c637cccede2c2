package rule

import (
	"abumi/internal/core/graph"
	"abumi/internal/core/model"
	"abumi/internal/core/scan"
	"abumi/internal/core/tree"
)

// Check is what every kind of rule can say of itself. Its methods are safe for concurrent use.
type Check interface {
	// Statement says on one line what is demanded.
	Statement() string
	// Scope returns the files that the demand is made of; nil for all.
	Scope() *Selection
}

// ImportCheck judges one import by its two ends.
type ImportCheck interface {
	Check
	// Targets returns what a breaking import can lead into; nil for anything.
	Targets() *Selection
	// Allows reports whether a file in the scope may import one of the targets.
	Allows(from, to *Node) bool
	// Explain words an import that is not allowed.
	Explain(from, to *Node) Breach
}

// ChainCheck can also judge a chain of imports by its two ends. A chain runs
// through files that are neither in the scope nor among the targets.
type ChainCheck interface {
	ImportCheck
	// Class sorts the targets so that a file which may not reach some of a
	// set of them may not reach those of its first class, or those of its last.
	Class(target *Node) string
}

// CycleCheck forbids cycles among the parts into which it divides its scope.
type CycleCheck interface {
	Check
	// Parts names the two parts that an import links, and reports whether it links two.
	Parts(from, to *Node) (a, b string, ok bool)
	// AmongFiles reports whether each part is one file.
	AmongFiles() bool
}

// FileCheck judges one file by its name and content.
type FileCheck interface {
	Check
	JudgeFile(f *Source) []Breach
}

// ManifestCheck judges what a manifest declares.
type ManifestCheck interface {
	Check
	JudgeManifest(m graph.Manifest) []Breach
}

// ProjectCheck judges the model, or which files there are.
type ProjectCheck interface {
	Check
	JudgeProject(t tree.Tree) []Breach
}

// Node is one end of an import: a file of the project, or an outside package.
type Node struct {
	Path     string         // the file; "" for an outside package
	Folder   string         // the folder, where that is what is imported and Path only stands for it
	Element  *model.Element // the owner of Path; may be nil
	Package  string         // the outside package
	Language *scan.Language // the language in which Package is spelled
	Declared bool           // Package is spelled as in a manifest, not as in an import
}

// Name returns the package, the folder or the file.
func (n *Node) Name() string {
	switch {
	case n.Package != "":
		return n.Package
	case n.Folder != "":
		return n.Folder
	default:
		return n.Path
	}
}

// Source is a file as a [FileCheck] sees it. Its functions do their work once, when first called.
type Source struct {
	*Node
	Text    func() []byte       // nil if the file is binary, too large or unreadable
	Outline func() scan.Outline // outside the languages that abumi reads, only line comments
}

// Breach is one way in which a rule is broken.
type Breach struct {
	File         string // only where the check was not shown one
	About        string // the element, where File is only the place of its definition
	Line, Column int    // 0 for the file as a whole, and for an import, whose place is known
	Subject      string // what breaks the rule, in words that moving it does not change; "" for an import
	Message      string
	Fix          string
}
