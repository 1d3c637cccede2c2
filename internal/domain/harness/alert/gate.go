package alert

import (
	"fmt"
	"strings"

	"abumi/internal/base/diag"
	"abumi/internal/base/text"
	"abumi/internal/core/team"
	"abumi/internal/core/tree"
)

const gatePrefix = "[gate] "

// OfGate returns what stands for the rule in the alerts of a gate's check.
func OfGate(team, step, check string) string {
	return gatePrefix + team + "/" + step + " " + text.Quote(text.Clip(check, 120))
}

// recommendGate advises on a check that keeps failing, as its team now has it.
func recommendGate(files tree.Tree, v Violation) []Recommendation {
	if v.Blocks < blocksForEarlierGate && v.Warnings < warningsForBlocking {
		return nil
	}
	t, step, check := findCheck(files, v.Rule)
	if check == nil {
		return nil
	}
	var found []Recommendation
	advise := func(kind string, at diag.Place, message string) {
		where := fmt.Sprintf("%s:%d", at.File, at.Line)
		if t.Source.File == "" {
			where = fmt.Sprintf("the copy that `abumi team new %s --from %[1]s` writes", t.Name)
		}
		found = append(found, Recommendation{Rule: v.Rule, Kind: kind, Team: t.Name, Message: message + ", in " + where})
	}
	if v.Blocks >= blocksForEarlierGate {
		how, at := "a step before "+step.ID+" that prepares for it", step.At
		for i := range t.Steps {
			if earlier := &t.Steps[i]; len(step.Needs) > 0 && earlier.ID == step.Needs[0].Text {
				how, at = "a check in the gate of step "+earlier.ID, earlier.At
			}
		}
		advise(earlierGate, at, fmt.Sprintf("it blocked %d times, so catch its cause earlier, with %s", v.Blocks, how))
	}
	if v.Warnings >= warningsForBlocking && check.Severity != team.Block {
		advise(toBlock, check.At, fmt.Sprintf("it warned %d times, so give it severity: block", v.Warnings))
	}
	return found
}

// findCheck returns the check that [OfGate] has named, or nil if no sound team has it any more.
func findCheck(files tree.Tree, rule string) (*team.Team, *team.Step, *team.Check) {
	name, _, _ := strings.Cut(strings.TrimPrefix(rule, gatePrefix), "/")
	source, err := team.Find(files, name)
	if err != nil {
		return nil, nil, nil
	}
	t, err := team.Parse(source)
	for i := 0; err == nil && i < len(t.Steps); i++ {
		step := &t.Steps[i]
		for j := range step.Gate {
			if OfGate(name, step.ID, step.Gate[j].Check) == rule {
				return t, step, &step.Gate[j]
			}
		}
	}
	return nil, nil, nil
}
