package adr

import (
	"path"
	"slices"
	"strings"
)

// statusLines returns what a decision says of its status. Since one without a
// status binds, it looks in looser places too before it finds none.
func (doc *document) statusLines() []string {
	if lines := doc.values(statusTopic); len(lines) > 0 {
		return lines
	}
	for i, l := range doc.lines {
		if l.code || i == doc.title || len(l.text) > 300 {
			continue
		}
		if value := doc.looseStatus(i); readsAsStatus(value) {
			return []string{value}
		}
	}
	return nil
}

var (
	// statusLabel matches "Status" where it opens a line or follows another field on it.
	statusLabel = lazyRegexp(`(?i)(?:^|[|·•,;] )[^\pL\x60]*(?:status|ステータス)(?:[^\pL]+|$)`)
	banner      = lazyRegexp(`(?i)^[^\pL]*(?:this (?:adr|decision|record) (?:is|was|has been) (?:now )?)?((?:super[sc]eded|deprecated|rejected|withdrawn|obsolete|draft|proposed)(?:[^\pL\s].*| by .*)?)$`)
	titleMark   = lazyRegexp(`(?i)[\[(（【]\s*(super[sc]eded|deprecated|rejected|withdrawn|obsolete|draft|proposed|wip|廃止|却下|提案中)\s*[\])）】]`)
)

// looseStatus reads "Status - Draft", a label with its value on a later line, or a banner under the title.
func (doc *document) looseStatus(i int) string {
	s := plain(doc.lines[i].text)
	if at := statusLabel().FindStringIndex(s); at != nil {
		if value := s[at[1]:]; value != "" {
			return value
		}
		for _, l := range doc.lines[i+1 : min(i+4, len(doc.lines))] {
			if strings.TrimSpace(l.text) != "" {
				return l.text
			}
		}
	}
	if m := banner().FindStringSubmatch(s); m != nil && i < doc.title+6 && doc.lines[i].heading == 0 &&
		!slices.ContainsFunc(doc.lines[min(doc.title+1, i):i], func(l line) bool { return l.heading > 0 }) {
		return m[1]
	}
	return ""
}

// marks returns the statuses that are put on a decision from outside its text:
// "[Deprecated]" in its title, or a folder such as "rejected".
func marks(file, title string) []string {
	var found []string
	if m := titleMark().FindStringSubmatch(title); m != nil {
		found = append(found, m[1])
	}
	switch folder := strings.ToLower(path.Base(path.Dir(file))); folder {
	case "proposed", "draft", "rejected", "deprecated", "superseded", "obsolete", "archived":
		found = append(found, folder)
	case "drafts":
		found = append(found, "draft")
	}
	return found
}
