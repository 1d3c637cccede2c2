package session

import (
	"context"

	"abumi/internal/base/fault"
	"abumi/internal/domain/project"
)

func ownerOf(p *project.Project) string {
	if p.Guest == nil {
		return ""
	}
	return p.Guest.Owner
}

// mine returns an error if a server's guest is not the owner of a session. Whoever holds the store itself owns all.
func mine(p *project.Project, s *Session) error {
	if p.Guest == nil || s.Owner == p.Guest.Owner {
		return nil
	}
	return fault.Denied.Errorf("session %s is another owner's: start one of your own, or ask a person with review scope to cancel it", s.ID)
}

// update changes one session under the project's lock.
func update(ctx context.Context, p *project.Project, id string, change func(context.Context, rows, *Session) error) (Session, error) {
	var s Session
	err := write(ctx, p, func(ctx context.Context, r rows) (err error) {
		if s, err = r.get(ctx, id); err != nil {
			return err
		}
		if err := change(ctx, r, &s); err != nil {
			return err
		}
		return r.save(ctx, &s)
	})
	return s, err
}

func (s *Session) over() error {
	switch s.Status {
	case Cancelled:
		return fault.Conflict.Errorf("session %s was cancelled and holds nothing: ask the user before you go on", s.ID)
	case Finished, Denied:
		return fault.Conflict.Errorf("session %s is %s and holds nothing: start a new one for more work", s.ID, s.Status)
	default:
		return fault.Conflict.Errorf("session %s is %s and holds nothing: start a new one to go on; finish_work_session still keeps this one's summary", s.ID, s.Status)
	}
}

// Finish ends a session with the report that keep makes, in one transaction
// with all that keep stores. A session that ended some other way stays so and
// gains the report. One that has a report is returned as it is, without calling keep.
func Finish(ctx context.Context, p *project.Project, id string, keep func(context.Context, *Session) (Report, error)) (Session, error) {
	return update(ctx, p, id, func(ctx context.Context, r rows, s *Session) error {
		if err := mine(p, s); err != nil || s.Report != nil {
			return err
		}
		report, err := keep(ctx, s)
		s.Report = &report
		s.end(Finished, r.now)
		return err
	})
}

// Cancel ends a session at once, whoever owns it. One that has ended stays as it is.
func Cancel(ctx context.Context, p *project.Project, id string) (Session, error) {
	return update(ctx, p, id, func(_ context.Context, r rows, s *Session) error {
		s.end(Cancelled, r.now)
		return nil
	})
}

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
