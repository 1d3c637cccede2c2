package discover

import (
	"bytes"
	"context"
	"path"
	"slices"

	"abumi/internal/base/text"
	"abumi/internal/core/graph"
	"abumi/internal/core/scan"
	"abumi/internal/core/tree"
)

// survey is a project's code, arranged for drawing boxes around it.
type survey struct {
	tree      tree.Tree
	graph     *graph.Graph
	root      *folder
	importers map[string][]*graph.File // by folder: the files outside it that import from it
}

func newSurvey(ctx context.Context, t tree.Tree, scanner *graph.Scanner) (*survey, error) {
	g, err := scanner.All(ctx)
	if err != nil {
		return nil, err
	}
	manifests, err := scanner.Manifests()
	if err != nil {
		return nil, err
	}
	s := &survey{tree: t, graph: g, root: plant(g.Files, manifests), importers: map[string][]*graph.File{}}
	for _, file := range g.Files {
		for i := range file.Edges {
			s.noteImport(file, file.Edges[i].Into())
		}
	}
	return s, nil
}

func (s *survey) noteImport(file *graph.File, target string) {
	if target == "" {
		return
	}
	for dir := tree.Parent(target); dir != "." && !tree.Under(file.Path, []string{dir}); dir = tree.Parent(dir) {
		if known := s.importers[dir]; len(known) == 0 || known[len(known)-1] != file {
			s.importers[dir] = append(known, file)
		}
	}
}

// read returns the text of a file, or nil: what cannot be read says nothing about the project.
func (s *survey) read(file string) []byte {
	data, _, err := tree.ReadInto(s.tree, file, nil, graph.MaxFileSize)
	if err != nil {
		return nil
	}
	return text.Decode(data)
}

// outline returns the outline of a file that holds one of the clues, or of any if none is given. Looking is cheaper than parsing.
func (s *survey) outline(file *graph.File, clues ...string) scan.Outline {
	src := s.read(file.Path)
	if len(clues) > 0 && !slices.ContainsFunc(clues, func(clue string) bool { return bytes.Contains(src, []byte(clue)) }) {
		return scan.Outline{}
	}
	return file.Language.Outline(file.Path, src)
}

func (s *survey) startsProgram(file *graph.File) bool {
	switch {
	case file.Test:
		return false
	case path.Base(file.Path) == "main.py":
		return true
	case stem(file.Path) == "main" || stem(file.Path) == "Program":
		return s.outline(file).Main
	}
	return file.Language.Name == "go" && s.outline(file, "func main(").Main
}
