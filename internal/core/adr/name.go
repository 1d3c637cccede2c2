package adr

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/width"
)

// number is a decision's place in a series. Most series are "ADR"; archgate has "ARCH", "BE" and more.
type number struct {
	series string
	n      int
}

func (n number) String() string {
	if strings.Contains(n.series, "ADR") {
		return fmt.Sprintf("%s-%04d", n.series, n.n)
	}
	return fmt.Sprintf("%s-%03d", n.series, n.n)
}

// name is what a file's name says of the decision in it.
type name struct {
	stem     string // without the extension; for 0007-x/README.md, the folder's name
	prefix   string // before the digits, as written: "ADR-"
	digits   string // the number as written, or the date
	slug     string // after the digits, with the separator that leads it
	number   number
	numbered bool
	date     string
}

func readName(file string) name {
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	if isIndex(stem) {
		if folder := splitName(path.Base(path.Dir(file))); folder.slug != "" && folder.digits != "" || folder.prefix != "" {
			return folder
		}
	}
	return splitName(stem)
}

func splitName(stem string) name {
	n := name{stem: stem, slug: stem}
	for _, layout := range []string{"20060102", time.DateOnly} {
		if len(stem) < len(layout) {
			continue
		}
		if day, err := time.Parse(layout, stem[:len(layout)]); err == nil && day.Year() > 1990 {
			n.digits, n.slug, n.date = stem[:len(layout)], stem[len(layout):], day.Format(time.DateOnly)
			return n
		}
	}
	if num, prefix, digits, ok := cutNumber(stem); ok {
		n.number, n.numbered, n.prefix, n.digits, n.slug = num, true, prefix, digits, stem[len(prefix)+len(digits):]
	}
	return n
}

// cutNumber reads the "7", "0007", "ADR-7", "adr #7" or "ARCH-007" that opens s.
func cutNumber(s string) (num number, prefix, digits string, ok bool) {
	start := strings.IndexAny(s, "0123456789")
	if start < 0 {
		return number{}, "", "", false
	}
	prefix = s[:start]
	rest := strings.TrimLeft(s[start:], "0123456789")
	digits = s[start : len(s)-len(rest)]
	written := strings.TrimRight(prefix, " -_#:.")
	series := strings.ToUpper(written)
	switch {
	case len(digits) > 6, rest != "" && isLetter(rest[0]):
		return number{}, "", "", false
	case series == "", series == "ADR", series == "DECISION":
		series = "ADR"
	case len(digits) >= 3 && !strings.Contains(series, " ") && slices.Contains(strings.Split(written, "-"), "ADR"): // "SHOP-ADR-API-0007"
	case len(digits) < 3, len(series) > 8, strings.Trim(series, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") != "", written != series && digits[0] != '0':
		return number{}, "", "", false // "use-http-2", "UTF-8"
	}
	n, _ := strconv.Atoi(digits) // at most six digits
	return number{series, n}, prefix, digits, true
}

// parseNumber reads a reference that is a number and nothing more.
func parseNumber(ref string) (number, bool) {
	ref = strings.ToUpper(width.Fold.String(strings.TrimSpace(ref)))
	num, prefix, digits, ok := cutNumber(ref)
	return num, ok && len(prefix)+len(digits) == len(ref)
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func (n name) id() string {
	if n.numbered {
		return n.number.String()
	}
	return n.stem
}

// answersTo reports whether ref is the name, with or without its number.
func (n name) answersTo(ref string) bool {
	ref = nameKey(ref)
	return ref != "" && (nameKey(n.stem) == ref || nameKey(strings.TrimLeft(n.slug, "-_. ")) == ref)
}

func isDocument(file string) bool {
	switch strings.ToLower(path.Ext(file)) {
	case ".md", ".markdown", ".mdx", ".adoc", ".asciidoc", ".rst":
		return true
	}
	return false
}

func isASCIIDoc(file string) bool { return strings.HasPrefix(strings.ToLower(path.Ext(file)), ".a") }

// isIndex reports whether a file of this stem speaks for its folder, in any language ("README.ja").
func isIndex(stem string) bool {
	stem, _, _ = strings.Cut(strings.ToLower(stem), ".")
	return stem == "readme" || stem == "index" || stem == "_index"
}

// isTemplate reports whether a name says "template" and nothing else: "use-template-engine" is a decision.
func (n name) isTemplate() bool {
	parts := words(strings.ToLower(n.slug))
	marks := []string{"template", "テンプレート", "雛形", "nnnn", "nnn", "xxxx", "xxx"}
	others := []string{"adr", "madr", "decision", "record", "architecture", "short", "long", "minimal", "bare", "full", "title", "with", "dashes", "ja", "en"}
	return slices.ContainsFunc(parts, func(w string) bool { return slices.Contains(marks, w) }) &&
		!slices.ContainsFunc(parts, func(w string) bool { return !slices.Contains(marks, w) && !slices.Contains(others, w) })
}

// isCompanion reports whether a file stands beside the decisions without being one.
func isCompanion(file string) bool {
	n := readName(file)
	switch strings.ToLower(strings.TrimLeft(n.slug, "-_. ")) {
	case "readme", "index", "toc":
		return true
	case "contributing", "changelog", "process", "summary", "agents", "claude":
		return n.digits == ""
	}
	return isIndex(n.stem) || n.isTemplate() || strings.EqualFold(path.Base(path.Dir(file)), "templates")
}
