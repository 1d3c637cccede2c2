// Package session keeps work sessions and their leases on elements.
//
// A lease is advisory unless one side asked for it alone. It ends with its
// session, which is live until it is ended or [Timeout] passes without a heartbeat.
package session

import (
	"time"

	"abumi/internal/adapter/git"
)

// Timeout is how long a session outlives its last heartbeat.
const Timeout = 30 * time.Minute

// Status says whether a session is live, or how it ended. Every status but Active is final.
type Status string

// The statuses.
const (
	Active    Status = "active"
	Finished  Status = "finished"
	Cancelled Status = "cancelled" // by a person
	Expired   Status = "expired"
	Released  Status = "released" // its client ended
	Denied    Status = "denied"   // it never held anything
)

// Gate is the verdict on starting a session.
type Gate string

// The verdicts.
const (
	Allow Gate = "allow"
	Warn  Gate = "warn"
	Deny  Gate = "deny"
)

// Session is one agent's declared piece of work.
type Session struct {
	ID          string    `json:"id"`
	Agent       string    `json:"agentName"`
	Owner       string    `json:"owner,omitempty" jsonschema:"Whose key started it, on a server."`
	Task        string    `json:"task"`
	Status      Status    `json:"status" enum:"active,finished,cancelled,expired,released,denied"`
	Gate        Gate      `json:"gate" enum:"allow,warn,deny"`
	Exclusive   bool      `json:"exclusive"`
	Leases      []string  `json:"leases" jsonschema:"The ids of the elements that it holds now."`
	Elements    []string  `json:"elements" jsonschema:"The ids of all the elements that it has held."`
	Implicit    bool      `json:"implicit,omitempty" jsonschema:"The guard opened it at the agent's first write."`
	Worktree    string    `json:"worktree"`
	git.Head              // where the worktree stood at the start
	StartedAt   time.Time `json:"startedAt"`
	HeartbeatAt time.Time `json:"heartbeatAt"`
	EndedAt     time.Time `json:"endedAt,omitzero"`
	Report      *Report   `json:"report,omitempty"`

	Client     string `json:"-"` // see [Request]
	Connection string `json:"-"`
	Told       Told   `json:"-"` // only in [Heartbeat]
}

// Report is what an agent left behind when it finished.
type Report struct {
	Summary       string   `json:"summary"`
	FollowUps     []string `json:"followUps,omitempty"`
	Memories      []string `json:"memories,omitempty"`
	ChangeRequest string   `json:"changeRequest,omitempty"`
}

// Live reports whether the session holds its leases.
func (s *Session) Live() bool { return s.Status == Active }

// end lets go of the leases. A session that has ended stays as it is.
func (s *Session) end(status Status, at time.Time) {
	if s.Live() {
		s.Status, s.EndedAt, s.Leases = status, at, nil
	}
}
