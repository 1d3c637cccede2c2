package discover

import (
	"html"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"abumi/internal/base/secret"
	"abumi/internal/base/text"
)

const (
	longestSentence = 200     // characters
	mostProse       = 1 << 14 // bytes of a text in which its opening must come
	mostParagraphs  = 3       // of prose that may be passed over
)

// markup holds the patterns for Markdown, reStructuredText, HTML and doc comments.
type markup struct {
	hidden, quoted, picture, link, tag, code, emphasis, lead, boilerplate, end *regexp.Regexp
}

var patterns = sync.OnceValue(func() *markup {
	return &markup{
		hidden:   regexp.MustCompile("(?is)\\A---\\n.*?\\n---\\n|<!--.*?-->|```.*?```|~~~.*?~~~|<h[1-6].*?</h[1-6]>|<a\\s[^>]*>\\s*<(?:img|picture).*?</a>"),
		quoted:   regexp.MustCompile("``([^`]*?)''"),
		picture:  regexp.MustCompile(`\[!\[[^\]]*\][(\[][^)\]]*[)\]]\](?:[(\[][^)\]]*[)\]])?|!\[[^\]]*\](?:[(\[][^)\]]*[)\]])?|\|[\w -]+\|_?|(?:^|\s):[a-z_]+:(?:\s|$)`),
		link:     regexp.MustCompile("\\[([^\\]]*)\\](?:\\([^)]*\\)|\\[[^\\]]*\\])?|`([^`<]*?)\\s*<[^>`]*>`_+|\\{@\\w+ ([^}]*)\\}"),
		tag:      regexp.MustCompile(`(?i)</?(?:a|b|i|p|br|em|tt|div|img|sub|sup|span|code|strong|center|source|picture|summary)\b[^>]*>`),
		code:     regexp.MustCompile("(?::\\w+:)?`+~?([^`]*)`+_*"),
		emphasis: regexp.MustCompile(`(^|[\s(])[*_]{1,3}([^*_\s][^*]*?)[*_]{1,3}($|[\s.,:;)])`),
		lead:     regexp.MustCompile(`^(?:Package [\w/.-]+|Command [\w.-]+|This (?:package|crate|module|library|directory|folder|project|repository|repo)) (?:is |-+ )?`),
		boilerplate: regexp.MustCompile(`(?i)copyright|©|\blicen[sc]ed (?:under|to)|spdx-|all rights reserved|do not edit|auto-?generated|(?:^|^code |(?:was|is) )generated (?:by|with|using|from)|bootstrapped with|built using docusaurus|` +
			`this template|seasoned astronaut|add your description|https?://|^(?:todo|fixme|note|warning|important|see|please|usage|install|run|to|if|for|you|we|visit|read|check|first|thanks?|the following|table of|npm|pip|yarn|pnpm|eslint|deprecated)\b`),
		end: regexp.MustCompile(`[.!](?:\s|$)|。`),
	}
})

// sentence returns the first sentence of a README, a doc comment or a manifest's description
// as plain text, or "" if it opens with nothing that says what the code is.
func sentence(prose string) string {
	p := patterns()
	prose = strings.ReplaceAll(strings.ToValidUTF8(prose[:min(len(prose), mostProse)], ""), "\r\n", "\n")
	passed := 0
	for _, paragraph := range paragraphs(p.hidden.ReplaceAllString(prose, "\n\n")) {
		first := p.firstSentence(p.plain(paragraph))
		if !isProse(first) {
			continue
		}
		if lead := p.lead.FindString(first); !p.boilerplate.MatchString(first) && (lead != "" || !strings.HasSuffix(first, ":")) {
			return polish(first[len(lead):], lead != "")
		}
		if passed++; passed == mostParagraphs {
			break
		}
	}
	return ""
}

