// Package wire holds what the team server and its clients agree on, beyond the operations' own schemas.
package wire

import (
	"net/url"
	"strings"

	"abumi/internal/base/fault"
)

// Operations is the path under which each operation is posted, by its name.
const Operations = "/api/v1/"

// The headers of a call.
const (
	// ProjectHeader names the project, as the argument projectId does.
	ProjectHeader = "Abumi-Project"
	// CallerHeader holds a [Caller].
	CallerHeader = "Abumi-Caller"
	// RepeatHeader holds a random name for the call, so that sending it again has one effect.
	RepeatHeader = "Idempotency-Key"
)

// Caller is what a client says of itself. It can lower what a key may do, and never raise it.
type Caller struct {
	Agent      string // if set, the call is an agent's, and has write scope at most
	Connection string
	Worktree   string // with the machine's name
	Branch     string
	Commit     string
}

// String gives the header's value.
func (c Caller) String() string {
	return url.Values{
		"agent": {c.Agent}, "connection": {c.Connection}, "worktree": {c.Worktree}, "branch": {c.Branch}, "commit": {c.Commit},
	}.Encode()
}

// ParseCaller undoes [Caller.String].
func ParseCaller(header string) (Caller, error) {
	v, err := url.ParseQuery(header)
	if err != nil {
		return Caller{}, fault.Invalid.Errorf("the header %s is not a query string: %w", CallerHeader, err)
	}
	if commit := v.Get("commit"); len(commit) > 64 || strings.Trim(commit, "0123456789abcdef") != "" {
		return Caller{}, fault.Invalid.Errorf("the commit in the header %s is not an object id: leave it out", CallerHeader)
	}
	return Caller{v.Get("agent"), v.Get("connection"), v.Get("worktree"), v.Get("branch"), v.Get("commit")}, nil
}

// Failure is the body of every answer that is an error.
type Failure struct {
	Error Problem `json:"error"`
}

// Problem says what went wrong, and names the way out.
type Problem struct {
	Kind    fault.Kind `json:"kind"`
	Message string     `json:"message"`
}
