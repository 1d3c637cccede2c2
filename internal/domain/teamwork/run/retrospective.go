package run

import (
	"fmt"

	"abumi/internal/base/text"
)

// Retrospective is what a run says about its own harness.
type Retrospective struct {
	Gates       []Catch      `json:"gates"`
	Loops       Loops        `json:"loops" jsonschema:"Of all steps together."`
	Cost        Cost         `json:"cost"`
	Escalations []Escalation `json:"escalations"`
	Flags       []string     `json:"flags" jsonschema:"What to look at in the team file."`
}

// Catch says how often a check stopped the work.
type Catch struct {
	Step   string `json:"step"`
	Check  string `json:"check"`
	Runs   int    `json:"runs"`
	Caught int    `json:"caught"`
}

// fewEscalations are never too many, however short the team.
const fewEscalations = 2

func (s *State) retrospective() Retrospective {
	r := Retrospective{Cost: s.Cost, Escalations: s.Escalations}
	for i := range s.Steps() {
		l := &s.Lanes[i]
		r.Loops = Loops{r.Loops.A + l.Loops.A, r.Loops.B + l.Loops.B, r.Loops.C + l.Loops.C}
		for _, c := range l.Gate {
			r.Gates = append(r.Gates, Catch{Step: l.ID, Check: c.Check, Runs: c.Runs, Caught: c.Failures})
		}
	}
	switch n := len(s.Escalations); {
	case n > max(fewEscalations, len(s.Steps())):
		r.Flags = append(r.Flags, fmt.Sprintf("Too many escalations: %d in %s. Widen what the agents may decide alone, or make their tasks clearer.", n, text.Count(len(s.Steps()), "step")))
	case n == 0 && s.Whole().Stage != Inspecting:
		r.Flags = append(r.Flags, "No escalation at all. Check that the gates and what the agents may decide alone are not too loose.")
	}
	return r
}

// Markdown words the retrospective.
func (r Retrospective) Markdown() string {
	var page text.Page
	page.Title("Retrospective")
	page.List("", []string{
		fmt.Sprintf("Loops: A %d (own fixes), B %d (peer reviews), C %d (sent back from the review of the whole)", r.Loops.A, r.Loops.B, r.Loops.C),
		"Cost: " + r.Cost.String(),
		fmt.Sprintf("Escalations: %d", len(r.Escalations)),
	})
	page.List("Gates", text.Strings(r.Gates))
	page.List("Escalations", text.Strings(r.Escalations))
	page.List("To look at", r.Flags)
	return page.String()
}

// String says what the check caught.
func (c Catch) String() string {
	caught := "nothing"
	if c.Caught > 0 {
		caught = text.Count(c.Caught, "failure")
	}
	return fmt.Sprintf("%s, %s: caught %s in %s", c.Step, c.Check, caught, text.Count(c.Runs, "run"))
}

// String gives the place and the cause.
func (e Escalation) String() string {
	return fmt.Sprintf("%s: %s (%s)", Step{ID: e.Step}.Name(), e.Cause, e.Question)
}
