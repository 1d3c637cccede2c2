// Package change keeps change requests: edits to the record that anyone may
// draft and only a person may approve.
//
// A draft holds operations, not a patch. They are played afresh on the record
// whenever it is shown or approved, so an edit elsewhere in the same file does
// not disturb it, while one to what it touches makes it stale.
package change

import (
	"time"

	"abumi/internal/adapter/git"
)

// Status says where a change request stands. Every status but Open is final.
type Status string

// The statuses.
const (
	Open     Status = "draft"
	Approved Status = "approved"
	Rejected Status = "rejected"
	Replaced Status = "replaced" // a newer draft says it better, or nothing is left to say
)

// Source is what a draft was made from.
type Source string

// The sources.
const (
	FromProposal Source = "proposal"
	FromSession  Source = "session"
	FromDrift    Source = "drift"
	FromCommits  Source = "commits"
	FromAlerts   Source = "alerts"
)

// computed reports whether abumi chose the operations, each of which then stands for itself.
func (s Source) computed() bool { return s != FromProposal }

// Request is a change request.
type Request struct {
	ID         string      `json:"id"`
	Status     Status      `json:"status" enum:"draft,approved,rejected,replaced"`
	Title      string      `json:"title"`
	Reason     string      `json:"reason"`
	Source     Source      `json:"source" enum:"proposal,session,drift,commits,alerts"`
	Author     string      `json:"author"`
	Session    string      `json:"sessionId,omitempty"`
	git.Head               // where the author's worktree stood
	CreatedAt  time.Time   `json:"createdAt"`
	Operations []Operation `json:"operations"`
	Warnings   []string    `json:"warnings,omitempty" jsonschema:"What a reviewer must know, such as a declared use that a rule forbids."`
	Verdict    *Verdict    `json:"verdict,omitempty"`

	premises []string // for each operation, what it found in the place that it changes
	diff     string   // as drafted, or as approved
}

// Verdict is who closed a request, and how.
type Verdict struct {
	By     string    `json:"by"`
	At     time.Time `json:"at"`
	Reason string    `json:"reason,omitempty"`
	Branch string    `json:"branch,omitempty" jsonschema:"The branch that the approval was committed to."`
	Commit string    `json:"commit,omitempty"`
}
