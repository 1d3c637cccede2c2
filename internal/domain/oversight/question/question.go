// Package question keeps what policy and team runs ask of a person, and the answers.
package question

import (
	"fmt"
	"time"
)

// Kind says who asks.
type Kind string

// The kinds.
const (
	Escalation Kind = "escalation"
	Gate       Kind = "gate"
	Merge      Kind = "merge"
	Policy     Kind = "policy"
)

// Status says whether a question still waits.
type Status string

// The statuses.
const (
	Open      Status = "open"
	Answered  Status = "answered"
	Withdrawn Status = "withdrawn"
)

// Question is one thing that a person must decide. It can wait for any length of time.
type Question struct {
	ID      string    `json:"id"`
	Kind    Kind      `json:"kind" enum:"escalation,gate,merge,policy"`
	Status  Status    `json:"status" enum:"open,answered,withdrawn"`
	Run     string    `json:"runId,omitempty"`
	Asker   string    `json:"asker"`
	Title   string    `json:"title"`
	Context string    `json:"context,omitempty" jsonschema:"What a person needs to know to decide, as plain text."`
	Options []Option  `json:"options"`
	AskedAt time.Time `json:"askedAt"`
	Answer  *Answer   `json:"answer,omitempty"`
}

// Option is one possible answer.
type Option struct {
	Name    string `json:"name"`
	Meaning string `json:"meaning"`
}

// Answer is a person's decision.
type Answer struct {
	Option string    `json:"option"`
	Note   string    `json:"note,omitempty"`
	By     string    `json:"by"`
	At     time.Time `json:"at"`
}

// Waiting is the error of work that cannot go on until a question is answered.
type Waiting struct{ Question Question }

func (w *Waiting) Error() string {
	return fmt.Sprintf("%s: a person must decide, with `abumi runs answer %s`", w.Question.Title, w.Question.ID)
}
