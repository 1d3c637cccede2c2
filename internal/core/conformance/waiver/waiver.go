// Package waiver reads the comments that excuse one line from a rule:
//
//	abumi:allow RULE[, RULE…] [until YYYY-MM-DD]: REASON
//
// A waiver covers the line that it ends or, standing alone, the next line of code.
package waiver

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"abumi/internal/base/text"
	"abumi/internal/core/graph"
	"abumi/internal/core/scan"
)

// Waiver is one such comment.
type Waiver struct {
	Line, Column int
	Covers       int // the line that it excuses; past the last if no code follows
	Rules        []string
	Reason       string
	Until        time.Time // its last day; zero if it has none
	Flaw         string    // why it excuses nothing as it is written; "" if it is sound
}

// Expired reports whether the waiver's last day has ended, in UTC.
func (w *Waiver) Expired(now time.Time) bool {
	return !w.Until.IsZero() && !now.Before(w.Until.AddDate(0, 0, 1))
}

// Wording is the same for two waivers that say the same, wherever they stand.
func (w *Waiver) Wording() string {
	return fmt.Sprintf("%q %s %s %s", w.Rules, w.Until, w.Flaw, w.Reason)
}

// Read returns a file's waivers in order. spans is the outline's, in which only
// comments count. For a file that has no outline, see [LineComments].
func Read(src []byte, spans []scan.Span) []Waiver {
	var waivers []Waiver
	var waiting int // how many of the last waivers still look for their line
	offset, number := 0, 0
	for line := range bytes.Lines(src) {
		number++
		var code bool
		var comments []scan.Span
		spans, comments, code = split(src, offset, offset+len(line), spans)
		for _, c := range comments {
			if at := opening(src[c.Start:c.End]); at >= 0 {
				w := parse(string(src[c.Start+at+len(graph.WaiverMark) : c.End]))
				w.Line, w.Column = number, c.Start+at-offset+1
				waivers, waiting = append(waivers, w), waiting+1
			}
		}
		for ; code && waiting > 0; waiting-- {
			waivers[len(waivers)-waiting].Covers = number
		}
		offset += len(line)
	}
	for ; waiting > 0; waiting-- {
		waivers[len(waivers)-waiting].Covers = number + 1
	}
	return waivers
}

// split returns the parts of a line that are comments, whether it has anything
// else, and the spans that go on past it.
func split(src []byte, start, end int, spans []scan.Span) (rest, comments []scan.Span, code bool) {
	// The braces are those that JSX needs around a comment.
	isCode := func(b []byte) bool { return len(bytes.Trim(b, " \t\r\n{}")) > 0 }
	for ; len(spans) > 0 && spans[0].Start < end; spans = spans[1:] {
		if s := spans[0]; s.Comment && s.End > start {
			part := scan.Span{Start: max(s.Start, start), End: min(s.End, end), Comment: true}
			code = code || isCode(src[start:part.Start])
			comments, start = append(comments, part), part.End
		}
		if spans[0].End > end {
			break
		}
	}
	return spans, comments, code || isCode(src[start:end])
}

// opening returns where the mark stands in one line of a comment, or -1. It must
// come first, or first after another tool's remark, so that prose can mention it.
func opening(comment []byte) int {
	at := bytes.Index(comment, []byte(graph.WaiverMark))
	if at < 0 || bytes.HasPrefix(comment, []byte("//\t")) { // the second is an example in Go's documentation
		return -1
	}
	if end := at + len(graph.WaiverMark); end < len(comment) && scan.IsWordByte(comment[end]) {
		return -1
	}
	before := bytes.TrimRight(comment[:at], " \t")
	if len(bytes.Trim(before, " \t/*#;<!-")) == 0 || bytes.HasSuffix(before, []byte(" #")) || bytes.HasSuffix(before, []byte(" //")) {
		return at
	}
	return -1
}

// parse reads what follows the mark.
func parse(rest string) Waiver {
	rest = strings.TrimSuffix(strings.TrimSuffix(strings.TrimSpace(rest), "*/"), "-->")
	head, reason, _ := strings.Cut(rest, ":")
	words := strings.FieldsFunc(head, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
	w := Waiver{Rules: words, Reason: text.Line(reason)}
	if i := slices.IndexFunc(words, func(word string) bool { return strings.EqualFold(word, "until") }); i >= 0 {
		date := strings.Join(words[i+1:], " ")
		var err error
		if w.Until, err = time.Parse(time.DateOnly, date); err != nil {
			w.Flaw = fmt.Sprintf("its end date %q is not a day written as YYYY-MM-DD", text.Clip(date, 40))
		}
		w.Rules = words[:i]
	}
	switch {
	case len(w.Rules) == 0:
		w.Flaw = "it names no rule"
	case w.Reason == "":
		w.Flaw = "it gives no reason after a colon"
	}
	return w
}

// LineComments stands in for the outline of a file in a language that abumi
// does not read, such as a manifest. It knows comments only by how they start.
func LineComments(src []byte) []scan.Span {
	var spans []scan.Span
	offset := 0
	for line := range bytes.Lines(src) {
		for i := range line {
			if (i == 0 || line[i-1] == ' ' || line[i-1] == '\t') && startsComment(line[i:]) {
				spans = append(spans, scan.Span{Start: offset + i, End: offset + len(bytes.TrimRight(line, "\r\n")), Comment: true})
				break
			}
		}
		offset += len(line)
	}
	return spans
}

func startsComment(b []byte) bool {
	return slices.ContainsFunc([]string{"#", "//", "/*", "-- ", "<!--"}, func(mark string) bool { return bytes.HasPrefix(b, []byte(mark)) })
}
