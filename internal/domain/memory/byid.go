package memory

import (
	"context"

	"abumi/internal/domain/project"
)

// ByID returns the memories with these ids, whatever their state.
func ByID(ctx context.Context, p *project.Project, ids []string) ([]Memory, error) {
	s, err := open(ctx, p)
	if err != nil {
		return nil, err
	}
	rows, err := s.byIDs(ctx, ids...)
	return s.plain(rows), err
}
