package memory

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/domain/project"
)

// Tray is a part of the memories that a person goes through. Each [Kind] is one too.
type Tray string

// The trays. All but PastTray hold active memories only.
const (
	AllTray      Tray = "all"
	ReviewTray   Tray = "review"
	IgnoredTray  Tray = "ignored"
	StaleTray    Tray = "stale"
	VerifiedTray Tray = "verified"
	PastTray     Tray = "past"
)

// appendTrays appends the trays that a memory lies in.
func (m *standing) appendTrays(trays []Tray) []Tray {
	switch m.state {
	case Erased:
		return trays
	case Superseded, Retired:
		return append(trays, PastTray)
	case Active:
		trays = append(trays, AllTray, Tray(m.kind))
	}
	if m.verified {
		trays = append(trays, VerifiedTray)
	}
	for _, reason := range m.reasons {
		tray := ReviewTray
		if reason == Ignored || reason == Stale {
			tray = Tray(reason)
		}
		if !slices.Contains(trays, tray) {
			trays = append(trays, tray)
		}
	}
	return trays
}

// Trust says how far to rely on a memory.
type Trust string

func (m *standing) trust(now time.Time) Trust {
	const freshAbove = 0.5 // one half-life
	switch {
	case m.state != Active:
		return "past"
	case slices.ContainsFunc(m.reasons, func(r Reason) bool { return r == Usurping || r == Drifted || r == Doubted }):
		return "suspect"
	case slices.Contains(m.reasons, Ignored):
		return "ignored"
	case slices.Contains(m.reasons, Stale):
		return "stale"
	case m.verified:
		return "verified"
	case freshness(now.Sub(m.touched)) > freshAbove:
		return "fresh"
	}
	return "aging"
}

// Slip is a memory as a list shows it.
type Slip struct {
	ID       string    `json:"id"`
	Kind     Kind      `json:"kind"`
	State    State     `json:"state"`
	Title    string    `json:"title,omitempty"`
	Opening  string    `json:"opening"`
	Elements []string  `json:"elements"`
	Author   string    `json:"author"`
	Created  time.Time `json:"createdAt"`
	Trust    Trust     `json:"trust" enum:"verified,fresh,aging,stale,ignored,suspect,past"`
	Reasons  []Reason  `json:"reasons" jsonschema:"Why it waits for a person, the most pressing first."`
}

// Label returns the title, or else the opening words.
func (s Slip) Label() string { return cmp.Or(s.Title, s.Opening) }

func (v *reader) slip(ctx context.Context, r *row) Slip {
	const opening = 160
	unmarked := strings.NewReplacer("[[", "", "]]", "", "**", "", "`", "", "\n- ", " ").Replace(r.Content)
	m := v.standing(ctx, r)
	return Slip{
		ID: r.ID, Kind: r.Kind, State: r.State, Title: r.Title, Opening: text.Clip(strings.Join(strings.Fields(unmarked), " "), opening),
		Elements: r.Elements, Author: r.Author, Created: r.Created, Trust: m.trust(v.now()), Reasons: m.reasons,
	}
}

// Browsing says which memories to show.
type Browsing struct {
	Tray    Tray   `json:"tray,omitempty" enum:"all,review,ignored,stale,verified,past,note,convention,pitfall,outcome,decision" jsonschema:"By default, all that are active."`
	Query   string `json:"query,omitempty" jsonschema:"Show the best matches, and not the newest. What has left search is not found."`
	Element string `json:"element,omitempty" jsonschema:"An element's id: only memories on it or inside it."`
	From    int    `json:"from,omitempty" jsonschema:"How many to pass over."`
	Limit   int    `json:"limit,omitempty" jsonschema:"50 if left out, and at most 100."`
}

