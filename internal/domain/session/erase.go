package session

import (
	"context"

	"abumi/internal/domain/project"
)

// EraseReport takes the words out of a session's report, for when its outcome is erased from memory.
func EraseReport(ctx context.Context, p *project.Project, id string) error {
	_, err := update(ctx, p, id, func(_ context.Context, _ rows, s *Session) error {
		if s.Report != nil {
			s.Report.Summary, s.Report.FollowUps = "[erased]", nil
		}
		return nil
	})
	return err
}
