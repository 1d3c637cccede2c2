package adr

import (
	"slices"
	"strings"
)

// Section returns one section of any document in a format that decisions are written in, with
// its heading and the sections inside it. It reports whether the document has that heading.
func Section(file string, data []byte, heading string) (string, bool) {
	doc := readDocument(file, data)
	start := slices.IndexFunc(doc.lines, func(l line) bool {
		return l.heading > 0 && strings.EqualFold(plain(l.text), plain(strings.TrimSpace(heading)))
	})
	if start < 0 {
		return "", false
	}
	end := start + 1
	for end < len(doc.lines) && (doc.lines[end].heading == 0 || doc.lines[end].heading > doc.lines[start].heading) {
		end++
	}
	return strings.TrimSpace(strings.Join(strings.Split(doc.body, "\n")[start:end], "\n")), true
}
