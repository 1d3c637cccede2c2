package adr

import (
	"bytes"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"

	"abumi/internal/base/fault"
	"abumi/internal/core/tree"
)

// style is how one folder writes its decisions, as learned from what is in it.
type style struct {
	folder string
	series string   // the folder throughout which numbers must not repeat
	files  []string // all of the log's
	name   name     // of the newest decision
	ending string   // after the stem: ".md", or "/README.md"
	width  int      // of the number
	crlf   bool

	head     *document // gives the front matter, the title line and the fields
	previous *document // the decision before the newest, or nil
	outline  *document // gives the sections
	prompts  bool      // the outline is a template, whose text tells an author what to write
	statuses map[Status]string
}

// recent is how many of the newest decisions show the style, in case the last is an odd one.
const recent = 3

const plainLayout = "# 1. Title\n\nDate: 2000-01-01\n\n## Status\n\nAccepted\n\n## Context\n\n## Decision\n\n## Consequences\n"

func (s *style) usePlainLayout() {
	s.head = readDocument("0001-title.md", []byte(plainLayout))
	s.outline, s.previous, s.prompts, s.statuses = s.head, nil, false, map[Status]string{}
}

func (l *Log) styleOf(folder string) (*style, error) {
	all, err := l.All()
	if err != nil {
		return nil, err
	}
	shelf, _ := l.shelf() // All has read it
	folders, _ := l.folders()
	if folder == "" {
		folder = l.busiestFolder(folders, all)
	}
	folder = path.Clean(strings.ReplaceAll(folder, `\`, "/"))
	if !fs.ValidPath(folder) || strings.Contains(folder, ":") || l.tree.Type(folder) == tree.Regular {
		return nil, fault.Invalid.Errorf("%q is not a folder inside the project: give one such as %s", folder, DefaultFolder)
	}
	home := slices.IndexFunc(folders, func(f string) bool { return path.Clean(f) == folder || f != "." && isInside(folder, f) })
	if home < 0 {
		return Open(l.tree, []string{folder}).styleOf(folder)
	}
	s := &style{folder: folder, series: path.Clean(folders[home]), name: splitName("0001-title"), ending: ".md", width: 4}
	s.usePlainLayout()
	for _, f := range shelf.files {
		s.files = append(s.files, f.path)
	}
	neighbours := decisionsIn(shelf, all, func(f *entry) bool { return f.folder() == folder })
	if len(neighbours) == 0 {
		neighbours = decisionsIn(shelf, all, func(f *entry) bool { return isInside(f.path, s.series) })
	}
	if err := s.learn(l.tree, neighbours); err != nil {
		return nil, err
	}
	return s, s.learnTemplate(l.tree, len(neighbours) == 0)
}

func (l *Log) busiestFolder(folders []string, all []*Decision) string {
	best, most := DefaultFolder, -1
	for _, folder := range folders {
		count := 0
		for _, d := range all {
			if isInside(d.Path, folder) {
				count++
			}
		}
		if count > most && l.tree.Type(folder) != tree.Regular {
			best, most = path.Clean(folder), count
		}
	}
	return best
}

// decisionsIn returns the decisions that have a file to themselves, and of them the largest series, oldest first.
func decisionsIn(shelf *shelf, all []*Decision, wanted func(*entry) bool) []*Decision {
	bySeries, largest := map[string][]*Decision{}, ""
	for _, d := range all {
		f := shelf.byPath[d.Path]
		if own, _ := f.read(); len(own) == 1 && wanted(f) {
			series := f.name.number.series
			if bySeries[series] = append(bySeries[series], d); len(bySeries[series]) >= len(bySeries[largest]) {
				largest = series
			}
		}
	}
	return bySeries[largest]
}

func (s *style) learn(t tree.Tree, neighbours []*Decision) error {
	for _, d := range neighbours {
		raw := plain(d.RawStatus)
		isWord := slices.Equal(words(raw), []string{raw}) && leadingStatus([]string{strings.ToLower(raw)}) == d.Status
		if isWord && !strings.EqualFold(raw, "implemented") { // that would claim more than acceptance
			s.statuses[d.Status] = raw
		}
	}
	for i, d := range neighbours[max(len(neighbours)-recent, 0):] {
		data, err := t.Read(d.Path)
		if err != nil {
			return fault.Record.Errorf("read the decision %s: %w", d.Path, err)
		}
		if i > 0 {
			s.previous = s.head
		}
		s.head, s.name, s.crlf = readDocument(d.Path, data), readName(d.Path), bytes.Contains(data, []byte("\r\n"))
		if i == 0 || s.head.heading(decisionTopic) >= 0 || s.outline.heading(decisionTopic) < 0 {
			s.outline = s.head
		}
		s.width = len(s.name.digits)
		if s.ending = path.Ext(d.Path); s.name.stem+s.ending != path.Base(d.Path) {
			s.ending = "/" + path.Base(d.Path)
		}
	}
	return nil
}

// learnTemplate takes the sections from the folder's template, and all else too if it stands alone.
func (s *style) learnTemplate(t tree.Tree, alone bool) error {
	for _, folder := range []string{s.folder, s.series} {
		for _, file := range s.files {
			if !readName(file).isTemplate() || path.Dir(file) != folder && path.Dir(file) != path.Join(folder, "templates") {
				continue
			}
			data, err := t.Read(file)
			if err != nil {
				return fault.Record.Errorf("read the template %s: %w", file, err)
			}
			s.outline, s.prompts = readDocument(file, data), true
			if alone {
				s.head, s.ending = s.outline, path.Ext(file)
			}
			return nil
		}
	}
	return nil
}

func (s *style) isJapanese() bool {
	return slices.ContainsFunc(s.outline.lines, func(l line) bool {
		return l.heading > 0 && topicOf(l.text) != otherTopic && strings.ContainsFunc(l.text, isUnspaced)
	})
}

// word returns the folder's own word for a status, in the language and case of the value that it replaces.
func (s *style) word(status Status, like string) string {
	word := s.statuses[status]
	switch {
	case word != "":
		return word
	case strings.ContainsFunc(like, isUnspaced):
		return map[Status]string{Proposed: "提案中", Accepted: "承認済み", Rejected: "却下", Deprecated: "非推奨", Superseded: "置換済み"}[status]
	case len(words(like)) > 0 && unicode.IsUpper([]rune(words(like)[0])[0]):
		return strings.ToUpper(string(status[:1])) + string(status[1:])
	}
	return string(status)
}
