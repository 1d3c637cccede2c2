package work

import (
	"context"
	"slices"
	"time"

	"abumi/internal/base/text"
	"abumi/internal/domain/knowledge/memory"
	"abumi/internal/domain/loop/session"
	"abumi/internal/domain/project"
)

// News is what changed for a session since it last heard.
type News struct {
	SessionID string             `json:"sessionId"`
	ExpiresAt time.Time          `json:"expiresAt"`
	Leases    []string           `json:"leases"`
	Changes   []string           `json:"changes" jsonschema:"Who came or left, and which rules began, changed or ended."`
	Conflicts []session.Conflict `json:"conflicts" jsonschema:"The overlapping leases that are new."`
	Memories  []memory.Brief     `json:"memories" jsonschema:"What others have written on the leased elements since."`
	Caution   string             `json:"caution,omitempty"`
}

// newsLength is how much of each new memory is shown.
const newsLength = 200

// A memory is dated before it is committed, so a heartbeat looks back beyond the last one, and leaves out what it has told.
const (
	overlap  = 5 * time.Second
	mostTold = 60
)

// Heartbeat keeps a session live and returns its news.
func Heartbeat(ctx context.Context, p *project.Project, id string) (News, error) {
	// A record that somebody is just editing must not cost the session its leases.
	rec, _ := p.Record()
	var news News
	s, err := session.Heartbeat(ctx, p, id, func(ctx context.Context, s *session.Session, moves session.Moves) error {
		memories, err := memory.Since(ctx, p, s.Leases, s.Told.At.Add(-overlap), s.Told.Memories...)
		if err != nil {
			return err
		}
		rules := s.Told.Facts
		if rec != nil {
			rules = ruleFacts(p, rec, s.Leases)
		}
		news.Changes, news.Conflicts = changes(withLeases(s.Told.Facts, moves.Left), withLeases(rules, moves.Came)), moves.Came
		told := append(memory.IDs(memories), s.Told.Memories...)
		memories = slices.DeleteFunc(memories, func(m memory.Memory) bool { return m.Session == s.ID || !m.Created.After(s.StartedAt) })
		for _, m := range memories {
			news.Caution = memory.NotBinding
			news.Memories = append(news.Memories, m.Brief(newsLength))
		}
		s.Told.At, s.Told.Facts, s.Told.Memories = s.HeartbeatAt, rules, told[:min(len(told), mostTold)]
		return memory.Shown(ctx, p, s.ID, memories)
	})
	news.SessionID, news.Leases, news.ExpiresAt = s.ID, s.Leases, s.HeartbeatAt.Add(session.Timeout)
	return news, err
}

// Markdown words the news.
func (n News) Markdown() string {
	var page text.Page
	live := "Session " + n.SessionID + " is live until " + n.ExpiresAt.Format("15:04 MST") + "."
	if len(n.Changes)+len(n.Memories) == 0 {
		live += " Nothing has changed."
	}
	page.Paragraph(live)
	page.List("Changes", n.Changes)
	page.List("New memories (not binding)", memory.Lines(n.Memories, newsLength))
	if len(n.Memories) > 0 {
		page.Paragraph(memory.Caution)
	}
	return page.String()
}
