package work

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"abumi/internal/base/text"
	"abumi/internal/core/model"
	"abumi/internal/core/record"
	"abumi/internal/domain/binding"
	"abumi/internal/domain/memory"
	"abumi/internal/domain/project"
	"abumi/internal/domain/session"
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

	memoryLines []string
}

// Heartbeat keeps a session live and returns its news.
func Heartbeat(ctx context.Context, p *project.Project, id string) (News, error) {
	// A record that somebody is just editing must not cost the session its leases.
	rec, _ := p.Record()
	var news News
	s, err := session.Heartbeat(ctx, p, id, func(ctx context.Context, s *session.Session) error {
		conflicts, err := session.Conflicts(ctx, p, s.Leases, s.Self())
		if err != nil {
			return err
		}
		memories, err := memory.Since(ctx, p, s.Leases, s.Told.At)
		if err != nil {
			return err
		}
		now := facts(rec, s, conflicts)
		news.Changes = changes(s.Told.Facts, now)
		news.Conflicts = slices.DeleteFunc(conflicts, func(c session.Conflict) bool { return s.Told.Facts[leaseKey(c)] != "" })
		memories = slices.DeleteFunc(memories, func(m memory.Memory) bool { return m.Session == s.ID })
		for _, m := range memories {
			news.Caution = memory.NotBinding
			news.Memories, news.memoryLines = append(news.Memories, m.Brief(200)), append(news.memoryLines, m.Line(200))
		}
		s.Told = session.Told{At: s.HeartbeatAt, Facts: now}
		return memory.Served(ctx, p, s.ID, memory.IDs(memories))
	})
	news.SessionID, news.Leases, news.ExpiresAt = s.ID, s.Leases, s.HeartbeatAt.Add(session.Timeout)
	return news, err
}

const ruleKey = "rule "

func leaseKey(c session.Conflict) string { return "lease " + c.Session + " " + c.Element }

// facts words what now holds for a session. Without a record, its rules stay as it was told.
func facts(rec *record.Record, s *session.Session, conflicts []session.Conflict) map[string]string {
	facts := map[string]string{}
	if rec == nil {
		maps.Copy(facts, s.Told.Facts)
		maps.DeleteFunc(facts, func(key, _ string) bool { return !strings.HasPrefix(key, ruleKey) })
	} else {
		var elements []*model.Element
		for _, id := range s.Leases {
			if e := rec.Model.ByID(id); e != nil {
				elements = append(elements, e)
			}
		}
		for _, r := range binding.Rules(rec, elements) {
			facts[ruleKey+r.Name] = "rule " + r.String()
		}
	}
	for _, c := range conflicts {
		facts[leaseKey(c)] = c.String()
	}
	return facts
}

func changes(before, now map[string]string) []string {
	var changes []string
	for _, key := range slices.Sorted(maps.Keys(now)) {
		if before[key] != now[key] {
			changes = append(changes, "now: "+now[key])
		}
	}
	for _, key := range slices.Sorted(maps.Keys(before)) {
		if now[key] == "" {
			changes = append(changes, "no longer: "+before[key])
		}
	}
	return changes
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
	page.List("New memories (not binding)", n.memoryLines)
	if len(n.Memories) > 0 {
		page.Paragraph(memory.Caution)
	}
	return page.String()
}
