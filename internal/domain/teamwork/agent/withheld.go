package agent

import (
	"context"
	"slices"
	"strings"

	"abumi/internal/base/glob"
	"abumi/internal/core/team"
	"abumi/internal/domain/teamwork/agent/screen"
)

// Withheld returns those of the files, given from the top of the repository, of which the turn's agent
// may be shown no diff. Masking would not do: a diff also has the lines that a file no longer holds.
func Withheld(ctx context.Context, turn Turn, files []string) ([]string, error) {
	s := &sitting{Turn: turn}
	if err := s.wake(ctx); err != nil {
		return nil, err
	}
	withholds := s.withholding()
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !withholds(file) }), nil
}

// withholding returns a test of whether a file, given from the top of the repository, is kept from the agent. The file need not exist.
func (s *sitting) withholding() func(string) bool {
	var forbidden []glob.Glob
	for _, piece := range s.Team.Forbidden(s.Agent) {
		if piece.Name == team.Documents {
			piece.Files = s.phaseDocuments()
		}
		for _, pattern := range piece.Files {
			files, _, _ := strings.Cut(pattern.Text, "#")
			if g, err := glob.Compile(files); err == nil { // the team's parser has checked it
				forbidden = append(forbidden, g)
			}
		}
	}
	folder := s.Project.Prefix()
	return func(path string) bool {
		file, inside := strings.CutPrefix(path, folder)
		return inside && (s.veil.covers(file) || slices.ContainsFunc(forbidden, func(g glob.Glob) bool { return g.Match(file) }) || !s.mayRead(team.ReadFile, file))
	}
}

// blindGit returns the variables under which git shows no version of a withheld file. They are never nil.
func (s *sitting) blindGit(ctx context.Context) ([]string, error) {
	if s.Project.Git == nil || len(s.Team.Forbidden(s.Agent))+len(s.post.Policy().Restricted()) == 0 {
		return []string{}, nil
	}
	variable, err := s.Project.Git.Blind(ctx, s.withholding(), screen.Mark+"\n")
	if err != nil {
		return nil, err
	}
	return []string{variable}, nil
}
