package adr

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"abumi/internal/base/fault"
	"abumi/internal/base/text"
)

// DefaultFolder is where a project's first decision goes.
const DefaultFolder = "docs/adr"

const (
	maxTitle     = 200 // characters
	maxSlugBytes = 72
)

// Proposal is what a new decision is to say. Only Title and Date are required.
type Proposal struct {
	Title    string
	Status   Status // Proposed by default
	Date     time.Time
	Context  string
	Decision string // if empty, the draft keeps all the template's sections for a person to fill
	Elements []string

	Folder string   // by default, the one with the most decisions
	Taken  []string // paths of drafts that are not in the tree yet, whose numbers are not free
}

// Draft returns the path and content of a new decision in its folder's own
// style: numbering, file name, front matter, headings, language and template.
// It writes nothing. The content reads back with the proposal's title, status and elements.
func (l *Log) Draft(p Proposal) (file string, content []byte, err error) {
	p.Title, p.Status = text.Line(p.Title), cmp.Or(p.Status, Proposed)
	if p.Title == "" || utf8.RuneCountInString(p.Title) > maxTitle {
		return "", nil, fault.Invalid.Errorf("a decision needs a title of 1 to %d characters", maxTitle)
	}
	if !slices.Contains(Statuses(), p.Status) {
		return "", nil, fault.Invalid.Errorf("%q is not a status: use one of %v", p.Status, Statuses())
	}
	s, err := l.styleOf(p.Folder)
	if err != nil {
		return "", nil, err
	}
	file = s.fileFor(p)
	if !s.readsBack(file, p) {
		s.usePlainLayout()
	}
	if !s.readsBack(file, p) {
		return "", nil, fault.Invalid.Errorf("a decision titled %q would be misread in this folder: start the title with a word", p.Title)
	}
	if content = []byte(s.render(file, p)); s.crlf {
		content = []byte(strings.ReplaceAll(string(content), "\n", "\r\n"))
	}
	return file, content, nil
}

func (s *style) readsBack(file string, p Proposal) bool {
	read := parse(file, []byte(s.render(file, p)))
	return len(read) == 1 && read[0].Title == p.Title && read[0].Status == p.Status && slices.Equal(read[0].Elements, p.Elements)
}

// fileFor names the file after its newest neighbour, with a number or name that is still free.
func (s *style) fileFor(p Proposal) string {
	like, taken := s.name, slices.Concat(s.files, p.Taken)
	separator := "-"
	if strings.Count(like.slug, "_") > strings.Count(like.slug, "-") {
		separator = "_"
	}
	slug := slugOf(p.Title, separator)
	// A folder that names its files in English has no name for a title in Japanese alone.
	if latin := slugOf(strings.Map(blankUnspaced, p.Title), separator); strings.Map(blankUnspaced, like.slug) == like.slug && latin != "" {
		slug = latin
	}
	if slug == "" || isCompanion(slug+".md") {
		slug = strings.TrimSuffix("on"+separator+slug, separator)
	}
	var stem string
	switch {
	case like.numbered:
		stem = fmt.Sprintf("%s%0*d", like.prefix, s.width, nextNumber(like.number.series, s.series, taken))
	case like.date != "" && strings.Contains(like.digits, "-"):
		stem = p.Date.Format(time.DateOnly)
	case like.date != "":
		stem = p.Date.Format("20060102")
	}
	if stem == "" {
		stem = slug
	} else if like.slug != "" || !like.numbered {
		stem += like.slug[:len(like.slug)-len(strings.TrimLeft(like.slug, "-_. "))] + slug
	}
	file := path.Join(s.folder, stem+s.ending)
	for n := 2; slices.ContainsFunc(taken, func(t string) bool { return strings.EqualFold(t, file) }); n++ {
		file = path.Join(s.folder, fmt.Sprint(stem, separator, n, s.ending))
	}
	return file
}

// nextNumber follows the highest number of a series under a folder.
func nextNumber(series, folder string, files []string) int {
	highest := 0
	for _, file := range files {
		if n := readName(file); n.numbered && n.number.series == series && !n.isTemplate() && isInside(file, folder) {
			highest = max(highest, n.number.n)
		}
	}
	return highest + 1
}

func isInside(file, folder string) bool {
	return folder == "." || file == folder || strings.HasPrefix(file, folder+"/")
}

func blankUnspaced(r rune) rune {
	if isUnspaced(r) {
		return ' '
	}
	return r
}

func slugOf(title, separator string) string {
	parts := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	slug := strings.Join(parts, separator)
	if len(slug) <= maxSlugBytes {
		return slug
	}
	slug = strings.ToValidUTF8(slug[:maxSlugBytes], "")
	if i := strings.LastIndex(slug, separator); i > 0 {
		return slug[:i]
	}
	return slug
}