// Browsed is one part of a tray.
type Browsed struct {
	Memories []Slip         `json:"memories"`
	Total    int            `json:"total" jsonschema:"Of the tray, or of the matches."`
	Counts   map[string]int `json:"counts" jsonschema:"Of each tray that is not empty, whatever the query."`
	Counting bool           `json:"counting,omitempty" jsonschema:"The counts may still change: ask again shortly."`
	Notice   string         `json:"notice,omitempty"`
}

// Markdown says how many there are.
func (b Browsed) Markdown() string {
	return fmt.Sprintf("%d of %s.", len(b.Memories), text.Count(b.Total, "memory"))
}

// Browse returns a part of one tray, and the counts of all.
func Browse(ctx context.Context, p *project.Project, q Browsing) (Browsed, error) {
	if q.From < 0 || q.Limit < 0 {
		return Browsed{}, fault.Invalid.Errorf("from and limit cannot be less than 0")
	}
	q.Tray, q.Limit = cmp.Or(q.Tray, AllTray), min(cmp.Or(q.Limit, 50), maxLimit)
	s, err := open(ctx, p)
	if err != nil {
		return Browsed{}, err
	}
	var (
		b      = Browsed{Counts: map[string]int{}}
		ids    []string
		trays  []Tray
		within = []string{q.Element}
	)
	b.Counting, err = s.tally(ctx, func(m *standing) {
		if q.Element != "" && nearnessOf(m.elements, within) < onInner {
			return
		}
		trays = m.appendTrays(trays[:0])
		for _, tray := range trays {
			if b.Counts[string(tray)]++; tray == q.Tray {
				ids = append(ids, m.id)
			}
		}
	})
	if err == nil && strings.TrimSpace(q.Query) != "" {
		ids, b.Notice, err = bestOf(ctx, p, q, ids)
	}
	if err != nil {
		return Browsed{}, err
	}
	b.Total, ids = len(ids), ids[min(q.From, len(ids)):]
	b.Memories, err = s.slips(ctx, ids[:min(q.Limit, len(ids))])
	return b, err
}

// bestOf returns those of a tray's memories that match the query, the best first.
func bestOf(ctx context.Context, p *project.Project, q Browsing, ids []string) (best []string, notice string, err error) {
	f, err := newFinder(ctx, p, q.Query, q.Limit)
	if err != nil {
		return nil, "", err
	}
	allowed := func(*entry) bool { return true }
	if q.Tray != AllTray || q.Element != "" {
		among := make(map[string]bool, len(ids))
		for _, id := range ids {
			among[id] = true
		}
		allowed = func(e *entry) bool { return among[e.id] }
	}
	found, err := f.present(ctx, f.matches(allowed))
	if len(found) > 0 && found[0].Loose {
		return IDs(found), "Nothing fits well. These are the closest in meaning.", err
	}
	return IDs(found), f.notice, err
}

func (s shelf) slips(ctx context.Context, ids []string) ([]Slip, error) {
	rows, err := s.byIDs(ctx, ids...)
	v, slips := s.reader(), make([]Slip, len(rows))
	for i, r := range rows {
		slips[i] = v.slip(ctx, r)
	}
	return slips, err
}

// Assessment is what a person should know before deciding about a memory.
type Assessment struct {
	Trust   Trust    `json:"trust" enum:"verified,fresh,aging,stale,ignored,suspect,past"`
	Advice  []string `json:"advice" jsonschema:"For each reason that it waits for a person, what to do."`
	Missing []string `json:"missing" jsonschema:"What it lacks to be verified."`
}

// Assess judges the memory with this id or title.
func Assess(ctx context.Context, p *project.Project, ref string) (Assessment, error) {
	s, err := open(ctx, p)
	if err != nil {
		return Assessment{}, err
	}
	r, err := s.find(ctx, ref)
	if err != nil {
		return Assessment{}, err
	}
	m := s.reader().standing(ctx, r)
	a := Assessment{Trust: m.trust(s.now()), Missing: r.Grounds.Missing()}
	for _, reason := range m.reasons {
		a.Advice = append(a.Advice, reason.advice())
	}
	return a, nil
}
