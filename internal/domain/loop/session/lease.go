package session

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"abumi/internal/base/fault"
	"abumi/internal/base/text"
)

// Conflict is another live session's lease that overlaps an element.
type Conflict struct {
	Element     string    `json:"element" jsonschema:"The element that the other session holds."`
	Session     string    `json:"sessionId"`
	Agent       string    `json:"agentName"`
	Owner       string    `json:"owner,omitempty"`
	Task        string    `json:"task"`
	Exclusive   bool      `json:"exclusive"`
	Branch      string    `json:"branch,omitempty"`
	HeartbeatAt time.Time `json:"heartbeatAt"`
}

// String says who holds what and why, with the other agent's words as quoted data.
func (c Conflict) String() string {
	how := ""
	if c.Exclusive {
		how = " exclusively"
	}
	if c.Branch != "" {
		how += " on branch " + text.Clip(c.Branch, 60)
	}
	return fmt.Sprintf("%s holds %s%s, for %s", text.Quote(c.Agent), c.Element, how, text.Quote(c.Task))
}

// Self says whose leases are one's own: those of a session, and of all the caller's sessions of a client.
// The zero value is nobody's.
type Self struct{ Session, Client string }

// Self returns the session and the client that it is tied to.
func (s *Session) Self() Self { return Self{s.ID, s.Client} }

// AnyExclusive reports whether one of the conflicts keeps others out.
func AnyExclusive(conflicts []Conflict) bool {
	return slices.ContainsFunc(conflicts, func(c Conflict) bool { return c.Exclusive })
}

// holder is what others are told of a session, in a form that is quick to read. It never changes.
func (s *Session) holder() []byte {
	fields := []string{s.Agent, s.Owner, s.Branch, text.Clip(s.Task, 160)}
	for i := range fields {
		fields[i] = strings.ReplaceAll(fields[i], "\x00", "")
	}
	return []byte(strings.Join(fields, "\x00"))
}

func (c *Conflict) describe(holder []byte) {
	rest := string(holder)
	for _, field := range []*string{&c.Agent, &c.Owner, &c.Branch, &c.Task} {
		*field, rest, _ = strings.Cut(rest, "\x00")
	}
}

// MaxLeases is the most elements that a session may hold.
const MaxLeases = 5000

// CheckLeases refuses more than [MaxLeases].
func CheckLeases(n int) error {
	if n > MaxLeases {
		return fault.Invalid.Errorf("a session holds at most %d elements: lease one that has them inside it, or finish and start another", MaxLeases)
	}
	return nil
}

// gain adds the elements that the session does not yet hold, and returns them.
func (s *Session) gain(elements []string) []string {
	first := len(s.Leases)
	for _, e := range elements {
		if !slices.Contains(s.Leases, e) {
			s.Leases, s.Elements = append(s.Leases, e), append(s.Elements, e)
		}
	}
	return s.Leases[first:]
}

// hold records the leases that a session has gained.
func (r rows) hold(ctx context.Context, s *Session, elements []string, exclusive bool) error {
	for _, e := range elements {
		err := r.Queue(ctx, `INSERT INTO leases (session, element, exclusive, project, since) VALUES ($1, $2, $3, $4, $5)`,
			s.ID, e, exclusive, r.ID, s.StartedAt.UnixMilli())
		if err != nil {
			return err
		}
	}
	return nil
}
