package rule

import "strings"

// words names the selection for a sentence, joining its parts with "and" or "or".
func (s *Selection) words(conjunction string) string {
	if s == nil {
		return "any file"
	}
	names := make([]string, len(s.selectors))
	for i, selector := range s.selectors {
		names[i] = selector.Text
	}
	if s.not != nil {
		return list(names, conjunction) + " (but not " + s.not.words("or") + ")"
	}
	return list(names, conjunction)
}

// list gives "a", "a or b", "a, b or c".
func list(words []string, conjunction string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " " + conjunction + " " + words[len(words)-1]
}

func texts[S ~string](words []S) []string {
	plain := make([]string, len(words))
	for i, w := range words {
		plain[i] = string(w)
	}
	return plain
}

// label names a node for a sentence: by the member, unless that is too wide to say anything.
func (m member) label(n *Node) string {
	switch {
	case m.name != "" && m.name != "." && n.Package == "":
		return m.name
	case n.Element != nil:
		return n.Element.ID
	default:
		return n.Name()
	}
}
