package agent

import (
	"context"
	"slices"

	"abumi/internal/base/lists"
	"abumi/internal/core/team"
	"abumi/internal/core/tree"
	"abumi/internal/domain/phase"
)

// Withheld returns those of the files, given from the project's root, of which the turn's agent may be shown no diff.
// Masking would not do: a diff also has the lines that a file no longer holds.
func Withheld(ctx context.Context, turn Turn, files []string) ([]string, error) {
	s := &sitting{Turn: turn}
	if err := s.wake(ctx); err != nil {
		return nil, err
	}
	withheld := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return s.mayRead(team.ReadFile, file) })
	names := map[string]string{}
	for _, file := range files {
		names[file] = ""
	}
	changed := tree.Memory(names)
	for _, piece := range s.Team.Forbidden(s.Agent) {
		if piece.Name == team.Documents {
			piece.Files = s.phaseDocuments()
		}
		for _, pattern := range piece.Files {
			named, err := phase.Files(changed, pattern.Text)
			if err != nil {
				return nil, err
			}
			withheld = append(withheld, named...)
		}
	}
	return lists.Set(withheld), nil
}
