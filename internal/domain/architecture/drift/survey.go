package drift

import (
	"context"
	"fmt"
	"slices"

	"abumi/internal/base/glob"
	"abumi/internal/base/lists"
	"abumi/internal/base/text"
	"abumi/internal/core/graph"
	"abumi/internal/core/model"
	"abumi/internal/core/record"
	"abumi/internal/core/relation"
	"abumi/internal/core/rule"
	"abumi/internal/core/tree"
	"abumi/internal/domain/project"
)

// survey is one record beside one state of the code.
type survey struct {
	record    *record.Record
	tree      tree.Tree
	files     []string
	graph     *graph.Graph
	relations *relation.Map
}

func current(ctx context.Context, p *project.Project) (*survey, error) {
	rec, err := p.RequireRecord()
	if err != nil {
		return nil, err
	}
	g, err := p.Graph(ctx)
	if err != nil {
		return nil, err
	}
	return newSurvey(rec, rec.Tree, g)
}

func newSurvey(rec *record.Record, t tree.Tree, g *graph.Graph) (*survey, error) {
	files, err := t.Files()
	if err != nil {
		return nil, fmt.Errorf("list the files: %w", err)
	}
	return &survey{rec, t, files, g, relation.Of(rec.Model, g)}, nil
}

// unowned returns the source files, other than tests, that belong to no element.
func (s *survey) unowned() []string {
	var paths []string
	for _, file := range s.relations.Files(nil) {
		if !file.Test {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// unownedFindings gives one finding for each folder, as far up as nothing in it has an owner.
func (s *survey) unownedFindings() (Share, []Finding) {
	unowned := s.unowned()
	share := Share{Kind: UnownedCode, Drifted: len(unowned)}
	settled := map[string]bool{".": true}
	for _, file := range s.graph.Files {
		if file.Test {
			continue
		}
		share.Checked++
		if _, loose := slices.BinarySearch(unowned, file.Path); !loose && len(unowned) > 0 {
			for dir := tree.Parent(file.Path); !settled[dir]; dir = tree.Parent(dir) {
				settled[dir] = true
			}
		}
	}
	var findings []Finding
	index := map[string]int{}
	for _, file := range unowned {
		dir := tree.Parent(file)
		for !settled[dir] && !settled[tree.Parent(dir)] {
			dir = tree.Parent(dir)
		}
		if _, known := index[dir]; !known {
			index[dir], findings = len(findings), append(findings, Finding{File: file})
		}
		f := &findings[index[dir]]
		f.Evidence = append(f.Evidence, file)
		f.Message = fmt.Sprintf("%s/ has %s without an owner", dir, text.Count(len(f.Evidence), "file"))
	}
	return share, findings
}

// matches reports whether a glob matches a file. One for files that git ignores, which a build may make, is taken to.
func (s *survey) matches(pattern string) bool {
	g, err := glob.Compile(pattern)
	if err != nil || (&rule.Selector{Path: &g}).MatchesAny(s.files) {
		return true
	}
	return g.Base() != "" && (s.tree.Ignored(g.Base()) || s.tree.Ignored(g.Base()+"/any"))
}

// deadCode returns the element's globs that match no file.
func (s *survey) deadCode(e *model.Element) []string {
	return slices.DeleteFunc(lists.Set(e.Code), s.matches)
}

// isGone reports whether the element had code, and nothing is left of it or of any element inside it.
func (s *survey) isGone(e *model.Element) bool {
	return len(e.Code)+len(e.Children) > 0 && !slices.ContainsFunc(e.Code, s.matches) &&
		!slices.ContainsFunc(e.Children, func(child *model.Element) bool { return !s.isGone(child) })
}

func (s *survey) missingFindings() (Share, []Finding) {
	share := Share{Kind: MissingCode}
	var findings []Finding
	for _, e := range s.record.Model.Elements() {
		share.Checked += min(len(e.Code), 1)
		dead := s.deadCode(e)
		if len(dead) == 0 {
			continue
		}
		f := Finding{Element: e.ID, File: e.At.File, Line: e.At.Line, Message: "the code of " + e.ID + " is gone"}
		if len(dead) < len(e.Code) {
			f.Message = "part of " + f.Message
		}
		for _, pattern := range dead {
			f.Evidence = append(f.Evidence, pattern+" matches no file")
		}
		findings = append(findings, f)
	}
	share.Drifted = len(findings)
	return share, findings
}
