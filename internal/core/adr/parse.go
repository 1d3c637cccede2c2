package adr

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/width"

	"abumi/internal/base/text"
)

// parse returns the decisions in a file: mostly one, none if it is some other page.
// Their links are as written, not yet resolved.
func parse(file string, data []byte) []*Decision {
	doc, name := readDocument(file, data), readName(file)
	if !name.numbered {
		if parts := doc.split(); len(parts) > 0 {
			decisions := make([]*Decision, len(parts))
			for i, part := range parts {
				decisions[i] = part.decision(name)
			}
			return decisions
		}
	}
	if isCompanion(file) || strings.TrimSpace(doc.front+doc.body) == "" {
		return nil
	}
	d := doc.decision(name)
	_, numbered := parseNumber(d.ID)
	if isPlaceholder(d.Title) && (name.digits == "" || name.numbered && name.number.n == 0) || !numbered && name.date == "" && d.RawStatus == "" && doc.heading(decisionTopic) < 0 {
		return nil
	}
	return []*Decision{d}
}

// split cuts a file that holds several decisions, each under a heading such as "ADR-7: Title".
func (doc *document) split() []*document {
	var parts []*document
	var raw []string
	level := 0
	for i, l := range doc.lines {
		if l.heading == 0 || level != 0 && l.heading != level || !strings.HasPrefix(strings.ToUpper(strings.TrimLeft(l.text, "[*")), "ADR") {
			continue
		}
		if _, _, ok := cutTitleNumber(plain(l.text), name{}); !ok {
			continue
		}
		if level = l.heading; raw == nil {
			raw = strings.Split(doc.body, "\n")
		}
		end := i + 1 + len(section(doc.lines, i))
		part := &document{path: doc.path, body: strings.Join(raw[i:end], "\n")}
		part.index(doc.lines[i:end])
		// An index has such headings too, with little but a link under each.
		if len(part.values(statusTopic)) > 0 && !isIndex(readName(doc.path).stem) || part.heading(decisionTopic) >= 0 || len(part.fields[decisionTopic]) > 0 {
			parts = append(parts, part)
		}
	}
	if len(parts) < 2 {
		return nil
	}
	return parts
}

func (doc *document) decision(n name) *Decision {
	d := &Decision{
		Path: doc.path, Line: 1, ID: n.id(), Body: doc.body, bodyLine: doc.lines[0].number,
		Date:     cmp.Or(readDate(doc.values(dateTopic)), n.date),
		Summary:  doc.summary(),
		Elements: splitList(doc.meta[elementsTopic]),
		Files:    doc.meta[filesTopic],
	}
	doc.readTitle(d, n)
	doc.readLinks(d)
	status := doc.statusLines()
	d.Status = readStatus(slices.Concat(status, marks(doc.path, d.Title)))
	if len(status) > 0 {
		d.RawStatus = text.Clip(text.Line(strings.Join(status, " ")), 300)
	}
	if len(d.SupersededBy) > 0 && d.Status != Rejected {
		d.Status = Superseded
	}
	return d
}

func (doc *document) readTitle(d *Decision, n name) {
	var candidates []string
	if doc.title >= 0 {
		d.Line = doc.lines[doc.title].number
		candidates = append(candidates, doc.lines[doc.title].text)
	}
	// Where a site prints the front matter's title, the first heading is only a section.
	if doc.title >= 0 && doc.lines[doc.title].heading > 1 {
		candidates = append(slices.Clone(doc.meta[titleTopic]), candidates...)
	}
	for _, title := range append(candidates, doc.values(titleTopic)...) {
		title = text.Line(cmp.Or(plain(title), strings.Trim(title, "~")))
		if num, rest, ok := cutTitleNumber(title, n); ok {
			if title = rest; n.digits == "" {
				d.ID = num.String()
			}
		} else {
			title = titleLabel().ReplaceAllString(title, "")
		}
		if title != "" {
			d.Title = text.Clip(title, 300)
			return
		}
	}
	d.Title = cmp.Or(text.Line(strings.NewReplacer("-", " ", "_", " ").Replace(n.slug)), d.ID)
}

var titleLabel = lazyRegexp(`^(?i:ADR|Architecture Decision Record|Title)\s*(?:[:：]|- |$)\s*`)

// cutTitleNumber takes the number off "7. Title" or "ADR-7: Title", but not off "3 replicas at least".
func cutTitleNumber(title string, file name) (number, string, bool) {
	title = strings.TrimPrefix(title, "[")
	num, prefix, digits, ok := cutNumber(title)
	if !ok {
		return number{}, "", false
	}
	rest := title[len(prefix)+len(digits):]
	own := file.numbered && file.number.n == num.n
	marked := strings.HasPrefix(rest, ". ") || strings.HasPrefix(rest, ":") || digits[0] == '0'
	if !own && (num.series != "ADR" || prefix == "" && (!marked || file.date != "")) {
		return number{}, "", false
	}
	rest = strings.TrimLeftFunc(strings.TrimLeft(rest, ".．"), func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("]:：-–—|", r)
	})
	return num, rest, true
}

func isPlaceholder(title string) bool {
	if len(title) < 2 || strings.ContainsAny(title[1:len(title)-1], "]>") {
		return false
	}
	return slices.Contains([]string{"{}", "[]", "<>"}, title[:1]+title[len(title)-1:])
}

var yearFirst = lazyRegexp(`(\d{4})\s*[-/.年]\s*(\d{1,2})\s*[-/.月]\s*(\d{1,2})`)

// readDate gives the date in ISO form unless that would take a guess, as 01/02/2024 does.
func readDate(values []string) string {
	if len(values) == 0 {
		return ""
	}
	written := text.Line(width.Fold.String(plain(unlisted(values[0]))))
	if m := yearFirst().FindStringSubmatch(written); m != nil {
		return fmt.Sprintf("%s-%02s-%02s", m[1], m[2], m[3])
	}
	for _, layout := range []string{"2 January 2006", "January 2, 2006", "2 Jan 2006", "Jan 2, 2006", "2-Jan-2006", "2-January-2006", "20060102"} {
		if day, err := time.Parse(layout, written); err == nil {
			return day.Format(time.DateOnly)
		}
	}
	return text.Clip(written, 40)
}

// splitList reads values that may each be a list with commas.
func splitList(values []string) []string {
	var items []string
	for item := range strings.SplitSeq(strings.Join(values, ","), ",") {
		if item = strings.Trim(item, " []\"'"); item != "" {
			items = append(items, item)
		}
	}
	return items
}
