package tree

import (
	"path"
	"strings"
)

// pattern is one line of an ignore file, as gitignore(5) defines it.
type pattern struct {
	negated, dirOnly bool

	// head and tail are the literal ends of the last segment. They turn away
	// nearly every name before any glob is tried.
	head, tail string
	segments   []string // each in the syntax of path.Match, or "**"
	anchored   bool     // it matches the whole path, not only the name
}

const globMarks = `*?[]\`

func parsePattern(line string) (p pattern, ok bool) {
	line = trimUnescapedSpace(strings.TrimRight(line, "\r\n"))
	if strings.HasPrefix(line, "#") {
		return p, false
	}
	line, p.negated = strings.CutPrefix(line, "!")
	line, p.dirOnly = strings.CutSuffix(line, "/")
	if line == "" {
		return p, false
	}
	p.anchored = strings.Contains(line, "/")
	for strings.Contains(line, "***") {
		line = strings.ReplaceAll(line, "***", "**")
	}
	if strings.HasSuffix(line, "/**") {
		line += "/*" // everything inside, but not the folder itself
	}
	p.segments = strings.Split(strings.TrimPrefix(toMatchSyntax(line), "/"), "/")
	last := p.segments[len(p.segments)-1]
	p.head, p.tail = last, last[strings.LastIndexAny(last, globMarks)+1:]
	if i := strings.IndexAny(last, globMarks); i >= 0 {
		p.head = last[:i]
	}
	return p, true
}

func trimUnescapedSpace(line string) string {
	trimmed := strings.TrimRight(line, " ")
	if backslashes := len(trimmed) - len(strings.TrimRight(trimmed, `\`)); backslashes%2 == 1 && trimmed != line {
		return trimmed + " "
	}
	return trimmed
}

// toMatchSyntax rewrites the character classes that git has and path.Match lacks.
func toMatchSyntax(glob string) string {
	if !strings.Contains(glob, "[") {
		return glob
	}
	return strings.NewReplacer(`\\`, `\\`, `\[`, `\[`, "[!", "[^", "[-", `[\-`, "-]", `\-]`, "[]", `[\]`,
		"[:alnum:]", "a-zA-Z0-9", "[:alpha:]", "a-zA-Z", "[:digit:]", "0-9", "[:lower:]", "a-z",
		"[:upper:]", "A-Z", "[:xdigit:]", "0-9a-fA-F", "[:space:]", " \t-\r", "[:blank:]", " \t").Replace(glob)
}

// match takes a path relative to the pattern's file, and the last name in it.
func (p *pattern) match(rel, name string) bool {
	if !strings.HasPrefix(name, p.head) || !strings.HasSuffix(name, p.tail) {
		return false
	}
	if !p.anchored {
		return matchName(p.segments[0], name)
	}
	return matchSegments(p.segments, rel)
}

func matchName(glob, name string) bool {
	ok, _ := path.Match(glob, name) // as in git, a malformed pattern matches nothing
	return ok
}

// matchSegments goes back only to the latest "**", so no pattern takes exponential time.
func matchSegments(segments []string, rel string) bool {
	retry, retryRel := -1, ""
	for i := 0; rel != "" || i < len(segments); {
		name, rest, _ := strings.Cut(rel, "/")
		switch {
		case i < len(segments) && segments[i] == "**":
			i++
			retry, retryRel = i, rel
		case rel == "":
			return false
		case i < len(segments) && matchName(segments[i], name):
			i, rel = i+1, rest
		case retry < 0:
			return false
		default:
			_, retryRel, _ = strings.Cut(retryRel, "/")
			i, rel = retry, retryRel
		}
	}
	return true
}
