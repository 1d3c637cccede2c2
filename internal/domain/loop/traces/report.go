package traces

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"abumi/internal/adapter/trace"
	"abumi/internal/base/text"
)

// spell words a duration in the unit that suits it.
func spell(micros int64) string {
	switch d := time.Duration(micros) * time.Microsecond; {
	case d < time.Second:
		return fmt.Sprintf("%.1f ms", float64(micros)/1e3)
	case d < time.Minute:
		return fmt.Sprintf("%.2f s", d.Seconds())
	default:
		return d.Round(time.Second).String()
	}
}

// Markdown lists the traces.
func (l Listing) Markdown() string {
	if len(l.Traces) == 0 {
		return "No traces yet. An agent's first call or work session makes one.\n"
	}
	var lines []string
	for _, t := range l.Traces {
		lines = append(lines, t.ID+" "+t.describe())
	}
	var page text.Page
	page.List("", lines)
	page.Paragraph("`abumi trace ID` shows one.")
	return page.String()
}

func (s Summary) describe() string {
	facts := []string{text.Quote(text.Clip(s.Title, 80))}
	if s.Agent != "" {
		facts[0] += " by " + text.Quote(s.Agent)
	}
	facts = append(facts, s.Start.UTC().Format("2006-01-02 15:04 UTC"), spell(s.Micros), text.Count(s.SpanCount, "span"))
	if s.Errors > 0 {
		facts = append(facts, fmt.Sprint(s.Errors, " failed or refused"))
	}
	if s.InputTokens+s.OutputTokens > 0 {
		facts = append(facts, fmt.Sprintf("%d tokens in and %d out", s.InputTokens, s.OutputTokens))
	}
	if s.Open {
		facts = append(facts, "still open")
	}
	return strings.Join(facts, ", ")
}

// Markdown draws the tree and the breakdown.
func (t Trace) Markdown() string {
	var page text.Page
	page.Title("Trace " + t.ID)
	page.Paragraph(t.describe() + ". Its trace id is " + t.TraceID + ".")
	var shown []Span
	for i, s := range t.Spans {
		if holdsOthers := i+1 < len(t.Spans) && t.Spans[i+1].Depth > s.Depth; holdsOthers || !s.slight() {
			shown = append(shown, s)
		}
	}
	page.Append(text.Fence("", tree(shown, t.Start)))
	if hidden := len(t.Spans) - len(shown); hidden > 0 {
		page.Paragraph(fmt.Sprintf("The tree hides %s of input check, set-up and return that took under a millisecond. Ask for texts to see all.", text.Count(hidden, "span")))
	}
	if t.LeftOut > 0 {
		page.Paragraph(fmt.Sprintf("The tree leaves out the last %s. The breakdown counts them.", text.Count(t.LeftOut, "span")))
	}
	page.Append("## Where the time went\n")
	page.Append(text.Fence("", t.Breakdown.table(t.Kind)))
	return page.String()
}

// slight reports whether a span is one of those round every call, and has nothing to show.
func (s Span) slight() bool {
	stage := s.Layer == trace.InputCheck || s.Layer == trace.Return || s.Layer == trace.Setup
	return stage && s.Status == OK && s.Micros < 1000 && s.Output == ""
}

func tree(spans []Span, start time.Time) string {
	var out strings.Builder
	const columns = "%10s %10s  %-20s  %s\n"
	fmt.Fprintf(&out, columns, "at", "took", "layer", "span")
	last := map[trace.SpanID]trace.SpanID{}
	for _, s := range spans {
		last[s.Parent] = s.ID
	}
	rails := map[trace.SpanID]string{} // what is drawn to the left of the spans inside each
	for _, s := range spans {
		branch, rail, layer := "├ ", "│ ", string(s.Layer)
		if s.Depth == 0 {
			branch, rail, layer = "", "", ""
		} else if last[s.Parent] == s.ID {
			branch, rail = "└ ", "  "
		}
		rails[s.ID] = rails[s.Parent] + rail
		fmt.Fprintf(&out, columns, spell(s.Offset), spell(s.Micros), layer, rails[s.Parent]+branch+s.headline(start))
		for i, body := range []string{s.Input, s.Output} {
			if body != "" {
				fmt.Fprintf(&out, columns, "", "", "", rails[s.ID]+[]string{"  in: ", "  out: "}[i]+text.Clip(text.Line(body), 160))
			}
		}
	}
	return out.String()
}

func (s Span) headline(start time.Time) string {
	var notes []string
	if s.Model != "" {
		notes = append(notes, fmt.Sprintf("%s, %d tokens in and %d out", s.Model, s.InputTokens, s.OutputTokens))
	}
	if repeats := s.Attributes["repeats"]; repeats != "" {
		notes = append(notes, "the last of "+repeats)
	}
	for i, at := range []time.Time{s.Produced, s.Collected, s.Shown} {
		if !at.IsZero() {
			notes = append(notes, []string{"produced", "collected", "shown"}[i]+" at "+spell(at.Sub(start).Microseconds()))
		}
	}
	if note := cmp.Or(text.Clip(text.Line(s.Error), 120), map[Status]string{Open: "open", Unanswered: noAnswer}[s.Status]); note != "" {
		notes = append(notes, note)
	}
	if len(notes) == 0 {
		return text.Line(s.Name)
	}
	return text.Line(s.Name + " (" + strings.Join(notes, "; ") + ")")
}

// table gives every microsecond, so that the column adds up as it is printed.
func (b Breakdown) table(kind string) string {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	width := len(fmt.Sprint(b.Total / 1000))
	row := func(name string, micros int64) {
		fmt.Fprintf(table, "%s\t%*d.%03d ms\t%5.1f%%\n", name, width, micros/1000, micros%1000, 100*float64(micros)/float64(max(b.Total, 1)))
	}
	for _, share := range b.Layers {
		row(string(share.Layer), share.Micros)
	}
	if kind == ofRun {
		row("between steps", b.Between)
	} else {
		row("between calls (the agent's own time)", b.Between)
	}
	if b.Person > 0 {
		row("total at work", b.Total-b.Person)
		row(string(trace.Person), b.Person)
	}
	row("total", b.Total)
	_ = table.Flush() // into memory
	return out.String()
}
