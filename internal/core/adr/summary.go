package adr

import (
	"strings"
	"unicode/utf8"

	"abumi/internal/base/text"
)

const (
	summaryEnough = 120 // bytes after which no further sentence is begun
	summaryMost   = 320 // characters
)

// summary returns the opening of the section that comes closest to stating the decision.
func (doc *document) summary() string {
	for _, t := range []topic{decisionTopic, designTopic, contextTopic} {
		if i := doc.heading(t); i >= 0 {
			if s := opening(section(doc.lines, i)); s != "" {
				return s
			}
		}
		if v := doc.fields[t]; len(v) > 0 {
			return sentences(text.Line(plain(v[0])))
		}
	}
	var rest []line
	for _, l := range doc.lines {
		if l.heading > 0 && topicOf(l.text) == linksTopic {
			break
		}
		if label, _, ok := cutField(l.text); l.heading == 0 && (!ok || len(label) > 20) && !readsAsStatus(l.text) {
			rest = append(rest, l)
		}
	}
	return opening(rest)
}

// opening returns the first sentences of some lines. A lead-in that ends in a
// colon takes what follows with it, and a subheading counts as a lead-in.
func opening(lines []line) string {
	var b strings.Builder
	for _, l := range lines {
		s := plain(unlisted(l.text))
		item := l.heading == 0 && unlisted(l.text) != strings.TrimLeft(strings.TrimSpace(l.text), "> ")
		switch sofar := b.String(); {
		case b.Len() > 4*summaryMost, s == "" && endsSentence(sofar), l.heading > 0 && sofar != "" && !strings.HasSuffix(sofar, ":"):
			return sentences(text.Line(sofar))
		case s == "", l.code, isRule(s), strings.HasPrefix(s, "|"), strings.HasPrefix(l.text, ">") && sofar == "":
			continue
		case item && sofar != "" && !endsSentence(sofar) && !strings.ContainsAny(sofar[len(sofar)-1:], ":,;"):
			b.WriteString(";")
		}
		if b.Len() > 0 {
			b.WriteString(" ")
		}
		if l.heading > 0 {
			s = strings.TrimRight(strings.TrimLeft(s, "0123456789. "), ":") + ":"
		}
		b.WriteString(s)
	}
	return sentences(text.Line(b.String()))
}

func endsSentence(s string) bool {
	last, _ := utf8.DecodeLastRuneInString(s)
	return strings.ContainsRune(".!?。", last)
}

// sentences cuts s after the first sentence that takes it past summaryEnough.
func sentences(s string) string {
	for i, r := range s {
		if i < summaryEnough {
			continue
		}
		if r == '。' || r == '.' && i+2 < len(s) && s[i+1] == ' ' && 'A' <= s[i+2] && s[i+2] <= 'Z' {
			s = s[:i+utf8.RuneLen(r)]
			break
		}
	}
	return text.Clip(s, summaryMost)
}
