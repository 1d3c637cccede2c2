package adr

import (
	"cmp"
	"path"
	"strings"
)

// statusLines returns what a decision says of its status. Since one without a
// status binds, it looks in looser places too before it finds none.
func (doc *document) statusLines() []string {
	if lines := doc.values(statusTopic); len(lines) > 0 {
		return lines
	}
	underTitle := true
	for i, l := range doc.lines {
		if l.code || i == doc.title || l.text == "" || len(l.text) > 300 {
			continue
		}
		if value := doc.looseField(i); readsAsStatus(value) {
			return []string{value}
		}
		if underTitle = underTitle && l.heading == 0 && i < doc.title+6; underTitle {
			if m := banner().FindStringSubmatch(plain(l.text)); m != nil {
				return m[1:]
			}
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

// looseField reads "Status - Draft" on line i, or the label alone with its value on a later line.
func (doc *document) looseField(i int) string {
	s := doc.lines[i].text
	if !strings.Contains(strings.ToLower(s), "status") && !strings.Contains(s, "ステータス") {
		return ""
	}
	s = plain(s)
	at := statusLabel().FindStringIndex(s)
	if at == nil {
		return ""
	}
	value := s[at[1]:]
	for _, l := range doc.lines[i+1 : min(i+4, len(doc.lines))] {
		value = cmp.Or(value, strings.TrimSpace(l.text))
	}
	return value
}

// marks returns the statuses that are put on a decision from outside its text:
// "[Deprecated]" in its title, or a folder such as "rejected".
func marks(file, title string) []string {
	var found []string
	if strings.ContainsAny(title, "[(（【") {
		for _, m := range titleMark().FindAllStringSubmatch(title, -1) {
			found = append(found, m[1])
		}
	}
	switch folder := strings.ToLower(path.Base(path.Dir(file))); folder {
	case "proposed", "draft", "rejected", "deprecated", "superseded", "obsolete", "archived":
		found = append(found, folder)
	case "drafts":
		found = append(found, "draft")
	}
	return found
}
