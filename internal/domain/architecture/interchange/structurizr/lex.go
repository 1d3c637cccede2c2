package structurizr

import (
	"strings"
	"unicode"

	"abumi/internal/base/diag"
)

// maxNesting bounds blocks within blocks, and includes within includes.
const maxNesting = 64

// statement is one line of the DSL, with the block that it opens.
type statement struct {
	at    diag.Place
	words []string
	block []*statement
	opens bool
}

// lexer cuts a file into statements. The DSL goes by lines: "{" ends one, and "}" stands alone.
type lexer struct {
	file     string
	lines    []string
	next     int
	mistakes *diag.List
}

func lex(file, content string, mistakes *diag.List) []*statement {
	content = strings.ReplaceAll(strings.ReplaceAll(content, "\r\n", "\n"), "\r", "\n")
	l := &lexer{file: file, lines: strings.Split(content, "\n"), mistakes: mistakes}
	open := []*statement{{}}
	for s := l.statement(); s != nil; s = l.statement() {
		inner := open[len(open)-1]
		switch {
		case len(s.words) == 0 && !s.opens && len(open) > 1:
			open = open[:len(open)-1]
		case len(s.words) == 0 && !s.opens:
			mistakes.Add(s.at, "this } closes nothing", "take it out, or end the line that opens the block with a space and {")
		case s.opens && len(open) > maxNesting:
			mistakes.Add(s.at, "blocks nest too deeply", "close those that have ended")
			return nil
		default:
			if inner.block = append(inner.block, s); s.opens {
				open = append(open, s)
			}
		}
	}
	if len(open) > 1 {
		mistakes.Add(open[len(open)-1].at, "this block is never closed", "end it with a } on a line of its own")
	}
	return open[0].block
}

// statement returns the next statement, one without words for a closing brace, or nil at the end.
func (l *lexer) statement() *statement {
	for l.next < len(l.lines) {
		line := strings.TrimSpace(l.lines[l.next])
		l.next++
		at := diag.Place{File: l.file, Line: l.next}
		switch {
		case line == "", line[0] == '#', strings.HasPrefix(line, "//"):
		case strings.HasPrefix(line, "/*"):
			if !strings.HasSuffix(line, "*/") {
				l.takeUntil(at, "comment", "*/", strings.HasSuffix)
			}
		case line[0] == '}':
			return &statement{at: at}
		default:
			return l.finish(at, line)
		}
	}
	return nil
}

// finish reads the rest of a statement: continued lines, a text block or the source of a script.
func (l *lexer) finish(at diag.Place, line string) *statement {
	var joined strings.Builder
	for strings.HasSuffix(line, `\`) && l.next < len(l.lines) {
		joined.WriteString(line[:len(line)-1])
		line = strings.TrimSpace(l.lines[l.next])
		l.next++
	}
	line, hasText := strings.CutSuffix(joined.String()+line, `"""`)
	s := &statement{at: at}
	s.words, s.opens = l.split(at, line)
	if len(s.words) == 0 && s.opens {
		s.words = []string{"{"} // which only a dynamic view allows
	}
	if hasText {
		s.words = append(s.words, dedent(l.takeUntil(at, "text block", `"""`, strings.HasSuffix)))
	}
	if s.opens && len(s.words) > 0 && strings.EqualFold(s.words[0], "!script") {
		s.opens = false
		l.takeUntil(at, "script", "}", strings.EqualFold)
	}
	return s
}

func (l *lexer) takeUntil(at diag.Place, what, end string, isEnd func(line, end string) bool) []string {
	for start := l.next; l.next < len(l.lines); {
		if l.next++; isEnd(strings.TrimSpace(l.lines[l.next-1]), end) {
			return l.lines[start : l.next-1]
		}
	}
	l.mistakes.Add(at, "this "+what+" is never closed", "end it with "+end)
	return nil
}

func dedent(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	indent := lines[0][:len(lines[0])-len(strings.TrimLeft(lines[0], " \t"))]
	for i := range lines {
		lines[i] = strings.TrimPrefix(lines[i], indent)
	}
	return strings.Join(lines, "\n")
}

// split cuts a line at spaces outside quotes. The only escapes are \" and \n.
func (l *lexer) split(at diag.Place, line string) (words []string, opens bool) {
	for line = strings.TrimSpace(line); line != ""; line = strings.TrimSpace(line) {
		var word string
		if line[0] == '"' {
			end := 1
			for end < len(line) && (line[end] != '"' || line[end-1] == '\\') {
				end++
			}
			if end == len(line) {
				l.mistakes.Add(at, "a quote is never closed", `close it on the same line; write \" for a quote and \n for a line break`)
				return append(words, line), strings.HasSuffix(line, "{")
			}
			word, line = line[1:end], line[end+1:]
		} else {
			end := strings.IndexFunc(line, unicode.IsSpace)
			if end < 0 {
				end = len(line)
			}
			word, line = line[:end], line[end:]
			if rest := strings.TrimSpace(line); len(words) > 0 && (word == "#" || strings.HasPrefix(word, "//") || word == "{}" || word == "{" && rest == "}") {
				break
			} else if word == "{" && (rest == "" || rest[0] == '#' || strings.HasPrefix(rest, "//")) {
				return words, true
			}
		}
		words = append(words, strings.ReplaceAll(strings.ReplaceAll(word, `\"`, `"`), `\n`, "\n"))
	}
	return words, false
}
