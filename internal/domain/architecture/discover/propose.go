package discover

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"abumi/internal/base/glob"
	"abumi/internal/base/lists"
	"abumi/internal/core/graph"
	"abumi/internal/core/model"
	"abumi/internal/core/tree"
	"abumi/internal/domain/project"
)

// Proposal finds an owner for some code that has none.
type Proposal struct {
	Parent  string         // the id of an element that exists; "" for the top of the model
	Element *model.Element // a new element inside Parent, with its parts and without uses; or nil
	Code    []string       // if Element is nil, globs for Parent itself
	Files   []string       // the files that gain an owner
}

// Propose finds owners for all the source files that no element of m owns. Where init would draw
// an element around nothing but such files, that element is proposed, inside the one that has its
// neighbours. Other files are given to the element that has their neighbours.
// No proposal takes a file from its owner.
func Propose(ctx context.Context, p *project.Project, m *model.Model) ([]Proposal, error) {
	s, err := newSurvey(ctx, p.Tree, p.Scanner())
	if err != nil || !slices.ContainsFunc(s.graph.Files, func(file *graph.File) bool { return m.OwnerOf(file.Path) == nil }) {
		return nil, err
	}
	d, err := s.draw(filepath.Base(p.Root))
	if err != nil {
		return nil, err
	}
	pr := proposer{drawing: d, model: m, taken: map[*model.Element]map[string]bool{}, settled: map[string]bool{}}
	for _, file := range s.graph.Files {
		for dir := tree.Parent(file.Path); m.OwnerOf(file.Path) != nil && !pr.settled[dir]; dir = tree.Parent(dir) {
			pr.settled[dir] = true
		}
	}
	var top *model.Element
	if i := slices.IndexFunc(m.Roots(), func(e *model.Element) bool { return e.Kind == model.System }); i >= 0 {
		top = m.Roots()[i]
	}
	pr.visit(d.system, top)
	return pr.proposals, nil
}

type proposer struct {
	*drawing
	model     *model.Model
	taken     map[*model.Element]map[string]bool // the keys inside each element
	settled   map[string]bool                    // the folders with an owned file at any depth
	proposals []Proposal
}

// visit proposes for a drawn element. around is the element of the model that stands for its parent.
func (pr *proposer) visit(drawn, around *model.Element) {
	owners, unowned := pr.ownersOf(withParts(drawn)...)
	switch {
	case len(unowned) == 0:
		return
	case len(owners) == 0 && (drawn != pr.system || around == nil):
		pr.add(drawn, around, unowned)
		return
	}
	if home := commonAncestor(owners); home != nil {
		around = home
	}
	for around != nil && around.Parent != nil && depth(around) > depth(drawn) {
		around = around.Parent
	}
	if neighbours, loose := pr.ownersOf(drawn); len(loose) > 0 {
		pr.extend(loose, commonAncestor(neighbours), around, owners)
	}
	for _, child := range drawn.Children {
		pr.visit(child, around)
	}
}

// ownersOf returns who owns the drawn elements' files in the model, and the files that nobody does.
func (pr *proposer) ownersOf(drawn ...*model.Element) (owners []*model.Element, unowned []*graph.File) {
	for _, e := range drawn {
		for _, file := range pr.relations.Files(e) {
			if owner := pr.model.OwnerOf(file.Path); owner == nil {
				unowned = append(unowned, file)
			} else {
				owners = lists.AppendNew(owners, owner)
			}
		}
	}
	return owners, unowned
}

func (pr *proposer) add(drawn, parent *model.Element, files []*graph.File) {
	proposal, siblings := Proposal{Element: drawn, Files: paths(files)}, pr.model.Roots()
	if parent != nil {
		proposal.Parent, siblings = parent.ID, parent.Children
		if drawn.Kind = model.Component; parent.Kind == model.System {
			drawn.Kind = model.Container
		}
	}
	if pr.taken[parent] == nil {
		pr.taken[parent] = map[string]bool{}
		for _, e := range siblings {
			pr.taken[parent][strings.ToLower(e.Key)] = true
		}
	}
	drawn.Key = freeKey(pr.taken[parent], drawn.Key)
	for _, e := range withParts(drawn) {
		e.Uses = nil
		if slices.ContainsFunc(e.Code, pr.reachesOwned) {
			e.Code = pr.cover(pr.relations.Files(e))
		}
	}
	pr.proposals = append(pr.proposals, proposal)
}

// reachesOwned reports whether a glob might match a file that has an owner.
func (pr *proposer) reachesOwned(pattern string) bool {
	g, err := glob.Compile(pattern)
	return err != nil || pr.settled[tree.Join(".", g.Base())] || g.Base() == "" && pr.settled["."]
}

// extend gives files to their neighbours' element, or else to the one around them, or else to any that has code near.
func (pr *proposer) extend(files []*graph.File, neighbour, around *model.Element, near []*model.Element) {
	for _, e := range append([]*model.Element{neighbour, around}, near...) {
		if e != nil {
			pr.proposals = append(pr.proposals, Proposal{Parent: e.ID, Code: pr.cover(files), Files: paths(files)})
			return
		}
	}
}

// cover returns globs for unowned files that match no owned one.
func (pr *proposer) cover(files []*graph.File) []string {
	var globs []string
	for _, file := range files {
		pattern := glob.Escape(file.Path)
		for dir := tree.Parent(file.Path); dir != "." && !pr.settled[dir]; dir = tree.Parent(dir) {
			pattern = glob.Escape(dir) + "/**"
		}
		globs = append(globs, pattern)
	}
	slices.Sort(globs)
	return slices.Compact(globs)
}

func commonAncestor(elements []*model.Element) *model.Element {
	if len(elements) == 0 {
		return nil
	}
	common := elements[0]
	for _, e := range elements {
		for common != nil && !model.Within(e.ID, common.ID) {
			common = common.Parent
		}
	}
	return common
}

func depth(e *model.Element) int { return strings.Count(e.ID, ".") }

func paths(files []*graph.File) []string {
	list := make([]string, len(files))
	for i, file := range files {
		list[i] = file.Path
	}
	return list
}
