package setup

import (
	"fmt"
	"strings"

	"abumi/internal/base/text"
)

// Report says what was done and what is left to the user.
type Report struct {
	Undo    bool     `json:"undo"`
	Clients []string `json:"clients"`
	Changes []Change `json:"changes"`
	Steps   []string `json:"steps"`
}

// Change is one file that was touched.
type Change struct {
	File   string `json:"file"`
	Action string `json:"action"` // created, updated or removed
}

// Markdown gives the report as a person reads it.
func (r Report) Markdown() string {
	var b strings.Builder
	what := strings.Join(r.Clients, ", ")
	if what == "" {
		what = "the pre-commit check"
	}
	switch {
	case len(r.Changes) == 0 && r.Undo:
		b.WriteString("Nothing to take out.\n")
	case len(r.Changes) == 0:
		fmt.Fprintf(&b, "Already wired: %s. Nothing changed.\n", what)
	case r.Undo:
		b.WriteString("Took out abumi's entries:\n")
	default:
		fmt.Fprintf(&b, "Wired %s:\n", what)
	}
	for _, c := range r.Changes {
		fmt.Fprintf(&b, "  %s  %s\n", c.Action, text.Line(c.File))
	}
	if len(r.Steps) > 0 {
		b.WriteString("\nLeft for you:\n")
	}
	for _, step := range r.Steps {
		fmt.Fprintf(&b, "  - %s\n", text.Line(step))
	}
	if !r.Undo && len(r.Changes) > 0 && len(r.Clients) > 0 {
		b.WriteString("\nCommit these files to wire your teammates too. `abumi doctor` tests the wiring, and `abumi setup --undo` takes it out.\n")
	}
	return b.String()
}
