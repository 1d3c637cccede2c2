package rule

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"abumi/internal/base/yamlfile"
)

// regexp compiles what a word has been made into. A bad one goes to the mistakes, and gives nil.
func (c *compiler) regexp(w yamlfile.Word, expression string) *regexp.Regexp {
	re, err := regexp.Compile(expression)
	if _, plain := syntax.Parse(w.Text, syntax.Perl); plain != nil {
		err = plain // it quotes only what was written
	}
	switch {
	case err != nil:
		c.mistakes.Add(w.At, strings.TrimPrefix(err.Error(), "error parsing regexp: "),
			`write a regular expression in Go's syntax, which has no look-around; put \ before a plain ( [ . * + or ?`)
	case strings.Contains(w.Text, "\b"):
		c.mistakes.Add(w.At, `in double quotes, YAML turns \b into a backspace`, "put the pattern in single quotes")
	default:
		return re
	}
	return nil
}

// clues returns words of which every match holds one, since to look for them is
// many times quicker than to run the expression. It gives nil if there are none.
func clues(re *syntax.Regexp) []string {
	switch re.Op {
	case syntax.OpLiteral:
		// Blanks and line ends can be changed before the expression runs.
		if words := strings.Fields(string(re.Rune)); re.Flags&syntax.FoldCase == 0 && len(words) > 0 {
			return []string{slices.MaxFunc(words, byLength)}
		}
	case syntax.OpCapture, syntax.OpPlus:
		return clues(re.Sub[0])
	case syntax.OpConcat:
		var best []string
		for _, sub := range re.Sub {
			if next := clues(sub); best == nil || next != nil && len(slices.MinFunc(next, byLength)) > len(slices.MinFunc(best, byLength)) {
				best = next
			}
		}
		return best
	case syntax.OpAlternate:
		var all []string
		for _, sub := range re.Sub {
			next := clues(sub)
			if next == nil {
				return nil
			}
			all = append(all, next...)
		}
		return all
	}
	return nil
}

func byLength(a, b string) int { return len(a) - len(b) }
