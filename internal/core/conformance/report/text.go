// Package report writes the result of a check for people, models and CI services.
//
// Paths, messages and source lines come from the repository, so each format keeps them as plain text.
package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"unicode"

	"abumi/internal/base/text"
	"abumi/internal/core/conformance"
	"abumi/internal/core/rule"
)

// mostNotices is how many notices of one kind are shown to a reader. JSON has them all.
const mostNotices = 10

// Summary says on one line how the check went.
func Summary(r *conformance.Report) string {
	s := "No findings"
	if errors := r.Errors(); len(r.Findings) > 0 {
		s = text.Count(errors, "error") + " and " + text.Count(len(r.Findings)-errors, "warning")
	}
	s += fmt.Sprintf(" in %s, by %s", text.Count(r.Files, "file"), text.Count(len(r.Rules), "rule"))
	if r.Baselined > 0 {
		s += fmt.Sprintf("; %d in the baseline", r.Baselined)
	}
	if r.Waived > 0 {
		s += fmt.Sprintf("; %d waived", r.Waived)
	}
	return s + "."
}

// fewNotices returns the first notices of each kind, and a sentence for each kind that has more.
func fewNotices(r *conformance.Report) (shown []conformance.Notice, more []string) {
	counts := map[conformance.NoticeKind]int{}
	for _, n := range r.Notices {
		if counts[n.Kind]++; counts[n.Kind] <= mostNotices {
			shown = append(shown, n)
		}
	}
	for _, kind := range conformance.NoticeKind("").Choices() {
		if n := counts[conformance.NoticeKind(kind)] - mostNotices; n > 0 {
			more = append(more, fmt.Sprintf("%d more of %s: `abumi check --json` lists them", n, kind))
		}
	}
	return shown, more
}

// palette colours text for a terminal. The false one leaves it plain.
type palette bool

func (p palette) paint(code, s string) string {
	if !p {
		return s
	}
	return "\x1b[" + code + "m" + s + "\x1b[0m"
}

func (p palette) headline(f conformance.Finding) string {
	const red, yellow = "1;31", "1;33"
	if f.Severity.AtLeast(rule.High) {
		return p.paint(red, f.Headline())
	}
	return p.paint(yellow, f.Headline())
}

// Text writes each finding with its line of source, and then the notices.
func Text(w io.Writer, r *conformance.Report, colour bool) error {
	const faint = "2"
	out, p := bufio.NewWriter(w), palette(colour)
	sourceLine := conformance.LineReader(r.Code)
	for _, f := range r.Findings {
		fmt.Fprintln(out, p.headline(f))
		// A finding without a column at the first line is about the whole file.
		if line := sourceLine(f.File, f.Line); line != "" && (f.Column > 0 || f.Line > 1) {
			fmt.Fprintf(out, "  %s %s\n", p.paint(faint, fmt.Sprintf("%d |", f.Line)), printable(line))
		}
		fmt.Fprintf(out, "  %s\n\n", strings.Join(f.Details(), "\n  "))
	}
	shown, more := fewNotices(r)
	for _, n := range shown {
		fmt.Fprintf(out, "%s\n  %s\n", n, p.paint(faint, "fix: "+n.Fix))
	}
	for _, sentence := range more {
		fmt.Fprintln(out, sentence)
	}
	return out.Flush()
}

// printable keeps a line's spacing, and nothing that a terminal would obey.
func printable(line string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, text.Clip(line, 160))
}
