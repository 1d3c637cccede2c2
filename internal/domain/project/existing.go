package project

import (
	"abumi/internal/base/fault"
	"abumi/internal/core/tree"
)

// Existing is [Project.Rel] for a file or folder that must be there, since a slip in a path would narrow the work to nothing.
func (p *Project) Existing(path string) (string, error) {
	rel, err := p.Rel(path)
	if err == nil && p.Tree.Type(rel) == tree.Missing {
		err = fault.NotFound.Errorf("the project at %s has no %q: give a file or folder, in exact letter case", p.Root, rel)
	}
	return rel, err
}
