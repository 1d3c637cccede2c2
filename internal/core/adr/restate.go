package adr

import (
	"slices"
	"strings"
	"unicode"

	"abumi/internal/base/fault"
	"abumi/internal/base/text"
)

// Restate returns the file of a decision with another status in it, and nothing else changed.
// successor, which may be nil, is the decision that supersedes it. It writes nothing.
func (l *Log) Restate(d *Decision, status Status, successor *Decision) ([]byte, error) {
	data, err := l.tree.Read(d.Path)
	if err != nil {
		return nil, err
	}
	content, form := text.Open(data)
	content, ok := restate(content, d, status, successor)
	if !ok {
		return nil, fault.Invalid.Errorf("the status of %s is written in a way that abumi cannot change safely: a person can edit it", d.Path)
	}
	// Front matter wins, but a reader sees the text, which may give the status again.
	if front, _ := readFrontMatter(content); front != "" {
		if shown := parse(d.Path, []byte(content[len(front):])); len(shown) == 1 && shown[0].Status != status && readsAsStatus(shown[0].RawStatus) {
			body, _ := restate(content[len(front):], shown[0], status, successor)
			content = front + body
		}
	}
	return form.Encode(content), nil
}

// restate returns content as it is, and false, if no edit reads back as that status.
func restate(content string, d *Decision, status Status, successor *Decision) (string, bool) {
	before := parse(d.Path, []byte(content))
	at := slices.IndexFunc(before, func(other *Decision) bool { return other.Line == d.Line })
	word := new(style).word(status, d.RawStatus)
	if successor != nil && strings.ContainsFunc(word, isUnspaced) {
		word += "（" + successor.ID + " により置換）"
	} else if successor != nil {
		word += " by " + successor.ID
	}
	for candidate := range restatements(strings.SplitAfter(content, "\n"), d, word) {
		after := parse(d.Path, []byte(candidate))
		if at >= 0 && len(after) == len(before) && after[at].Status == status && after[at].Title == d.Title && readsAsStatus(after[at].RawStatus) {
			return candidate, true
		}
	}
	return content, false
}

// restatements yields the file with word in each place where its status may stand, the smallest edit first.
func restatements(lines []string, d *Decision, word string) func(func(string) bool) {
	const mostTries = 40
	with := func(i int, line string) string {
		return strings.Join(lines[:i], "") + line + strings.Join(lines[i+1:], "")
	}
	return func(yield func(string) bool) {
		if d.RawStatus == "" {
			if i := d.Line - 1; i >= 0 && i < len(lines) {
				if i+1 < len(lines) && isRule(strings.TrimSpace(lines[i+1])) {
					i++ // the title is underlined
				}
				yield(with(i, strings.TrimSuffix(lines[i], "\n")+"\n\nStatus: "+word+"\n"))
			}
			return
		}
		old := strings.TrimFunc(strings.Fields(d.RawStatus)[0], func(r rune) bool { return !unicode.IsLetter(r) })
		tries := 0
		for i, line := range lines {
			start := strings.Index(line, old)
			if start < 0 || old == "" {
				continue
			}
			end := len(line)
			if n := strings.IndexAny(line[start:], "|\"'*\r\n"); n >= 0 {
				end = start + len(strings.TrimRight(line[start:start+n], " "))
			}
			if tries++; tries > mostTries || !yield(with(i, line[:start]+word+line[end:])) {
				return
			}
		}
	}
}
