package adr

import (
	"slices"
	"strings"
)

// line is one line of a decision, sorted as far as decisions need. The reader
// goes by lines and not through a Markdown parser since it also serves AsciiDoc
// and reStructuredText, whose headings and lists differ little.
type line struct {
	text    string // without comments; for a heading, without its marks
	number  int
	heading int  // the level, or 0
	code    bool // inside a fenced block, or one of its fences
}

// readLines sorts the lines of body, which starts on line first of its file.
func readLines(body string, first int, asciidoc bool) []line {
	var lines []line
	var fence string
	var inComment bool
	for raw := range strings.SplitSeq(body, "\n") {
		l := line{text: raw, number: first + len(lines)}
		trimmed := strings.TrimSpace(raw)
		switch {
		case fence != "":
			l.code = true
			if strings.HasPrefix(trimmed, fence) && strings.Trim(trimmed, fence[:1]) == "" {
				fence = ""
			}
		case !inComment && underlines(lines, trimmed) && !asciidoc:
			above := &lines[len(lines)-1]
			above.text, above.heading = strings.TrimSpace(above.text), 2
			if trimmed[0] == '=' {
				above.heading = 1
			}
			l.text = ""
		case !inComment && opensFence(trimmed, asciidoc) != "":
			l.code, fence = true, opensFence(trimmed, asciidoc)
		default:
			l.text, inComment = stripComments(raw, inComment)
			l.text, l.heading = cutHeading(l.text, asciidoc)
		}
		lines = append(lines, l)
	}
	return lines
}

func opensFence(s string, asciidoc bool) string {
	if asciidoc && s == "----" {
		return s
	}
	if !strings.HasPrefix(s, "```") && !strings.HasPrefix(s, "~~~") {
		return ""
	}
	info := strings.TrimLeft(s, s[:1])
	if strings.Contains(info, "`") || strings.Contains(info, "~~") {
		return ""
	}
	return s[:len(s)-len(info)]
}

// underlines reports whether s makes a heading of the last line.
func underlines(lines []line, s string) bool {
	n := len(lines)
	if n == 0 || !isRule(s) {
		return false
	}
	above := lines[n-1]
	alone := n == 1 || lines[n-2].heading > 0 || strings.Trim(lines[n-2].text, "=- \t") == ""
	return alone && above.heading == 0 && !above.code && strings.TrimSpace(above.text) != "" &&
		!strings.ContainsAny(above.text[:1], "-|>") && !strings.HasPrefix(above.text, "* ")
}

func isRule(s string) bool {
	return len(s) >= 3 && (strings.Trim(s, "=") == "" || strings.Trim(s, "-") == "")
}

func cutHeading(s string, asciidoc bool) (string, int) {
	marks := "#"
	if asciidoc {
		marks = "#="
	}
	trimmed := strings.TrimLeft(s, " ")
	rest := strings.TrimLeft(trimmed, marks)
	level := len(trimmed) - len(rest)
	// "#Title" is no heading in CommonMark, but its author meant one; "#12" is an issue.
	if level == 0 || level > 6 || len(s)-len(trimmed) > 3 || rest == "" || level == 1 && isDigit(rest[0]) {
		return s, 0
	}
	rest = strings.TrimSpace(rest)
	if open := strings.TrimRight(rest, "#"); strings.HasSuffix(open, " ") {
		rest = strings.TrimSpace(open)
	}
	return rest, level
}

func stripComments(s string, inComment bool) (string, bool) {
	if !inComment && !strings.Contains(s, "<!--") {
		return s, false
	}
	var kept strings.Builder
	for {
		mark := "<!--"
		if inComment {
			mark = "-->"
		}
		before, after, found := strings.Cut(s, mark)
		if !inComment {
			kept.WriteString(before)
		}
		if !found || !inComment && strings.HasSuffix(before, "`") {
			return kept.String() + after, inComment
		}
		s, inComment = after, !inComment
	}
}

var (
	struck   = lazyRegexp(`(?i)~~.*?~~|<(?:del|s|strike)>.*?</(?:del|s|strike)>`)
	linkMark = lazyRegexp(linkPattern)
	markup   = lazyRegexp("`[^`]*`|" + `\\[[:punct:]]|\*\*|` + linkPattern + `|(?i)</?(?:a|b|i|p|em|strong|span|br|font|div|code|img)\b[^<>]*>`)
)

const linkPattern = `!?\[([^\[\]]*)\](?:\([^()]*\)|\[[^\[\]]*\])`

func unstruck(s string) string {
	if !strings.ContainsAny(s, "~<") {
		return s
	}
	return struck().ReplaceAllString(s, "")
}

// plain returns s as a reader sees it: without bold, link targets and what is struck through. Code spans stay.
func plain(s string) string {
	if s = unstruck(s); !strings.ContainsAny(s, `\*]<`) {
		return strings.TrimSpace(s)
	}
	return strings.TrimSpace(markup().ReplaceAllStringFunc(s, func(m string) string {
		switch m[0] {
		case '`':
			return m
		case '\\':
			return m[1:]
		case '<':
			return " "
		case '*':
			return ""
		}
		return plain(m[strings.IndexByte(m, '[')+1 : strings.IndexByte(m, ']')])
	}))
}

// unlisted drops the marks of quotes and list items from the start of s.
func unlisted(s string) string {
	s = strings.TrimLeft(s, "> \t\u3000")
	for _, bullet := range []string{"- ", "* ", "+ ", "・", "-\t", "*\t"} {
		if rest, ok := strings.CutPrefix(s, bullet); ok {
			return strings.TrimSpace(rest)
		}
	}
	return strings.TrimSpace(s)
}

// section returns the lines under the heading at i, with its subsections.
func section(lines []line, i int) []line {
	rest := lines[i+1:]
	if end := slices.IndexFunc(rest, func(l line) bool { return l.heading > 0 && l.heading <= lines[i].heading }); end >= 0 {
		return rest[:end]
	}
	return rest
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
