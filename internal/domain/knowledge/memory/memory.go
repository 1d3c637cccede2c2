// Package memory keeps what agents and people chose to pass on, and finds it again.
//
// A memory never binds. It comes back dated, attributed and quoted. What depends
// on the reader, such as freshness and [VERIFY], is worked out when it is read.
package memory

import (
	"math"
	"slices"
	"strings"
	"time"

	"abumi/internal/base/diag"
	"abumi/internal/base/fault"
	"abumi/internal/base/text"
)

// Kind says what sort of knowledge a memory holds.
type Kind string

// The kinds of memory.
const (
	Note       Kind = "note"
	Convention Kind = "convention"
	Pitfall    Kind = "pitfall"
	Outcome    Kind = "outcome"
	Decision   Kind = "decision"
)

// Choices lists the kinds.
func (Kind) Choices() []string {
	return []string{string(Note), string(Convention), string(Pitfall), string(Outcome), string(Decision)}
}

// ParseKind reads a kind in any letter case. The empty string stays empty.
func ParseKind(s string) (Kind, error) {
	kind := Kind(strings.ToLower(strings.TrimSpace(s)))
	if kind != "" && !slices.Contains(kind.Choices(), string(kind)) {
		return "", fault.Invalid.Errorf("the kind cannot be %q: %s", text.Clip(s, 40), diag.Suggest(s, kind.Choices()))
	}
	return kind, nil
}

// State says whether a memory is in search, and if not, why.
type State string

// The states. An erased memory keeps its id, kind and date, and nothing else.
const (
	Active     State = "active"
	Superseded State = "superseded"
	Retired    State = "retired"
	Erased     State = "erased"
)

// Memory is one thing that was learned.
type Memory struct {
	ID       string   `json:"id"`
	Kind     Kind     `json:"kind"`
	Title    string   `json:"title"`
	Content  string   `json:"content"`
	Elements []string `json:"elements,omitempty"` // none means the whole project
	Files    []string `json:"files,omitempty"`
	Keywords []string `json:"keywords,omitempty"`

	Author   string    `json:"author"`
	ByPerson bool      `json:"byPerson,omitempty"`
	EditedBy string    `json:"editedBy,omitempty"` // the last person to change its words
	Session  string    `json:"sessionId,omitempty"`
	Branch   string    `json:"branch,omitempty"`
	Commit   string    `json:"commit,omitempty"`
	Created  time.Time `json:"createdAt"`

	State         State     `json:"state"`
	Supersedes    []string  `json:"supersedes,omitempty"`
	SupersededBy  string    `json:"supersededBy,omitempty"`
	Confirmed     time.Time `json:"confirmedAt,omitzero"`
	Confirmations int       `json:"confirmations,omitempty"`
	Cited         time.Time `json:"citedAt,omitzero"`
	Citations     int       `json:"citations,omitempty"`
	Ignored       bool      `json:"ignored,omitempty"` // served to five sessions and cited by none
	Grounds       Grounds   `json:"grounds,omitzero"`
	Verified      *Stamp    `json:"verified,omitempty"`

	// The rest is worked out for each reader.
	Freshness float64 `json:"freshness,omitempty"` // 1 when confirmed, halving every 45 days
	Score     float64 `json:"score,omitempty"`
	Loose     bool    `json:"loose,omitempty"`     // nothing fits well, and this is among the closest in meaning
	Via       string  `json:"via,omitempty"`       // the match that it is linked with: its title, or else its id
	Verify    string  `json:"verify,omitempty"`    // "[VERIFY]" and what has changed under it
	Elsewhere string  `json:"elsewhere,omitempty"` // set if it tells of work or code that the reader's branch lacks
	Links     []Link  `json:"links,omitempty"`
	Backlinks []Link  `json:"backlinks,omitempty"`
}

// Stamp says who did something, and when.
type Stamp struct {
	By string    `json:"by"`
	At time.Time `json:"at"`
}

// Actor is who changes a memory. The front end names it, never the arguments of a call.
type Actor struct {
	Name   string
	Person bool
	// Session, if set, is the one whose agent acts. A server, which has the session, puts in that agent's name.
	Session string
}

// Name returns the title, or the id if there is none.
func (m Memory) Name() string {
	if m.Title != "" {
		return m.Title
	}
	return m.ID
}

// touched is the last time that somebody vouched for the memory.
func (m Memory) touched() time.Time {
	return slices.MaxFunc([]time.Time{m.Created, m.Confirmed, m.Cited}, time.Time.Compare)
}

const halfLife = 45 * 24 * time.Hour

func freshness(age time.Duration) float64 {
	return math.Exp2(-float64(max(age, 0)) / float64(halfLife))
}

// IDs returns the ids of the memories.
func IDs(memories []Memory) []string {
	ids := make([]string, len(memories))
	for i, m := range memories {
		ids[i] = m.ID
	}
	return ids
}
