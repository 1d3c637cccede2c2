package owners

import (
	"slices"
	"strings"
	"unicode"
)

// parseGitHub reads lines as one section. A line without owners clears ownership.
func parseGitHub(lines []string) []rule {
	var rules []rule
	for _, line := range lines {
		path, rest := cutPath(line)
		if path == "" || path[0] == '#' || path[0] == '!' {
			continue
		}
		rest, _, _ = strings.Cut(rest, "#")
		owners := strings.Fields(rest)
		if !slices.ContainsFunc(owners, func(o string) bool { return !isOwner(o) }) {
			rules = append(rules, rule{pattern: gitHubPattern(path), owners: owners})
		}
	}
	return rules
}

// parseGitLab reads sections, their default owners and exclusions.
func parseGitLab(lines []string) []rule {
	var rules []rule
	var defaults []string
	sections, section := map[string]int{}, 0
	for _, line := range lines {
		if name, rest, ok := cutSection(line); ok {
			if sections[name] == 0 {
				sections[name] = len(sections) + 1
			}
			section, defaults = sections[name], mentions(rest)
			continue
		}
		path, rest := cutPath(line)
		if path == "" || path[0] == '#' {
			continue
		}
		path, exclude := strings.CutPrefix(path, "!")
		r := rule{pattern: gitLabPattern(path), section: section, exclude: exclude}
		if !exclude {
			if r.owners = mentions(rest); len(r.owners) == 0 {
				r.owners = defaults
			}
		}
		rules = append(rules, r)
	}
	return rules
}

func hasGitLabSyntax(line string) bool {
	path, rest := cutPath(line)
	_, _, section := cutSection(line)
	return section || !strings.HasPrefix(path, "#") && strings.Contains(rest, "@@")
}

// cutSection reads "^[Name][2] @owner", but not the path "[id]/page.tsx". Names match in any case.
func cutSection(line string) (name, rest string, ok bool) {
	rest, ok = strings.CutPrefix(strings.TrimPrefix(strings.TrimSpace(line), "^"), "[")
	if !ok {
		return "", "", false
	}
	name, rest, ok = strings.Cut(rest, "]")
	if strings.HasPrefix(rest, "[") {
		_, rest, _ = strings.Cut(rest, "]")
	}
	return strings.ToLower(strings.TrimSpace(name)), rest, ok && name != "" && (rest == "" || rest != strings.TrimSpace(rest))
}

// cutPath splits a line at the first space that has no backslash before it.
func cutPath(line string) (path, rest string) {
	line = strings.TrimSpace(line)
	escaped := false
	for i, r := range line {
		if unicode.IsSpace(r) && !escaped {
			return line[:i], line[i:]
		}
		escaped = r == '\\' && !escaped
	}
	return line, ""
}

// mentions picks the owners out of any text, as GitLab does even after a #.
func mentions(s string) []string {
	var owners []string
	for word := range strings.FieldsFuncSeq(s, func(r rune) bool { return !isOwnerRune(r) }) {
		if word = strings.TrimRight(word, "."); isOwner(word) {
			owners = append(owners, word)
		}
	}
	return owners
}

// isOwner accepts @user, @org/team, @@role and an email address.
func isOwner(s string) bool {
	name, domain, ok := strings.Cut(s, "@")
	if !ok || strings.ContainsFunc(s, func(r rune) bool { return !isOwnerRune(r) }) {
		return false
	}
	if name == "" {
		domain = strings.TrimPrefix(domain, "@")
	}
	return domain != "" && !strings.Contains(domain, "@") && (name == "" || strings.Contains(domain, "."))
}

func isOwnerRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("@/._-+%", r)
}
