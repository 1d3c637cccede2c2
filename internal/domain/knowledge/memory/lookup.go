package memory

import (
	"context"
	"slices"

	"abumi/internal/base/lists"
	"abumi/internal/core/model"
	"abumi/internal/domain/project"
)

// Pitfalls returns up to ten pitfalls on an element and those that hold it, nearest and
// freshest first, leaving out the ignored. For "" it gives those on the whole project.
// It serves the hook: it reads a few rows by index, and neither the tree nor a model.
func Pitfalls(ctx context.Context, p *project.Project, element string) ([]Memory, error) {
	const most = 10
	s, err := open(ctx, p)
	if err != nil {
		return nil, err
	}
	var found []*row
	for id := element; len(found) < most; {
		rows, err := s.byKey(ctx, s.key(byPitfall, id), 2*most)
		if err != nil {
			return nil, err
		}
		for _, r := range rows {
			if !r.Ignored && !slices.ContainsFunc(found, func(other *row) bool { return other.ID == r.ID }) {
				found = append(found, r)
			}
		}
		if id, _ = model.Split(id); id == "" {
			break
		}
	}
	return s.plain(lists.First(found, most)), nil
}
