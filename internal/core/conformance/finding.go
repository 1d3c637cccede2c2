package conformance

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"abumi/internal/base/diag"
	"abumi/internal/base/text"
	"abumi/internal/core/conformance/baseline"
	"abumi/internal/core/rule"
	"abumi/internal/core/tree"
)

// Report is the result of a check. Its lists are in order of place, and never nil.
type Report struct {
	Findings  []Finding `json:"findings"`
	Notices   []Notice  `json:"notices"`
	Files     int       `json:"files"`     // how many source files were judged
	Baselined int       `json:"baselined"` // how many violations the baseline excused
	Waived    int       `json:"waived"`    // how many violations waivers excused

	Rules rule.Set  `json:"-"` // that judged
	Code  tree.Tree `json:"-"` // that was judged
}

// Merge adds the report of a check on other files.
func (r *Report) Merge(other *Report) {
	r.Findings, r.Notices = append(r.Findings, other.Findings...), append(r.Notices, other.Notices...)
	r.Files, r.Baselined, r.Waived = r.Files+other.Files, r.Baselined+other.Baselined, r.Waived+other.Waived
	r.sort()
}

// Errors counts the findings that fail a check.
func (r *Report) Errors() int {
	n := 0
	for i := range r.Findings {
		if r.Findings[i].Severity.IsError() {
			n++
		}
	}
	return n
}

// Finding is one broken rule, at one place.
type Finding struct {
	Rule     string        `json:"rule"`
	Severity rule.Severity `json:"severity"`
	File     string        `json:"file"`
	Line     int           `json:"line"`
	Column   int           `json:"column,omitempty"`
	Message  string        `json:"message"`
	Why      string        `json:"why,omitempty"` // the ADR's id and title, or else the rule's description
	Fix      string        `json:"fix"`
	Chain    []Step        `json:"chain,omitempty"` // the imports that make up a chain or a cycle

	// Key stays the same when the violation moves within its file.
	Key baseline.Key `json:"-"`
}

// Step is one import of a chain or a cycle.
type Step struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column,omitempty"`
	Imports string `json:"imports"` // a file, a folder or an outside package
}

// Place returns where the finding is.
func (f Finding) Place() diag.Place { return diag.Place{File: f.File, Line: f.Line, Column: f.Column} }

// Headline gives the place, the rule and what is wrong, on one line.
func (f Finding) Headline() string {
	return text.Line(fmt.Sprintf("%s: %s (%s): %s", f.Place(), f.Rule, f.Severity, f.Message))
}

// Details gives the lines that follow the headline: the chain, the reason and the fix.
func (f Finding) Details() []string {
	var lines []string
	for _, s := range f.Chain {
		if s.Imports == "." {
			s.Imports = "the root package"
		}
		lines = append(lines, text.Line(fmt.Sprintf("via: %s:%d imports %s", s.File, s.Line, s.Imports)))
	}
	if f.Why != "" {
		lines = append(lines, "why: "+f.Why)
	}
	return append(lines, "fix: "+f.Fix)
}

// String gives the headline with the details indented below it.
func (f Finding) String() string { return f.Headline() + "\n  " + strings.Join(f.Details(), "\n  ") }

// Notice is something that breaks no rule, but may keep one from working.
type Notice struct {
	Kind    NoticeKind `json:"kind"`
	File    string     `json:"file"`
	Line    int        `json:"line,omitempty"`
	Message string     `json:"message"`
	Fix     string     `json:"fix,omitempty"`
}

// NoticeKind sorts notices.
type NoticeKind string

// The kinds of notice.
const (
	IdleSelector     NoticeKind = "idle-selector"
	StaleDecision    NoticeKind = "stale-decision"
	StaleBaseline    NoticeKind = "stale-baseline"
	BadWaiver        NoticeKind = "bad-waiver"
	ExpiredWaiver    NoticeKind = "expired-waiver"
	UnusedWaiver     NoticeKind = "unused-waiver"
	NewWaiver        NoticeKind = "new-waiver"
	ChangedRecord    NoticeKind = "changed-record"
	BadSettings      NoticeKind = "bad-settings"
	SkippedFile      NoticeKind = "skipped-file"
	UnresolvedImport NoticeKind = "unresolved-import"
)

// Choices lists the kinds.
func (NoticeKind) Choices() []string {
	return []string{
		string(IdleSelector), string(StaleDecision), string(StaleBaseline), string(BadWaiver), string(ExpiredWaiver),
		string(UnusedWaiver), string(NewWaiver), string(ChangedRecord), string(BadSettings), string(SkippedFile), string(UnresolvedImport),
	}
}

// Place returns what the notice is about.
func (n Notice) Place() diag.Place { return diag.Place{File: n.File, Line: n.Line} }

// String gives the place and the message on one line.
func (n Notice) String() string {
	return text.Line(fmt.Sprintf("%s: %s: %s", n.Place(), n.Kind, n.Message))
}

func (r *Report) notice(kind NoticeKind, at diag.Place, message, fix string) {
	r.Notices = append(r.Notices, Notice{Kind: kind, File: at.File, Line: at.Line, Message: text.Line(message), Fix: text.Line(fix)})
}

func (r *Report) sort() {
	slices.SortFunc(r.Findings, func(a, b Finding) int {
		return cmp.Or(a.Place().Compare(b.Place()), b.Severity.Rank()-a.Severity.Rank(), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message))
	})
	slices.SortFunc(r.Notices, func(a, b Notice) int {
		return cmp.Or(a.Place().Compare(b.Place()), cmp.Compare(a.Message, b.Message))
	})
	r.Notices = slices.Compact(r.Notices)
}