// paragraphs returns the running text that comes before the first section on another subject.
func paragraphs(prose string) []string {
	var found, open []string
	headings, skipping := 0, false
	for line := range strings.Lines(prose + "\n\n") {
		line = strings.TrimSpace(strings.TrimLeft(line, "> "))
		heading := ""
		switch {
		case line == "":
			found, skipping = append(found, strings.Join(open, " ")), false
		case strings.HasPrefix(line, "#") || strings.HasPrefix(line, "= "):
			found, heading = append(found, strings.Join(open, " ")), line
		case len(line) >= 3 && strings.Trim(line, "=-~*^") == "":
			heading = strings.Join(open, " ")
		case skipping || isBlock(line):
			found, skipping = append(found, strings.Join(open, " ")), true
		default:
			open = append(open, line)
			continue
		}
		if open = nil; heading != "" {
			if headings++; (headings > 1 || strings.HasPrefix(heading, "## ")) && !opensOverview(heading) {
				break
			}
		}
	}
	return found
}

// isBlock reports whether a line starts a list, a table, a directive or a field.
func isBlock(line string) bool {
	for _, start := range []string{"- ", "* ", "+ ", "1. ", "| ", ".. ", ":", "@", "$ ", "[!NOTE", "[!TIP", "[!WARNING", "[!IMPORTANT", "[!CAUTION", "image:"} {
		if strings.HasPrefix(line, start) {
			return true
		}
	}
	return line[0] == '[' && strings.Contains(line, "]: ")
}

func opensOverview(heading string) bool {
	heading = strings.ToLower(strings.TrimLeft(heading, "#= "))
	for _, start := range []string{"about", "overview", "intro", "what is", "description", "summary", "概要"} {
		if strings.HasPrefix(heading, start) {
			return true
		}
	}
	return false
}

// plain takes the markup out of a paragraph. One that is mostly links, as a row of them is, gives "".
func (p *markup) plain(s string) string {
	s = p.picture.ReplaceAllString(p.quoted.ReplaceAllString(s, "“$1”"), " ")
	if strings.Count(s, "<a ") > 1 && strings.Count(s, "|")+strings.Count(s, "·")+strings.Count(s, "•") > 0 ||
		!strings.ContainsFunc(p.link.ReplaceAllString(p.tag.ReplaceAllString(s, ""), ""), unicode.IsLetter) {
		return ""
	}
	s = p.tag.ReplaceAllString(p.link.ReplaceAllString(s, "$1$2$3"), "")
	s = p.emphasis.ReplaceAllString(p.code.ReplaceAllString(s, "$1"), "$1$2$3")
	return text.Line(html.UnescapeString(s))
}

func (p *markup) firstSentence(s string) string {
	for _, end := range p.end.FindAllStringIndex(s, -1) {
		word := s[strings.LastIndexAny(s[:end[0]], " (")+1 : end[0]]
		switch strings.ToLower(word) {
		case "e.g", "i.e", "vs", "a.k.a", "inc", "cf", "incl":
		default:
			return strings.TrimSpace(s[:end[1]])
		}
	}
	return s
}

// isProse tells a phrase from a lone name, in scripts with spaces and without.
func isProse(s string) bool {
	return strings.Contains(s, " ") && strings.ContainsFunc(s, unicode.IsLetter) && !strings.HasPrefix(s, "<") ||
		utf8.RuneCountInString(s) > 4 && strings.ContainsFunc(s, func(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) })
}

// polish trims a sentence. One that has lost its subject gets a capital; a name such as ripgrep does not.
func polish(s string, headless bool) string {
	for _, beforeList := range []string{" for:", " of:", " to:", " with:", " including:", " such as:"} {
		s = strings.TrimSuffix(s, beforeList)
	}
	s = strings.TrimRight(strings.TrimLeftFunc(s, func(r rune) bool { return unicode.IsSymbol(r) || unicode.IsSpace(r) || unicode.IsMark(r) }), ".:。")
	if word, _, _ := strings.Cut(s, " "); headless && word != "" && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") == "" {
		s = strings.ToUpper(s[:1]) + s[1:]
	}
	return text.Clip(secret.Redact(s), longestSentence)
}
