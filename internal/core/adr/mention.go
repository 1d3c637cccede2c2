package adr

import (
	"net/url"
	"path"
	"strings"
	"unicode"
)

// Mention is a path or a code-like name in a decision's text.
type Mention struct {
	Text string // a link's target is given from the project's root, all else as written
	Line int    // in the decision's file
	Path bool   // it has the form of a file, a folder or a glob; whether it is this project's, only the tree can say
}

// Mentions returns each path and code-like name once, in order. It leaves out
// URLs, code blocks, and the options that were weighed, which need never have existed.
func (d *Decision) Mentions() []Mention {
	var mentions []Mention
	seen := map[string]bool{}
	for _, l := range d.prose() {
		for _, t := range terms(l.text, path.Dir(d.Path)) {
			isPath := t.isPath()
			if !seen[t.text] && (isPath || t.isName()) {
				seen[t.text] = true
				mentions = append(mentions, Mention{Text: t.text, Line: l.number, Path: isPath})
			}
		}
	}
	return mentions
}

// prose returns the lines in which the decision speaks of the project as it is or will be.
func (d *Decision) prose() []line {
	all := readLines(d.Body, max(d.bodyLine, 1), isASCIIDoc(d.Path))
	var lines []line
	for i := 0; i < len(all); i++ {
		if l := all[i]; l.heading > 1 && topicOf(l.text) == optionsTopic {
			i += len(section(all, i))
		} else if !l.code && l.text != "" {
			lines = append(lines, l)
		}
	}
	return lines
}

// term is a run of text that may name something in the code.
type term struct {
	text   string
	marked bool // its author set it apart, as code or as a link
}

// terms returns the code spans, links and punctuated or mixed-case words of a line in folder dir.
func terms(s, dir string) []term {
	var found []term
	parts := strings.Split(unstruck(s), "`")
	for i, part := range parts {
		if i%2 == 1 && i+1 < len(parts) {
			found = appendSpan(found, part)
			continue
		}
		at := 0
		for _, m := range addresses(part) {
			found = appendBare(found, part[at:m[0]])
			at = m[1]
			if start, end := max(m[2], m[4]), max(m[3], m[5]); start >= 0 {
				found = appendTarget(found, part[start:end], dir)
			}
		}
		found = appendBare(found, part[at:])
	}
	return found
}

var address = lazyRegexp(`\]\(<?([^()\s>]+)[^()]*\)|\]: +<?(\.\.?/[^\s>]+)|[a-z]+://[^\s)>]+`)

// addresses returns where the URLs and the targets of links are in s; a target is the first
// submatch or, in the definition of a reference link, the second.
func addresses(s string) [][]int {
	if !strings.Contains(s, "](") && !strings.Contains(s, "]: ") && !strings.Contains(s, "://") {
		return nil
	}
	return address().FindAllStringSubmatchIndex(s, -1)
}

func appendSpan(found []term, span string) []term {
	span, _, _ = strings.Cut(strings.TrimSuffix(strings.TrimSpace(span), "()"), "#L")
	if name, lines, ok := strings.Cut(span, ":"); ok && strings.Trim(lines, "0123456789:-") == "" {
		span = name
	}
	isExpression := strings.ContainsFunc(span, func(r rune) bool { return !inTerm(r) && !unicode.IsLetter(r) && !strings.ContainsRune("[]:", r) })
	if span == "" || isExpression || strings.Contains(span, "://") {
		return found
	}
	return append(found, term{strings.TrimPrefix(span, "./"), true})
}

func appendTarget(found []term, target, dir string) []term {
	target, _, _ = strings.Cut(target, "#")
	target, err := url.PathUnescape(target)
	if err != nil || target == "" || strings.ContainsAny(target, ":?{") {
		return found
	}
	if !path.IsAbs(target) {
		target = path.Join(dir, target)
	}
	if target = strings.TrimPrefix(target, "/"); target == "" || target == "." || strings.HasPrefix(target, "..") {
		return found
	}
	return append(found, term{target, true})
}

func appendBare(found []term, s string) []term {
	for word := range strings.FieldsFuncSeq(s, func(r rune) bool { return !inTerm(r) }) {
		if !strings.ContainsFunc(word[1:], func(r rune) bool { return r < 'a' }) {
			continue // a plain word, as most are
		}
		word = strings.TrimLeft(strings.TrimRight(word, ".-_"), "*_-")
		if !strings.Contains(word, "/*") {
			word = strings.TrimRight(word, "*.")
		}
		if t := (term{text: strings.TrimPrefix(word, "./")}); strings.Contains(t.text, "/") || t.isName() {
			found = append(found, t)
		}
	}
	return found
}

func inTerm(r rune) bool {
	return r < unicode.MaxASCII && (isLetter(byte(r)) || isDigit(byte(r)) || strings.ContainsRune("/._-*@", r))
}

// isPath tells "api/main.go" and `api/handlers` from "and/or", "/etc/hosts" and "example.com/page".
func (t term) isPath() bool {
	first, rest, nested := strings.Cut(t.text, "/")
	if first == "" || first == ".." || first[0] == '@' || first[0] == '-' || strings.Contains(t.text, ":") || !strings.ContainsFunc(t.text, unicode.IsLetter) {
		return false
	}
	if !nested {
		return t.marked && hasFileExtension(first)
	}
	isHost := strings.Contains(first[1:], ".")
	return !isHost && (t.marked || rest == "" && len(first) > 2 || hasFileExtension(rest) || strings.Contains(rest, "*"))
}

func hasFileExtension(name string) bool {
	switch ext := path.Ext(name); ext {
	case ".go", ".py", ".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".java", ".kt", ".cs", ".rs", ".rb", ".php", ".swift", ".c", ".h", ".cpp",
		".vue", ".svelte", ".sh", ".sql", ".proto", ".tf", ".nix", ".md", ".json", ".yaml", ".yml", ".toml", ".xml", ".gradle", ".html", ".css":
		return len(name) > len(ext)
	}
	return false
}

// isName accepts an identifier in code marks, and outside them one that no prose would have: OrderService, order_service.
func (t term) isName() bool {
	if len(t.text) < 2 || strings.ContainsAny(t.text, "/*@[") || !isLetter(t.text[0]) && t.text[0] != '_' {
		return false
	}
	if t.marked || strings.Contains(t.text, "_") || strings.Count(t.text, ".") > 1 && len(t.text) > 7 {
		return true
	}
	for i := 2; i+1 < len(t.text); i++ {
		if isLower(t.text[i-1]) && 'A' <= t.text[i] && t.text[i] <= 'Z' && isLower(t.text[i+1]) {
			return true
		}
	}
	return false
}

func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
