package owners

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"

	"abumi/internal/base/glob"
	"abumi/internal/core/model"
	"abumi/internal/core/tree"
)

// Roster joins the owners that the model names with those of CODEOWNERS.
// It is safe for concurrent use.
type Roster struct {
	model *model.Model
	code  *CodeOwners
	files map[*model.Element]map[string]int // how many of an element's files each owner has
}

// NewRoster reads CODEOWNERS and, only if that has any rules, goes through the tree's files once.
func NewRoster(t tree.Tree, m *model.Model) (*Roster, error) {
	code, err := Load(t)
	if err != nil {
		return nil, err
	}
	r := &Roster{model: m, code: code, files: map[*model.Element]map[string]int{}}
	if len(code.rules) == 0 {
		return r, nil
	}
	files, err := t.Files()
	if err != nil {
		return nil, fmt.Errorf("find the owners of each element: %w", err)
	}
	for _, file := range files {
		if e := m.OwnerOf(file); e != nil {
			r.count(e, code.Of(file))
		}
	}
	return r, nil
}

// count credits a file to its element, and to those around it that have code of their own.
func (r *Roster) count(e *model.Element, owners []string) {
	for ; e != nil; e = e.Parent {
		if len(e.Code) == 0 {
			continue
		}
		if r.files[e] == nil {
			r.files[e] = map[string]int{}
		}
		for _, owner := range owners {
			r.files[e][owner]++
		}
	}
}

// OfElement returns the element's own owners, then its ancestors' from the
// nearest, then those that CODEOWNERS gives its code, from the one with the most files.
func (r *Roster) OfElement(e *model.Element) []string {
	owners := declared(e)
	counts, hasFiles := r.files[e]
	if hasFiles {
		return distinct(append(owners, slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
			return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b))
		})...))
	}
	// Code that is still to be written has the owners of the folder that it will be in.
	for _, pattern := range e.Code {
		if g, err := glob.Compile(pattern); err == nil {
			owners = append(owners, r.code.Of(path.Join(g.Base(), "_"))...)
		}
	}
	return distinct(owners)
}

// OfFile returns the owners that the model gives the file's element, then those that CODEOWNERS gives the file.
func (r *Roster) OfFile(file string) []string {
	return distinct(append(declared(r.model.OwnerOf(file)), r.code.Of(file)...))
}

func declared(e *model.Element) []string {
	var owners []string
	for ; e != nil; e = e.Parent {
		owners = append(owners, e.Owners...)
	}
	return owners
}
