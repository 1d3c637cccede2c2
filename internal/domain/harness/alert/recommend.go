package alert

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"abumi/internal/core/record"
	"abumi/internal/core/rule"
	"abumi/internal/domain/architecture/change"
	"abumi/internal/domain/project"
)

// How many alerts of one rule in a month lead to a recommendation.
const (
	blocksForEarlierGate = 3
	warningsForBlocking  = 5
)

// The kinds of recommendation.
const earlierGate, toBlock = "earlier-gate", "block"

// Recommendation is a way to tighten a rule that agents keep breaking, or a gate that they keep failing.
type Recommendation struct {
	Rule    string `json:"rule"`
	Kind    string `json:"kind" enum:"earlier-gate,block"`
	Message string `json:"message"`
	Team    string `json:"team,omitempty" jsonschema:"For a gate, the team whose file a person edits. No change request is drafted."`

	edit change.Operation
}

// String gives the rule and the advice.
func (r Recommendation) String() string { return r.Rule + ": " + r.Message }

// ByHand reports whether no change request can carry it out.
func (r Recommendation) ByHand() bool { return r.Team != "" }

// draftable returns the recommendations that change requests can carry out.
func (s Summary) draftable() []Recommendation {
	return slices.DeleteFunc(slices.Clone(s.Recommendations), Recommendation.ByHand)
}

// recommend leaves alone what the record does already, a rule that it no longer has, and the guard's own.
func recommend(rec *record.Record, v Violation) []Recommendation {
	r := rec.Rules.Named(v.Rule)
	if r == nil || strings.HasPrefix(v.Rule, "[") {
		return nil
	}
	var found []Recommendation
	if v.Blocks >= blocksForEarlierGate && !r.First {
		found = append(found, Recommendation{
			Rule: r.Name, Kind: earlierGate, Message: fmt.Sprintf("it blocked %d times, so put it first in briefings and plans", v.Blocks),
			edit: change.Operation{Op: change.ChangeRule, Rule: r.Name, Definition: "first: true"},
		})
	}
	blocking := rule.Critical
	if rec.Config.Guard == record.BlockHigh {
		blocking = rule.High
	}
	if v.Warnings >= warningsForBlocking && !r.Severity.AtLeast(blocking) {
		message := fmt.Sprintf("it warned %d times, so raise it to %s, at which the guard blocks", v.Warnings, blocking)
		if rec.Config.Guard == record.BlockOff {
			message += " once it is turned on"
		}
		found = append(found, Recommendation{
			Rule: r.Name, Kind: toBlock, Message: message,
			edit: change.Operation{Op: change.ChangeRule, Rule: r.Name, Severity: string(blocking)},
		})
	}
	return found
}

// Propose is [Summarize], with one change request for each rule that has recommendations. Asking again makes no more.
func Propose(ctx context.Context, p *project.Project, month, author string) (Summary, error) {
	s, err := Summarize(ctx, p, month)
	for rest := s.draftable(); len(rest) > 0 && err == nil; {
		name := rest[0].Rule
		draft := change.Draft{Title: "Tighten the rule " + name, Source: change.FromAlerts, Author: author, Reason: "Agents kept breaking it in " + s.Month + "."}
		for ; len(rest) > 0 && rest[0].Rule == name; rest = rest[1:] {
			edit := rest[0].edit
			edit.Why = rest[0].Message
			draft.Operations = append(draft.Operations, edit)
		}
		var proposed change.Proposed
		proposed, err = change.Propose(ctx, p, draft)
		s.Drafts = append(s.Drafts, proposed)
	}
	return s, err
}
