package guard

import (
	"context"
	"slices"
	"strings"

	"abumi/internal/base/text"
	"abumi/internal/core/conformance"
	"abumi/internal/domain/harness/alert"
)

// list words the first few findings, and counts the rest.
func list(findings []conformance.Finding) string {
	const most = 8
	lines := text.Strings(findings[:min(len(findings), most)])
	if len(findings) > most {
		lines = append(lines, "and "+text.Count(len(findings)-most, "more finding")+": `abumi check` shows all")
	}
	return strings.Join(lines, "\n")
}

// perRule keeps one finding for each rule and file, so that one write counts once against a rule.
func perRule(findings []conformance.Finding) []conformance.Finding {
	seen := map[[2]string]bool{}
	return slices.DeleteFunc(slices.Clone(findings), func(f conformance.Finding) bool {
		key := [2]string{f.Rule, f.File}
		defer func() { seen[key] = true }()
		return seen[key]
	})
}

// remember adds an issue, and forgets the oldest of its kind once there are too many to read on every event.
func (s *site) remember(i issue) {
	most := 32
	if i.Landed {
		most = 200
	}
	s.memo.Open = append(s.memo.Open, i)
	for at, old := range slices.Backward(s.memo.Open) {
		if old.Landed != i.Landed {
			continue
		}
		if most--; most < 0 {
			s.memo.Open = slices.Delete(s.memo.Open, at, at+1)
			return
		}
	}
}

func (s *site) isOpen(f conformance.Finding) bool {
	return slices.ContainsFunc(s.memo.Open, func(i issue) bool { return i.Landed && i.Key == f.Key })
}

// open notes findings that are in the work tree, or about to be. Those of one rule and file share an alert.
func (s *site) open(ctx context.Context, findings []conformance.Finding, unsure bool) {
	alerts := map[[2]string]alert.Alert{}
	for _, f := range perRule(findings) {
		action := alert.Warned
		if s.blocks(f) && !unsure {
			action = alert.Blocked
		}
		alerts[[2]string{f.Rule, f.File}] = s.raise(ctx, f.Rule, f.Severity, f.File, action)
	}
	for _, f := range findings {
		s.remember(issue{Alert: alerts[[2]string{f.Rule, f.File}], Key: f.Key, Landed: true, Unsure: unsure})
	}
}

// worked notes that the agent has written these files, which settles the writes to them that were refused.
func (s *site) worked(files []string) {
	for i := range s.memo.Open {
		s.memo.Open[i].Worked = true
	}
	s.settle(func(i issue) bool { return !i.Landed && slices.Contains(files, i.Alert.File) })
}

// settle closes the issues that are gone. An alert is resolved once all its issues are.
func (s *site) settle(gone func(issue) bool) {
	var closed, left []issue
	for _, i := range s.memo.Open {
		if gone(i) {
			closed = append(closed, i)
		} else {
			left = append(left, i)
		}
	}
	s.memo.Open = left
	for _, i := range closed {
		if !slices.ContainsFunc(left, func(other issue) bool { return other.Alert.ID == i.Alert.ID }) {
			i.Alert.Resolved, i.Alert.Person = i.Worked, i.Alert.Person || !i.Worked
			s.alerts = append(s.alerts, i.Alert)
		}
	}
}

// personSpoke notes a prompt that came while the agent stood before a block.
func (s *site) personSpoke() {
	for i := range s.memo.Open {
		if a := &s.memo.Open[i].Alert; a.Action == alert.Blocked && !a.Person {
			a.Person = true
			s.alerts = append(s.alerts, *a)
		}
	}
}
