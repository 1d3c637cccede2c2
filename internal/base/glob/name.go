package glob

import (
	"path"
	"strings"
)

// Segment matches one segment of a name, in which * stands for any characters.
func Segment(pattern, segment string) bool {
	if pattern == "*" || pattern == segment {
		return true
	}
	if !strings.Contains(pattern, "*") {
		return false
	}
	ok, _ := path.Match(pattern, segment) // a malformed pattern matches nothing
	return ok
}

// StartsWith reports whether the segments of pattern are the first of name.
func StartsWith(name, pattern, separator string) bool {
	for more := true; more; {
		var want, have string
		if name == "" {
			return false
		}
		want, pattern, more = strings.Cut(pattern, separator)
		have, name, _ = strings.Cut(name, separator)
		if !Segment(want, have) {
			return false
		}
	}
	return true
}
