// Package access says who may call a server: its keys, and the passes that stand in for them in a browser.
package access

import "slices"

// Scope is how much a caller may do. Each includes those before it.
type Scope string

// The scopes, from least to most.
const (
	Read   Scope = "read"
	Write  Scope = "write"
	Review Scope = "review"
	Admin  Scope = "admin"
)

// rank is -1 for what is no scope.
func (s Scope) rank() int { return slices.Index([]Scope{Read, Write, Review, Admin}, s) }

// Includes reports whether one who has s may do what needs the other scope.
func (s Scope) Includes(other Scope) bool { return other.rank() >= 0 && s.rank() >= other.rank() }

// Persons reports whether what needs this scope is a person's alone.
func (s Scope) Persons() bool { return s.Includes(Review) }
