package adr

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/width"
)

// readLinks collects what a decision says it supersedes or amends, and the reverse.
// Outside its status, only a sentence about the decision as a whole counts:
// "these ranges were superseded by" says nothing of the rest.
func (doc *document) readLinks(d *Decision) {
	for t := supersedesTopic; t <= amendedByTopic; t++ {
		for _, value := range slices.Concat(doc.meta[t], doc.fields[t], doc.under(t)) {
			d.addLinks(t, isPartial(value), doc.targets(value, true))
		}
	}
	for _, s := range slices.Concat(doc.meta[statusTopic], doc.fields[statusTopic], doc.under(statusTopic)) {
		doc.readRelations(d, s)
	}
	inLinks, inHead := false, true
	for i, l := range doc.lines {
		if l.heading > 0 {
			inLinks, inHead = topicOf(l.text) == linksTopic, i == doc.title
		}
		if l.code || l.heading > 0 {
			continue
		}
		s := strings.ToLower(strings.TrimLeft(unlisted(l.text), "*_ "))
		aboutItself := strings.HasPrefix(s, "this ") && selfStatement().MatchString(strings.ReplaceAll(s, "*", ""))
		if aboutItself || (inLinks || inHead) && opensWithRelation(s) {
			doc.readRelations(d, l.text)
		}
	}
}

const relationWords = `(?:super[sc]eded|replaced|obsoleted|amended|refined|updated|revised|extended)\b[^.\[]{0,30}?\bby|` +
	`super[sc]edes|replaces|obsoletes|amends|refines|updates|revises|extends`

var (
	relation      = lazyRegexp(`(?i)\b(?:` + relationWords + `)\b`)
	selfStatement = lazyRegexp(`^this (?:adr|decision|record|document|decision record)(?: (?:is|was|has|been|now|also|fully|partly|partially|in part))* (?:` + relationWords + `)`)
	// In Japanese the target comes first: "ADR-5 により置換" or "ADR-3 を置き換える".
	japaneseRelation = lazyRegexp(`(により|によって|に|で|を)\s*(一部|部分的に)?(?:置換|置き換え)`)
	target           = lazyRegexp(`\[([^\[\]]*)\]\(<?([^()]*?)>?(?: "[^"]*")?\)|(?:link|xref):([^\s\[]+)\[[^\]]*\]|\b(?i:ADR)[-_ #]*\d+|\b[A-Z]{2,8}-\d{3,}|[\w./-]+\.md\b`)
	partial          = lazyRegexp(`(?i)\b(?:part|parts|partly|partial|partially|sections?)\b|§|一部|部分`)
)

func opensWithRelation(lower string) bool {
	phrase := words(lower[:min(len(lower), 40)])
	if len(phrase) > 1 && (phrase[0] == "partly" || phrase[0] == "partially") {
		phrase = phrase[1:]
	}
	return len(phrase) > 0 && topicNamed(phrase[0]) >= supersedesTopic || len(phrase) > 1 && topicNamed(phrase[0]+phrase[1]) >= supersedesTopic
}

// isPartial reports whether s, apart from the titles that it links to, speaks of a part.
func isPartial(s string) bool {
	return partial().MatchString(linkMark().ReplaceAllString(s, ""))
}

// readRelations reads each "supersedes X" or "amended by Y" in one line.
func (doc *document) readRelations(d *Decision, s string) {
	s = width.Fold.String(unstruck(s))
	// A linked title may hold such a word too.
	masked := linkMark().ReplaceAllStringFunc(s, func(link string) string { return strings.Repeat("[", len(link)) })
	found := relation().FindAllStringIndex(masked, 8)
	for i, at := range found {
		start, end := strings.LastIndexAny(masked[:at[0]], ";.,")+1, len(s)
		if i+1 < len(found) {
			end = found[i+1][0]
		}
		if stop := clauseEnd().FindStringIndex(masked[at[1]:end]); stop != nil {
			end = at[1] + stop[0]
		}
		if unrealised().MatchString(masked[start:at[0]]) {
			continue
		}
		phrase := words(strings.ToLower(s[at[0]:at[1]]))
		name := phrase[0]
		if len(phrase) > 1 {
			name += "by"
		}
		d.addLinks(topicNamed(name), isPartial(s[start:end]), doc.targets(s[at[1]:end], true))
	}
	if m := japaneseRelation().FindStringSubmatchIndex(s); m != nil {
		t := supersededByTopic
		if s[m[2]:m[3]] == "を" {
			t = supersedesTopic
		}
		d.addLinks(t, isPartial(s), doc.targets(s[:m[0]], false))
	}
}

var (
	clauseEnd  = lazyRegexp(`(?i);|\. +[^\d\s]|\b(?:see|but|which|because|keeps|while)\b`)
	unrealised = lazyRegexp(`(?i)\b(?:not|never|be|if|once|when|until)\b`)
)

// targets returns the decisions that s refers to: a path for a link, an id for a number.
// With bare set, s may open with a number or a file's name alone.
func (doc *document) targets(s string, bare bool) []Link {
	var links []Link
	for _, m := range target().FindAllStringSubmatch(s, 64) {
		link, file := Link{}, m[2]+m[3]
		if strings.HasSuffix(m[0], ".md") {
			file = m[0]
		}
		if num, _, _, ok := cutNumber(strings.TrimPrefix(m[0], "[")); ok {
			link.ID = num.String()
		}
		if file, _, _ = strings.Cut(file, "#"); isDocument(file) {
			if unescaped, err := url.PathUnescape(file); err == nil {
				file = unescaped
			}
			link.Path = path.Join(path.Dir(doc.path), file)
		}
		if link != (Link{}) {
			links = append(links, link)
		}
	}
	if len(links) > 0 || !bare {
		return links
	}
	for item := range strings.FieldsFuncSeq(s, func(r rune) bool { return strings.ContainsRune(" ,:[]*`\"", r) }) {
		// "#12" is more often an issue or a pull request.
		if n := splitName(strings.TrimSuffix(item, ".")); item[0] != '#' && (n.numbered || n.date != "" && n.slug != "") {
			links = append(links, Link{ID: n.id()})
		} else if item != "and" {
			break
		}
	}
	return links
}

func (d *Decision) addLinks(t topic, partial bool, links []Link) {
	list := &d.AmendedBy
	switch {
	case t == supersedesTopic && !partial:
		list = &d.Supersedes
	case t == supersededByTopic && !partial:
		list = &d.SupersededBy
	case t == supersedesTopic, t == amendsTopic:
		list = &d.Amends
	}
	for _, link := range links {
		*list = appendLink(*list, link)
	}
}

// maxLinks keeps a generated list of thousands from costing its square.
const maxLinks = 256

func appendLink(links []Link, link Link) []Link {
	if len(links) >= maxLinks || slices.Contains(links, link) {
		return links
	}
	return append(links, link)
}
