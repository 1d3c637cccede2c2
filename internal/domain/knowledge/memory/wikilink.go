package memory

import (
	"iter"
	"strings"

	"abumi/internal/base/lists"
)

// WikiLink is one [[link]] in a text.
type WikiLink struct {
	Start, End int    // its bytes, brackets included
	Target     string // all before the bar
	Label      string // what follows the bar, if there is one
}

// WikiLinks yields the links of a Markdown text. Those in code, such as the
// shell's [[ -f x ]], and embedded files, ![[x.png]], are none.
func WikiLinks(s string) iter.Seq[WikiLink] {
	return func(yield func(WikiLink) bool) {
		unclosed := map[int]bool{} // the lengths of runs of backticks that nothing closes
		for i := 0; i < len(s); {
			switch {
			case s[i] == '`':
				i = afterCode(s, i, unclosed)
			case strings.HasPrefix(s[i:], "[[") && (i == 0 || s[i-1] != '!' && s[i-1] != '\\'):
				link, ok := linkAt(s, i)
				if ok && !yield(link) {
					return
				}
				i = max(link.End, i+1)
			default:
				i++
			}
		}
	}
}

func afterCode(s string, start int, unclosed map[int]bool) int {
	end := len(s) - len(strings.TrimLeft(s[start:], "`"))
	if !unclosed[end-start] {
		if i := strings.Index(s[end:], s[start:end]); i >= 0 {
			return end + i + end - start
		}
		unclosed[end-start] = true
	}
	return end
}

func linkAt(s string, start int) (WikiLink, bool) {
	const longest = 8 * maxTitle // bytes: a title and a label
	inner, _, closed := strings.Cut(s[start+2:min(len(s), start+longest)], "]]")
	if !closed || strings.ContainsAny(inner, "\n[]") || strings.HasPrefix(inner, " ") && strings.HasSuffix(inner, " ") {
		return WikiLink{}, false
	}
	target, label, _ := strings.Cut(inner, "|")
	if target = strings.TrimSpace(strings.TrimSuffix(target, `\`)); target == "" || target[0] == '#' { // in a table the bar is escaped
		return WikiLink{}, false
	}
	return WikiLink{Start: start, End: start + len(inner) + 4, Target: target, Label: label}, true
}

// maxLinks is how many of a memory's links count.
const maxLinks = 50

// Targets returns what a text links to, each once.
func Targets(s string) []string {
	var targets []string
	for link := range WikiLinks(s) {
		if targets = lists.AppendNew(targets, link.Target); len(targets) == maxLinks {
			break
		}
	}
	return targets
}
