package memory

import (
	"fmt"
	"strings"

	"abumi/internal/base/lists"
	"abumi/internal/base/text"
)

// Markdown words the list.
func (l Listed) Markdown() string {
	if len(l.Memories) == 0 {
		return "No memories.\n"
	}
	var b strings.Builder
	fmt.Fprintf(&b, "%s, newest first. %s\n\n", text.Count(len(l.Memories), "memory"), Caution)
	writeLines(&b, l.Memories, 160)
	if l.More {
		b.WriteString("\nThere are more: raise the limit, or narrow the list.\n")
	}
	return b.String()
}

// Markdown words the memory in full. Each line of its text is quoted.
func (d Detail) Markdown() string {
	var b strings.Builder
	m := d.Memory
	fmt.Fprintf(&b, "%s\n\n%s\n\n", m.Brief(0).heading(), Caution)
	if m.Title != "" {
		fmt.Fprintf(&b, "Title: %s\n\n", text.Quote(m.Title))
	}
	for line := range strings.Lines(m.Content) {
		// Indented, it is a block of literal text to Markdown.
		fmt.Fprintf(&b, "    | %s\n", strings.NewReplacer("\n", "", "\u2028", " ", "\u2029", " ").Replace(line))
	}
	b.WriteString("\n")
	item := func(label string, values ...string) {
		for _, value := range lists.AppendNew(nil, values...) {
			fmt.Fprintf(&b, "- %s: %s\n", label, text.Line(value))
		}
	}
	item("Standing", fmt.Sprintf("freshness %.0f%%, %s, %s, shown to %s", 100*m.Freshness,
		text.Count(m.Confirmations, "confirmation"), text.Count(m.Citations, "citation"), text.Count(d.Served, "session")))
	item("Session", m.Session)
	item("Branch", quoted(m.Branch)...)
	item("Files", strings.Join(quoted(m.Files...), ", "))
	item("Keywords", strings.Join(quoted(m.Keywords...), ", "))
	item("Supersedes", m.Supersedes...)
	for _, link := range m.Links {
		item("Links to", fmt.Sprintf("%s (%s)", text.Quote(link.Target), strings.TrimSpace(link.To+" "+link.ID)))
	}
	for _, link := range m.Backlinks {
		item("Linked from", fmt.Sprintf("%s (%s)", text.Quote(link.Target), link.ID))
	}
	m.Grounds.describe(item)
	if m.Verified != nil {
		item("Verified", fmt.Sprintf("by %s, %s; it does not bind, which takes an ADR", text.Quote(m.Verified.By), text.Date(m.Verified.At)))
	}
	for _, e := range d.History {
		what := fmt.Sprintf("%s, by %s", e.Action, text.Quote(e.By))
		if e.Content != "" {
			what += "; it was " + text.Quote(gist(e.Title, e.Content, 400))
		}
		item(text.Date(e.At), what)
	}
	return b.String()
}

func (g Grounds) describe(item func(label string, values ...string)) {
	item("Evidence", quoted(g.Evidence...)...)
	item("Source", quoted(g.Sources...)...)
	item("Applies to", quoted(g.AppliesTo)...)
	for i, doubt := range g.doubts() {
		sort, answer := "objection", "no answer yet"
		if i >= len(g.Objections) {
			sort = "unverified"
		}
		if doubt.Answer != "" {
			answer = "answered " + text.Quote(doubt.Answer)
		}
		item(fmt.Sprintf("Doubt %d (%s)", i+1, sort), text.Quote(doubt.Text)+"; "+answer)
	}
}

func quoted(texts ...string) []string {
	var all []string
	for _, s := range lists.AppendNew(nil, texts...) {
		all = append(all, text.Quote(s))
	}
	return all
}

// Markdown words the queue.
func (q Queue) Markdown() string {
	if q.Total == 0 {
		return "No memory waits for review.\n"
	}
	var b strings.Builder
	fmt.Fprintf(&b, "%s to review. %s\n\n", text.Count(q.Total, "memory"), Caution)
	for _, w := range q.Memories {
		writeLines(&b, []Memory{w.Memory}, 240)
		for _, reason := range w.Reasons {
			fmt.Fprintf(&b, "  - %s: %s\n", reason, reason.advice())
		}
	}
	if more := q.Total - len(q.Memories); more > 0 {
		fmt.Fprintf(&b, "\n%d more: raise the limit to see them.\n", more)
	}
	return b.String()
}

// Markdown words the map.
func (a Atlas) Markdown() string {
	const most = 200
	var b strings.Builder
	fmt.Fprintf(&b, "- the whole project: %s\n", a.Project.summary())
	for _, r := range a.Elements {
		if r.Memories > 0 {
			fmt.Fprintf(&b, "- %s: %s\n", text.Line(r.ID), r.summary())
		}
	}
	if len(a.Unwritten) > 0 {
		fmt.Fprintf(&b, "\nNobody has written about %s: %s.\n", text.Count(len(a.Unwritten), "element"), text.Some(a.Unwritten, most))
	}
	var pending []string
	for _, e := range a.Edges {
		if e.To == Pending {
			pending = append(pending, text.Quote(text.Clip(e.Target, 80)))
		}
	}
	if len(a.Edges) > 0 {
		fmt.Fprintf(&b, "\n%s among %s.\n", text.Count(len(a.Edges), "link"), text.Count(len(a.Nodes), "memory"))
	}
	if len(pending) > 0 {
		fmt.Fprintf(&b, "Titles that are linked to and not yet written: %s.\n", text.Some(sortedSet(pending), most))
	}
	return b.String()
}

func (r Region) summary() string {
	if r.Memories == 0 {
		return "nothing"
	}
	var parts []string
	for _, kind := range Note.Choices() {
		if n := r.Kinds[kind]; n > 0 {
			parts = append(parts, text.Count(n, kind))
		}
	}
	summary := strings.Join(parts, ", ")
	if r.Verified > 0 {
		summary += fmt.Sprintf(" (%d verified)", r.Verified)
	}
	if summary += "; latest " + text.Date(r.Latest); r.Gone {
		summary += "; the model no longer has this element"
	}
	return summary
}

// Markdown words the result.
func (w Withdrawn) Markdown() string {
	var b strings.Builder
	fmt.Fprintf(&b, "Retired %s.\n", text.Count(len(w.Retired), "memory"))
	writeLines(&b, w.Retired, 120)
	if len(w.Restored) > 0 {
		fmt.Fprintf(&b, "\nRestored %s that the session had superseded.\n", text.Count(len(w.Restored), "memory"))
		writeLines(&b, w.Restored, 120)
	}
	return b.String()
}

// Markdown words the result.
func (r Reindexed) Markdown() string {
	return strings.TrimSpace(fmt.Sprintf("Indexed %s, and embedded %d.\n%s", text.Count(r.Memories, "memory"), r.Embedded, r.Notice))
}
