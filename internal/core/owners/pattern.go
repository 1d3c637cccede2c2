package owners

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// pattern is a path of either dialect, translated to globs from the project's root.
type pattern struct {
	globs []string
	key   string // one of keysOf(file) for every file that it matches
}

// gitHubPattern follows gitignore, except that brackets are plain and "docs/*" is one level only.
func gitHubPattern(path string) pattern {
	name, folderOnly := strings.CutSuffix(escape(path, "{}[]"), "/")
	if !strings.Contains(name, "/") {
		name = "**/" + name
	}
	name = strings.TrimPrefix(name, "/")
	switch {
	case path == "/":
		return pattern{}
	case folderOnly:
		return newPattern(name + "/**/*")
	case strings.HasSuffix(name, "/**"):
		return newPattern(name + "/*")
	case strings.HasSuffix(name, "/*"):
		return newPattern(name)
	}
	return newPattern(name, name+"/**/*")
}

// gitLabPattern matches at any depth unless it starts with a slash, and a folder only if it ends in one.
func gitLabPattern(path string) pattern {
	name := escape(path, "{}")
	if !doublestar.ValidatePattern(name) {
		name = escape(name, "[]")
	}
	if strings.HasSuffix(name, "/") {
		name += "**/*"
	} else if strings.HasSuffix(name, "/**") {
		name = strings.TrimSuffix(name, "*") // GitLab crosses folders only with "**/"
	}
	if rooted, ok := strings.CutPrefix(name, "/"); ok {
		return newPattern(rooted)
	}
	return newPattern("**/" + name)
}

// escape makes the given characters plain, and drops the backslash from a space or #.
func escape(path, plain string) string {
	var b strings.Builder
	escaped := false
	for _, r := range path {
		if escaped && r != ' ' && r != '#' || !escaped && strings.ContainsRune(plain, r) {
			b.WriteByte('\\')
		}
		if escaped = r == '\\' && !escaped; !escaped {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// newPattern keys globs by the plain folders that they start with, or else by their last plain segment.
func newPattern(globs ...string) pattern {
	p := pattern{globs: globs}
	segments := strings.Split(globs[0], "/")
	isWild := func(s string) bool { return strings.ContainsAny(s, `*?[\`) }
	plain := slices.IndexFunc(segments, isWild)
	if plain < 0 {
		plain = len(segments)
	}
	if plain > 0 {
		p.key = "/" + strings.Join(segments[:plain], "/")
	} else if rest := slices.DeleteFunc(segments, isWild); len(rest) > 0 && !strings.Contains(globs[0], "[") {
		p.key = rest[len(rest)-1]
	}
	return p
}

// keysOf returns the keys under which a pattern that matches file may be kept.
func keysOf(file string) []string {
	keys, rooted, end := []string{""}, "/"+file, 0
	for segment := range strings.SplitSeq(file, "/") {
		end += 1 + len(segment)
		keys = append(keys, segment, rooted[:end])
	}
	return keys
}

func (p pattern) matches(file string) bool {
	return slices.ContainsFunc(p.globs, func(g string) bool { return doublestar.MatchUnvalidated(g, file) })
}
