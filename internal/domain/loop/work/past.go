package work

import (
	"context"
	"slices"
	"time"

	"abumi/internal/base/lists"
	"abumi/internal/domain/loop/session"
	"abumi/internal/domain/project"
)

// Question asks for a session's [Past].
type Question struct {
	SessionID string `json:"sessionId"`
	Others    bool   `json:"others,omitempty"`
}

func (a *Account) question() Question { return Question{a.SessionID, a.CreateChangeRequest} }

// Past is what the store knows of a session's work.
type Past struct {
	Session session.Session `json:"session"`
	Now     time.Time       `json:"now"`   // by the clock of the session's times
	Files   []string        `json:"files"` // in byte order
	// Theirs are the files of the sessions that shared its worktree, if they were asked for and it has none of its own.
	Theirs []string `json:"theirs"`
}

func lookBack(ctx context.Context, p *project.Project, q Question) (past Past, err error) {
	past.Now = p.Now()
	if past.Session, err = session.Get(ctx, p, q.SessionID); err != nil {
		return Past{}, err
	}
	if past.Files, err = session.Files(ctx, p, past.Session.ID); err == nil && q.Others && len(past.Files) == 0 {
		past.Theirs, err = writtenByOthers(ctx, p, &past.Session)
	}
	return past, err
}

func writtenByOthers(ctx context.Context, p *project.Project, s *session.Session) ([]string, error) {
	const mostEnded = 50
	live, err := session.Live(ctx, p)
	if err != nil {
		return nil, err
	}
	ended, err := session.Recent(ctx, p, mostEnded)
	if err != nil {
		return nil, err
	}
	var theirs []string
	for _, other := range slices.Concat(live, ended) {
		if other.Worktree != s.Worktree || !other.Live() && other.EndedAt.Before(s.StartedAt) {
			continue
		}
		files, err := session.Files(ctx, p, other.ID)
		if err != nil {
			return nil, err
		}
		theirs = append(theirs, files...)
	}
	return lists.Set(theirs), nil
}
