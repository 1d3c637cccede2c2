// Package glob matches the path patterns of the record.
//
// A * stays within one folder, ** crosses folders, ? is one character and
// {a,b} is either. Brackets are plain characters, since routes such as
// app/[id] are common. A pattern without wildcards is a file, or a folder with
// all that is in it.
package glob

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

const wildcards = "*?{"

// Glob is a compiled pattern for paths relative to the project's root.
type Glob struct {
	source  string
	base    string // the folders before the first wildcard; "" at the root
	rest    string // what must match below base; "" if everything does
	literal bool
}

// Compile checks a pattern. It takes ./ or / at the start, and backslashes for slashes.
func Compile(pattern string) (Glob, error) {
	clean := path.Clean(strings.TrimLeft(strings.ReplaceAll(strings.TrimSpace(pattern), `\`, "/"), "/"))
	switch {
	case strings.TrimSpace(pattern) == "":
		return Glob{}, errors.New("the pattern is empty")
	case clean == ".." || strings.HasPrefix(clean, "../"):
		return Glob{}, errors.New("the pattern leaves the project")
	case clean[0] == '!':
		return Glob{}, errors.New("a pattern cannot start with ! to leave files out")
	case tooManyChoices(clean):
		return Glob{}, fmt.Errorf("the braces in the pattern give more than %d choices", mostChoices)
	case clean == ".":
		clean = "**"
	}
	first := strings.IndexAny(clean, wildcards)
	if first < 0 {
		return Glob{source: pattern, base: clean, literal: true}, nil
	}
	cut := strings.LastIndexByte(clean[:first], '/')
	g := Glob{source: pattern, base: clean[:max(cut, 0)]}
	if rest := clean[cut+1:]; rest != "**" {
		g.rest = forDoublestar(rest)
	}
	if !doublestar.ValidatePattern(g.rest) {
		return Glob{}, errors.New("a brace in the pattern has no partner")
	}
	return g, nil
}

// mostChoices bounds what the braces of one pattern multiply to, since matching may try each.
const mostChoices = 1000

func tooManyChoices(pattern string) bool {
	choices := 1
	for _, group := range strings.Split(pattern, "{")[1:] {
		if choices *= 1 + strings.Count(group, ","); choices > mostChoices {
			return true
		}
	}
	return false
}

// forDoublestar makes brackets plain, and lets the ** of **.go cross folders too.
func forDoublestar(pattern string) string {
	segments := strings.Split(pattern, "/")
	for i, s := range segments {
		s = strings.ReplaceAll(strings.ReplaceAll(s, "[", `\[`), "]", `\]`)
		if len(s) > 2 && strings.HasPrefix(s, "**") {
			s = "**/" + s[1:]
		}
		segments[i] = s
	}
	return strings.Join(segments, "/")
}

// Escape returns a pattern for a path that may itself hold wildcard characters.
func Escape(p string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(wildcards+`}\`, r) {
			return '?'
		}
		return r
	}, p)
}

// String returns the pattern as it was written.
func (g Glob) String() string { return g.source }

// Base returns the path before the first wildcard, or "" if the pattern starts with one.
func (g Glob) Base() string { return g.base }

// Match reports whether the pattern covers the path.
func (g Glob) Match(p string) bool {
	if g.base != "" {
		below, ok := strings.CutPrefix(p, g.base)
		if !ok || below != "" && below[0] != '/' {
			return false
		}
		p = strings.TrimPrefix(below, "/")
	}
	return g.rest == "" || p != "" && doublestar.MatchUnvalidated(g.rest, p)
}

// Specificity is higher for the pattern that says more: more plain characters,
// and between equals the one that stays within a folder.
func (g Glob) Specificity() int {
	plain := len(g.base) + len(g.rest) - strings.Count(g.rest, "*") - strings.Count(g.rest, "?")
	if g.rest != "" && g.base != "" {
		plain++
	}
	if g.literal || g.rest != "" && !strings.Contains(g.rest, "**") {
		return 2*plain + 1
	}
	return 2 * plain
}
