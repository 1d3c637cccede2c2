package change

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"abumi/internal/base/lists"
	"abumi/internal/base/text"
	"abumi/internal/core/conformance"
)

// Summary is a request without its operations.
type Summary struct {
	ID         string    `json:"id"`
	Status     Status    `json:"status" enum:"draft,approved,rejected,replaced"`
	Title      string    `json:"title"`
	Source     Source    `json:"source" enum:"proposal,session,drift,commits,alerts"`
	Author     string    `json:"author"`
	Branch     string    `json:"branch,omitempty"`
	CreatedAt  time.Time `json:"createdAt"`
	Operations int       `json:"operations"`
	Verdict    *Verdict  `json:"verdict,omitempty"`
}

// Summary returns the request as lists show it.
func (r *Request) Summary() Summary {
	return Summary{r.ID, r.Status, r.Title, r.Source, r.Author, r.Branch, r.CreatedAt, len(r.Operations), r.Verdict}
}

// String gives the summary on one line.
func (s Summary) String() string {
	line := fmt.Sprintf("%s (%s) %s: %s by %s, %s", s.ID, s.Status, text.Quote(s.Title), text.Count(s.Operations, "edit"), s.Author, text.Date(s.CreatedAt))
	if s.Branch != "" {
		line += ", on " + s.Branch
	}
	if s.Status == Rejected {
		line += fmt.Sprintf("; %s said %s", s.Verdict.By, text.Quote(text.Clip(s.Verdict.reason(), 200)))
	}
	return line
}

// Listing is change requests, the newest first.
type Listing struct {
	Requests []Summary `json:"changeRequests"`
	Status   Status    `json:"status,omitempty" jsonschema:"The one that was asked for."`
}

// Markdown gives a line to each.
func (l Listing) Markdown() string {
	var page text.Page
	page.List("", text.Strings(l.Requests))
	switch {
	case len(l.Requests) > 0:
	case l.Status == Open:
		page.Paragraph("No change request is waiting.")
	default:
		page.Paragraph("There are no such change requests.")
	}
	return page.String()
}

func (v *Verdict) reason() string { return cmp.Or(v.Reason, "no reason was given") }

// standing says in a sentence where the request stands.
func (r *Request) standing() string {
	v := r.Verdict
	switch {
	case r.Status == Open:
		return fmt.Sprintf("Nothing changes until a person approves it: `abumi change show %s`, then `abumi change approve %[1]s`.", r.ID)
	case r.Status == Rejected:
		return fmt.Sprintf("%s rejected it on %s: %s.", v.By, text.Date(v.At), text.Quote(v.reason()))
	case r.Status == Replaced:
		return "It was closed as outdated. " + v.Reason
	case v.Branch != "":
		return fmt.Sprintf("%s approved it on %s, as commit %.12s of the branch %s.", v.By, text.Date(v.At), v.Commit, v.Branch)
	}
	return fmt.Sprintf("%s approved it on %s.", v.By, text.Date(v.At))
}

// edits lists the first operations with their evidence, and counts the rest.
func (r *Request) edits(most int) []string {
	var lines []string
	for _, o := range lists.First(r.Operations, most) {
		line := o.String()
		if o.Why != "" {
			line += " (" + o.Why + ")"
		}
		lines = append(lines, line)
	}
	if more := len(r.Operations) - most; more > 0 {
		lines = append(lines, "and "+text.Count(more, "more edit"))
	}
	return lines
}

// Markdown says what came of the draft.
func (p Proposed) Markdown() string {
	var page text.Page
	switch r := p.Request; {
	case r == nil:
	case p.Repeated:
		page.Paragraph("The change request " + r.ID + " asked for this already, so no new one was drafted. " + r.standing())
	default:
		page.Paragraph("Drafted the change request " + r.ID + ".")
		page.List("", r.edits(20))
		page.List("Warnings", r.Warnings)
		page.Paragraph(r.standing())
	}
	for _, notice := range p.Notices {
		page.Paragraph(notice)
	}
	return page.String()
}

// Markdown gives the review. It also serves as the body of a pull request.
func (v Review) Markdown() string {
	r := &v.Request
	var page text.Page
	page.Title(inert(r.Title))
	origin := fmt.Sprintf("%s (%s), drafted by %s on %s", r.ID, r.Status, r.Author, text.Date(r.CreatedAt))
	if r.Commit != "" {
		origin += fmt.Sprintf(" at %.12s", r.Commit)
	}
	if r.Branch != "" {
		origin += " of " + r.Branch
	}
	page.Paragraph(inert(origin) + ". Reason: " + inert(text.Quote(r.Reason)))
	if r.Status != Open {
		page.Paragraph(r.standing())
	}
	if v.Stale != "" {
		page.Paragraph("**Stale:** the record has moved under this draft, so it cannot be approved: " + inert(v.Stale))
	}
	list := func(heading string, items []string) {
		shown := make([]string, len(items))
		for i, item := range items {
			shown[i] = inert(item)
		}
		page.List(heading, shown)
	}
	list("Warnings", r.Warnings)
	list("Edits", r.edits(200))
	page.Append("## Diff\n" + text.Fence("diff", v.Diff))
	if v.Check != nil {
		list("Effect on `abumi check`", v.Check.lines())
	}
	return page.String()
}

// inert puts a line in code marks if a pull request would make HTML, a link or a mention of it.
// An open HTML comment, for one, would hide the diff from its reviewer.
func inert(s string) string {
	if s = text.Line(s); !strings.ContainsAny(s, "<@`") && !strings.Contains(s, "](") {
		return s
	}
	longest := 0
	for run := range strings.FieldsFuncSeq(s, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	marks := strings.Repeat("`", longest+1)
	return marks + " " + s + " " + marks
}

func (e *Effect) lines() []string {
	const most = 20
	if len(e.Added)+len(e.Removed) == 0 {
		return []string{"None: it finds the same before and after."}
	}
	lines := []string{fmt.Sprintf("%s would be added and %d removed. Errors: %d now, %d after.",
		text.Count(len(e.Added), "finding"), len(e.Removed), e.ErrorsBefore, e.ErrorsAfter)}
	list := func(label string, findings []conformance.Finding) {
		for _, f := range lists.First(findings, most) {
			lines = append(lines, label+f.Headline())
		}
	}
	list("Added: ", e.Added)
	list("Removed: ", e.Removed)
	return lines
}

// Markdown says what was done.
func (d Decided) Markdown() string {
	var page text.Page
	if d.Repeated {
		page.Paragraph(fmt.Sprintf("%s was %s already, and nothing was done. %s", d.Request.ID, d.Request.Status, d.Request.standing()))
	} else {
		page.Paragraph(d.Request.ID + ": " + d.Request.standing())
	}
	page.List("Files changed", d.Files)
	return page.String()
}
